#include "oneflow/core/device/kernel_checks.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "oneflow/core/common/catch_exceptions.h"
#include "oneflow/core/common/host_language.h"
#include "oneflow/core/device/cuda/runtime.h"
#include "oneflow/core/device/cuda/streams.h"

namespace oneflow {
namespace {

// Each deferred check holds a record on the GPU. CUDA's launch queue is about this deep, so a
// higher limit would gain nothing.
constexpr size_t kMaxDeferred = 1024;

struct Deferred {
  cuda::Stream stream;
  FaultSink sink;
  std::string call;
};

thread_local int deferring_depth = 0;
thread_local std::vector<Deferred> deferred;

// Requires that the device has finished the kernels that report to `sink`.
Maybe<void> Collect(int device, FaultSink sink) {
  FaultRecord record;
  JUST(cuda::ReturnFaultSink(device, sink, record));
  if (record.failed()) return ToError(record);
  return Ok();
}

}  // namespace

Maybe<void> RunChecked(Device device, absl::FunctionRef<Maybe<void>(FaultSink)> launch) {
  if (device.is_cpu()) {
    FaultRecord record;
    JUST(launch({&record}));
    if (record.failed()) return ToError(record);
    return Ok();
  }
  if (deferred.size() >= kMaxDeferred) JUST(FinishDeferredChecks());
  const cuda::Stream stream = JUST(cuda::CurrentStream(device.index()));
  const FaultSink sink = JUST(cuda::TakeFaultSink(device.index()));
  Maybe<void> launched = CatchExceptions([&] { return launch(sink); });
  if (launched.IsOk() && deferring_depth > 0) {
    const std::string line = CallingLine();
    const char* const op = Host().running_op();
    deferred.push_back(
        {stream, sink,
         absl::StrCat(op != nullptr ? op : "an op", line.empty() ? "" : " at ", line)});
    return Ok();
  }
  JUST(cuda::SynchronizeStream(device.index()));
  Maybe<void> collected = Collect(device.index(), sink);
  return std::move(launched.IsOk() ? collected : launched);
}

void BeginDeferringChecks() { ++deferring_depth; }

Maybe<void> EndDeferringChecks() {
  CHECK_GT_OR_RETURN(deferring_depth, 0) << "this thread is not deferring its checks";
  --deferring_depth;
  return FinishDeferredChecks();
}

Maybe<void> FinishDeferredChecks() {
  std::optional<Error> first;
  std::optional<cuda::Stream> idle;
  for (const Deferred& check : std::exchange(deferred, {})) {
    const int device = check.stream.device;
    if (std::exchange(idle, check.stream) != check.stream) {
      // A stream of another library may have been destroyed since it stopped being current.
      const bool is_current = check.stream == JUST(cuda::CurrentStream(device));
      JUST(is_current ? cuda::Synchronize(check.stream) : cuda::SynchronizeDevice(device));
    }
    Maybe<void> collected = Collect(device, check.sink);
    // Only the first fault is reported, since later ones are probably its consequences.
    if (!collected.IsOk() && !first.has_value())
      first = std::move(collected).error() << " (a deferred check of " << check.call << ")";
  }
  if (first.has_value()) return *std::move(first);
  return Ok();
}

}  // namespace oneflow
