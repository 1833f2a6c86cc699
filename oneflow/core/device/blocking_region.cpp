#include "oneflow/core/device/blocking_region.h"

namespace oneflow {
namespace {

BlockingRegion::Hooks installed{};

}  // namespace

void BlockingRegion::Install(Hooks hooks) { installed = hooks; }

void* BlockingRegion::Enter() { return installed.enter != nullptr ? installed.enter() : nullptr; }

void BlockingRegion::Leave(void* token) { installed.leave(token); }

}  // namespace oneflow
