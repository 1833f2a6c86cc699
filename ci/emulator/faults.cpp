#include "ci/emulator/faults.h"

#include <utility>

namespace {

thread_local int64_t calls_before_failure = -1;
thread_local int depth = 0;

}  // namespace

int64_t EmulatorFailCall(int64_t count) { return std::exchange(calls_before_failure, count); }

emulator::CountedCall::CountedCall(bool counts)
    : fails_(depth++ == 0 && counts && calls_before_failure-- == 0) {}

emulator::CountedCall::~CountedCall() { --depth; }
