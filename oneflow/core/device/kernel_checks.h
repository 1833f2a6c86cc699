// Turns the checks that fail in kernels into errors, at once or later.
#ifndef ONEFLOW_CORE_DEVICE_KERNEL_CHECKS_H_
#define ONEFLOW_CORE_DEVICE_KERNEL_CHECKS_H_

#include "absl/functional/function_ref.h"
#include "oneflow/core/common/maybe.h"
#include "oneflow/core/device/device.h"
#include "oneflow/core/device/fault_record.h"

namespace oneflow {

// Calls `launch`, which starts kernels on `device` that report to the sink, and returns the fault
// at the lowest position. It waits for a GPU, unless this thread is deferring its checks.
Maybe<void> RunChecked(Device device, absl::FunctionRef<Maybe<void>(FaultSink)> launch);

// Between these two, which nest, this thread does not wait for the checks of CUDA kernels.
void BeginDeferringChecks();
Maybe<void> EndDeferringChecks();

// Waits for the checks that this thread has deferred, and returns the first fault, which names the
// call that caused it. Whatever hands GPU data to the program calls this first.
Maybe<void> FinishDeferredChecks();

}  // namespace oneflow

#endif  // ONEFLOW_CORE_DEVICE_KERNEL_CHECKS_H_
