#include "oneflow/core/device/cpu/interruption.h"

#include <chrono>

#include "oneflow/core/common/catch_exceptions.h"
#include "oneflow/core/common/host_language.h"

namespace oneflow::cpu {
namespace {

// Each check takes the GIL, and so may wait some milliseconds for another thread.
constexpr auto kInterruptCheckPeriod = std::chrono::milliseconds(100);

thread_local bool is_uninterruptible = false;
// It outlives each kernel, so that an op made of many short kernels is checked too.
thread_local std::chrono::steady_clock::time_point next_interrupt_check;

}  // namespace

bool Interruption::ShouldStop() {
  if (has_stopped_.load(std::memory_order_relaxed)) return true;
  if (pthread_equal(owner_, pthread_self()) == 0 || is_uninterruptible) return false;
  const auto now = std::chrono::steady_clock::now();
  if (now < next_interrupt_check) return false;
  next_interrupt_check = now + kInterruptCheckPeriod;
  outcome_ = CatchExceptions(Host().check_interrupt);
  has_stopped_.store(!outcome_.IsOk(), std::memory_order_relaxed);
  return !outcome_.IsOk();
}

Uninterruptible::Uninterruptible(bool applies) : flag_(is_uninterruptible), before_(flag_) {
  flag_ = before_ || applies;
}

}  // namespace oneflow::cpu
