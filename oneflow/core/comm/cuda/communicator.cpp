#include "oneflow/core/comm/cuda/communicator.h"

#include <unistd.h>

#include <cstdlib>
#include <thread>

#include "oneflow/core/comm/nccl.h"
#include "oneflow/core/common/catch_exceptions.h"
#include "oneflow/core/common/config.h"
#include "oneflow/core/common/shared_library.h"
#include "oneflow/core/device/cuda/check.h"
#include "oneflow/core/device/cuda/device_scope.h"
#include "oneflow/core/device/cuda/runtime.h"

namespace oneflow::comm {
namespace {

// A rank that has gone may have done its part, and then our work ends in a moment.
constexpr auto kTimeToFinish = std::chrono::milliseconds(800);
// An aborted kernel lets its peers finish with stale data, so they must hear of the failure first.
constexpr auto kTimeToTell = std::chrono::milliseconds(250);
constexpr auto kTimeToFlush = std::chrono::seconds(5);
constexpr auto kPollingPause = std::chrono::microseconds(200);

struct Watchlist {
  std::mutex mutex;
  std::vector<Communicator*> communicators;
  pid_t process = 0;
};
Watchlist& watched = *new Watchlist;

}  // namespace

Maybe<NcclLibrary> NcclLibrary::Load() {
  const SharedLibrary file =
      JUST_MSG(SharedLibrary::Open(kCudaIsEmulated ? kOwnLibrary : "libnccl.so.2"),
               "collectives on a GPU need NCCL, which `pip install nvidia-nccl-cu"
                   << CUDART_VERSION / 1000 << "` provides");
  NcclLibrary library{};
#define OF_BIND(Name) JUST(file.Bind("nccl" #Name, library.Name));
  OF_FOR_EACH_NCCL_FUNCTION(OF_BIND)
#undef OF_BIND
  int version = 0;
  CHECK_NCCL_OR_RETURN(library, library.GetVersion(&version));
  CHECK_GE_OR_RETURN(version, nccl::kOldestVersion)
      << "NCCL must be version 2.18 or later, but its version code is " << version;
  return library;
}

Maybe<void> LoadNccl() {
  JUST(LoadOnce<NcclLibrary>());
  return Ok();
}

Maybe<cudaStream_t> CommunicationStream(int device) {
  const cuda::DeviceScope scope = JUST(cuda::DeviceScope::Enter(device));
  static std::mutex mutex;
  static cudaStream_t streams[cuda::kMaxDevices];
  const std::lock_guard lock(mutex);
  if (streams[device] == nullptr) {
    cudaStream_t stream = nullptr;
    CHECK_CUDA_OR_RETURN(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    streams[device] = stream;
  }
  return streams[device];
}

Maybe<void> OrderBeforeCommunication(int device) {
  return cuda::OrderBefore(device, reinterpret_cast<uintptr_t>(JUST(CommunicationStream(device))));
}

Maybe<Communicator*> Communicator::Connect(Call& call, int device) {
  std::unique_ptr<Communicator> made(
      new Communicator(*JUST(LoadOnce<NcclLibrary>()), call, device));
  const cuda::DeviceScope scope = JUST(cuda::DeviceScope::Enter(device));
  Maybe<void> ready = made->Initialise(call);
  if (ready.IsOk()) ready = KeepWatchOn(made.get());
  if (ready.IsOk()) return made.release();
  made->Abort(ready.error());
  return std::move(ready).error();
}

Maybe<void> Communicator::Initialise(Call& call) {
  // NCCL listens on a network interface if it finds one.
  if (board_.address()->is_private()) setenv("NCCL_SOCKET_IFNAME", "=lo", /*overwrite=*/0);
  nccl::UniqueId id{};
  if (call.index() == 0) CHECK_NCCL_OR_RETURN(library_, library_.GetUniqueId(&id));
  JUST(call.Spread({id.bytes, sizeof(id.bytes)})).copy(id.bytes, sizeof(id.bytes));
  nccl::Config config;
  CHECK_NCCL_OR_RETURN(library_,
                       library_.CommInitRankConfig(&comm_, call.size(), id, call.index(), &config));
  return AwaitIdle(call);
}

// The leader is linked to every member, and passes on what it sees.
std::vector<int> Communicator::Watched() const {
  return group_.index() == 0 ? group_.ranks() : std::vector<int>{group_.ranks()[0]};
}

Maybe<bool> Communicator::IsInProgress() {
  nccl::Result state = nccl::kSuccess;
  CHECK_NCCL_OR_RETURN(library_, library_.CommGetAsyncError(comm_, &state));
  CHECK_NCCL_OR_RETURN(library_, state);
  return state == nccl::kInProgress;
}

// Until then NCCL has not queued its work, and takes no other call.
Maybe<void> Communicator::AwaitIdle(Call& call) {
  Maybe<bool> is_busy = true;
  const auto is_over = [&] { return !(is_busy = IsInProgress()).IsOk() || !is_busy.value(); };
  Wait wait(board_, call.id());
  if (!SpinUntil(is_over)) {
    for (auto next_check = Clock::now() + kTick; !is_over();
         std::this_thread::sleep_for(kPollingPause)) {
      if (Clock::now() < next_check) continue;
      JUST(wait.Check({}, Watched()));
      next_check = Clock::now() + kTick;
    }
  }
  // NCCL does not say which rank has failed, but our own links soon will.
  for (const auto deadline = Clock::now() + kTimeToFinish;
       !is_busy.IsOk() && Clock::now() < deadline; std::this_thread::sleep_for(kTick)) {
    JUST(wait.Check({}, Watched()));
  }
  JUST(std::move(is_busy));
  return Ok();
}

Maybe<void> Communicator::Launch(Call& call,
                                 absl::FunctionRef<Maybe<void>(nccl::Comm, cudaStream_t)> issue) {
  const cuda::DeviceScope scope = JUST(cuda::DeviceScope::Enter(device_));
  const std::lock_guard lock(mutex_);
  if (failure_.has_value()) return *failure_;
  Maybe<void> result = Enqueue(call, issue);
  if (!result.IsOk()) Abort(result.error());
  return result;
}

Maybe<void> Communicator::Enqueue(Call& call,
                                  absl::FunctionRef<Maybe<void>(nccl::Comm, cudaStream_t)> issue) {
  cudaStream_t const stream = JUST(CommunicationStream(device_));
  JUST(OrderBeforeCommunication(device_));
  CHECK_NCCL_OR_RETURN(library_, library_.GroupStart());
  Maybe<void> issued = issue(comm_, stream);
  CHECK_NCCL_OR_RETURN(library_, library_.GroupEnd());
  JUST(std::move(issued));
  JUST(AwaitIdle(call));

  cudaEvent_t created = nullptr;
  CHECK_CUDA_OR_RETURN(cudaEventCreateWithFlags(&created, cudaEventDisableTiming));
  Event done(created, cudaEventDestroy);
  CHECK_CUDA_OR_RETURN(cudaEventRecord(done.get(), stream));
  CHECK_CUDA_OR_RETURN(cudaStreamWaitEvent(
      reinterpret_cast<cudaStream_t>(JUST(cuda::StreamHandle(device_))), done.get(), 0));
  if (queued_.empty()) last_progress_ = Clock::now();
  queued_.push_back({std::move(done), call.id()});
  return Ok();
}

// The abort has a thread of its own, since it waits for the communicator's kernels, which may be
// queued behind those of another that has yet to be aborted.
void Communicator::Abort(const Error& error) {
  const bool is_shared = error.kind() == ErrorKind::kPeer || error.kind() == ErrorKind::kTimeout;
  failure_ = is_shared ? error
                       : Error(ErrorKind::kPeer) << "rank " << board_.job().rank
                                                 << " aborted NCCL, because of " << error.message();
  if (!queued_.empty()) {
    cuda::ReportFailure(device_, *failure_);
    const std::lock_guard lock(board_.mutex());
    board_.Break(queued_.front().call, *failure_);
  }
  queued_.clear();
  if (comm_ == nullptr) return;
  const auto abort = [&library = library_, comm = std::exchange(comm_, nullptr)] {
    std::this_thread::sleep_for(kTimeToTell);
    library.CommAbort(comm);
  };
  if (!StartBackgroundThread("oneflow-abort", abort).IsOk()) abort();
}

Maybe<void> Communicator::CheckWork() {
  const auto now = Clock::now();
  for (; !queued_.empty(); queued_.pop_front()) {
    const cudaError_t status = cudaEventQuery(queued_.front().done.get());
    if (status == cudaErrorNotReady) break;
    CHECK_CUDA_OR_RETURN(status);
    const std::lock_guard lock(board_.mutex());
    JUST(board_.CheckStands(queued_.front().call));
    last_progress_ = now;
    first_trouble_.reset();
  }
  if (queued_.empty()) return Ok();
  cudaGetLastError();

  Maybe<bool> state = IsInProgress();
  const std::lock_guard lock(board_.mutex());
  JUST(board_.CheckStands(queued_.front().call));
  std::optional<std::string> death;
  for (const int rank : group_.ranks())
    death = death.has_value() ? death : board_.WhyLost(rank, queued_.front().call);
  if (death.has_value() || !state.IsOk()) {
    if (!first_trouble_.has_value()) first_trouble_ = now;
    CHECK_OR_RETURN(now - *first_trouble_ < kTimeToFinish)
        << Error(ErrorKind::kPeer) << (death.has_value() ? *death : state.error().message());
  }
  CHECK_OR_RETURN(now - last_progress_ < Timeout())
      << Error(ErrorKind::kTimeout) << "timed out after " << Timeout().count()
      << " s of waiting for NCCL, among " << NameRanks(group_.ranks());
  return Ok();
}

// Returns whether any work is still queued.
bool Communicator::WatchAll() {
  const std::lock_guard lock(watched.mutex);
  bool is_busy = false;
  for (Communicator* const communicator : watched.communicators) {
    // One that is in use is being watched by its caller.
    const std::unique_lock turn(communicator->mutex_, std::try_to_lock);
    if (!turn.owns_lock() || communicator->queued_.empty()) continue;
    const Maybe<cuda::DeviceScope> scope =
        cuda::DeviceScope::Enter(communicator->device_, /*restores=*/false);
    if (const Maybe<void> checked = CatchExceptions([&] { return communicator->CheckWork(); });
        !checked.IsOk()) {
      communicator->Abort(checked.error());
    }
    is_busy |= !communicator->queued_.empty();
  }
  return is_busy;
}

// The other ranks need this one's share of the work, even if it never reads the result. Over a
// network, NCCL may still hold some of that when the kernel has ended.
void Communicator::FinishAll() {
  if (getpid() != watched.process) return;
  while (WatchAll()) std::this_thread::sleep_for(kTick / 5);
  const std::lock_guard lock(watched.mutex);
  const auto deadline = Clock::now() + kTimeToFlush;
  for (Communicator* const communicator : watched.communicators) {
    const std::unique_lock turn(communicator->mutex_, std::try_to_lock);
    if (!turn.owns_lock() || communicator->comm_ == nullptr) continue;
    communicator->library_.CommFinalize(communicator->comm_);
    for (Maybe<bool> is_busy = true; is_busy.IsOk() && is_busy.value() && Clock::now() < deadline;
         is_busy = communicator->IsInProgress()) {
      std::this_thread::sleep_for(kPollingPause);
    }
  }
}

Maybe<void> Communicator::KeepWatchOn(Communicator* communicator) {
  const std::lock_guard lock(watched.mutex);
  if (watched.communicators.empty()) {
    JUST(StartBackgroundThread("oneflow-watch", [] {
      for (;; std::this_thread::sleep_for(kTick)) WatchAll();
    }));
    watched.process = getpid();
    std::atexit(FinishAll);
  }
  watched.communicators.push_back(communicator);
  return Ok();
}

}  // namespace oneflow::comm
