// A non-blocking NCCL communicator, and the watchdog thread that aborts it when its work cannot
// finish. In non-blocking mode, NCCL starts a thread for each launch. A blocking communicator would
// avoid that cost, but aborting one frees memory that the blocked call is still using.
#ifndef ONEFLOW_CORE_COMM_TRANSPORT_NCCL_COMMUNICATOR_H_
#define ONEFLOW_CORE_COMM_TRANSPORT_NCCL_COMMUNICATOR_H_

#include <atomic>
#include <deque>
#include <mutex>
#include <optional>

#include "absl/functional/function_ref.h"
#include "oneflow/core/comm/call.h"
#include "oneflow/core/comm/transport/nccl/nccl_abi.h"
#include "oneflow/core/device/cuda/streams.h"

namespace oneflow::comm {

// The functions of libnccl, which is loaded at run time.
struct NcclLibrary {
  static Maybe<NcclLibrary> Load();

#define OF_MEMBER(Name) nccl::Name* Name;
  OF_FOR_EACH_NCCL_FUNCTION(OF_MEMBER)
#undef OF_MEMBER
};

// Returns an error unless the NCCL call has succeeded or is still in progress.
#define CHECK_NCCL_OR_RETURN(library, ...)                             \
  for (const nccl::Result of_result = (__VA_ARGS__);                   \
       of_result != nccl::kSuccess && of_result != nccl::kInProgress;) \
  return Error::RuntimeError().At(OF_STACK_FRAME(#__VA_ARGS__))        \
         << "NCCL error: " << (library).GetErrorString(of_result)      \
         << ". Its last warning: " << (library).GetLastError(nullptr)

class Communicator {
 public:
  // The result lives until Close.
  static Maybe<Communicator*> Connect(Call& call, int device);
  void Close(bool aborts);

  const NcclLibrary& library() const { return library_; }

  // Runs `issue` between ncclGroupStart and ncclGroupEnd. The work is ordered with the current
  // stream, and not with any other stream.
  Maybe<void> Launch(Call& call, absl::FunctionRef<Maybe<void>(nccl::Comm, cudaStream_t)> issue);

 private:
  Communicator(const NcclLibrary& library, Call& call, std::shared_ptr<const cuda::Stream> stream)
      : library_(library),
        coordinator_(call.coordinator()),
        group_(call.group()),
        stream_(std::move(stream)),
        device_(stream_->device) {}

  static Maybe<void> StartWatchdog();
  static bool WatchAll();
  static void FinishAll();

  Maybe<void> Initialize(Call& call);
  Maybe<void> Enqueue(Call& call, absl::FunctionRef<Maybe<void>(nccl::Comm, cudaStream_t)> issue);
  Maybe<void> AwaitIdle(Call& call);
  std::vector<int> Watched() const;
  Maybe<bool> IsInProgress();
  Maybe<void> CheckWork();
  void StartToDestroy();
  void Abort(const Error& error, std::optional<CallId> current = std::nullopt);

  const NcclLibrary& library_;
  Coordinator& coordinator_;
  Group group_;
  std::shared_ptr<const cuda::Stream> stream_;
  int device_;
  std::mutex mutex_;  // NCCL allows only one thread at a time to use a communicator.
  nccl::Comm comm_ = nullptr;
  std::optional<Error> failure_;
  std::deque<CallId> queued_;
  // CUDA's stream callbacks set these: the number of calls in `queued_` that have finished, and the
  // error of any that failed.
  std::atomic<int64_t> ended_{0};
  std::atomic<cudaError_t> cuda_failure_{cudaSuccess};
  Clock::time_point last_progress_;
  std::optional<Clock::time_point> first_error_time_;
};

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_TRANSPORT_NCCL_COMMUNICATOR_H_
