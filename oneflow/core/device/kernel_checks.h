// Converts the checks that fail in kernels to Errors, either immediately or, with deferred checks,
// at the next synchronization.
// This header is public: see docs/reference/cpp-api.md.
#ifndef ONEFLOW_CORE_DEVICE_KERNEL_CHECKS_H_
#define ONEFLOW_CORE_DEVICE_KERNEL_CHECKS_H_

#include "absl/functional/function_ref.h"
#include "oneflow/core/common/maybe.h"
#include "oneflow/core/device/device.h"
#include "oneflow/core/device/fault_record.h"

namespace oneflow {

// Calls `launch`, which starts kernels on `device` that report to the given sink. If checks fail,
// returns the error at the lowest position. On a GPU it synchronizes the stream, unless this thread
// is deferring its checks.
Maybe<void> RunChecked(Device device, absl::FunctionRef<Maybe<void>(FaultSink)> launch);

// Between these two calls, RunChecked on this thread does not wait for CUDA kernels. The pairs may
// nest. EndDeferringChecks calls FinishDeferredChecks.
void BeginDeferringChecks();
Maybe<void> EndDeferringChecks();

// Waits for the checks that this thread has deferred, and returns the first error, which names the
// op call that caused it. Code that returns GPU data to the user must call this first.
Maybe<void> FinishDeferredChecks();

}  // namespace oneflow

#endif  // ONEFLOW_CORE_DEVICE_KERNEL_CHECKS_H_
