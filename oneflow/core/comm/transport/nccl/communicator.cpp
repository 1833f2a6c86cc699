#include "oneflow/core/comm/transport/nccl/communicator.h"

#include <unistd.h>

#include <cstdlib>
#include <list>
#include <thread>

#include "oneflow/core/comm/stream_order.h"
#include "oneflow/core/comm/transport/nccl/nccl.h"
#include "oneflow/core/common/background_thread.h"
#include "oneflow/core/common/catch_exceptions.h"
#include "oneflow/core/device/cuda/check.h"
#include "oneflow/core/device/cuda/device_scope.h"
#include "oneflow/core/device/cuda/libraries.h"
#include "oneflow/core/device/cuda/runtime.h"

namespace oneflow::comm {
namespace {

// A rank that has exited may have done its part, in which case our work finishes within this time.
constexpr auto kFailureGracePeriod = std::chrono::milliseconds(800);
// Aborting a kernel lets its peers finish with stale data, so the abort is delayed until they have
// been told of the failure.
constexpr auto kAbortDelay = std::chrono::milliseconds(250);
constexpr auto kTeardownTimeout = std::chrono::seconds(5);
constexpr auto kPollingPause = std::chrono::microseconds(200);

struct Watchlist {
  std::mutex mutex;
  std::vector<Communicator*> communicators;
  pid_t process = 0;
};
Watchlist& watched = *new Watchlist;

// The NCCL calls that free a communicator may block forever, so each runs on its own thread.
std::atomic<int> pending_teardowns{0};

void TearDownInBackground(int device, std::function<void()> end) {
  ++pending_teardowns;
  const auto run = [device, end = std::move(end)] {
    // NCCL restores its caller's device before it returns. If no device were set, that would create
    // a context on GPU 0.
    const Maybe<cuda::DeviceScope> scope = cuda::DeviceScope::Enter(device);
    end();
    --pending_teardowns;
  };
  if (!StartBackgroundThread("oneflow-nccl", run).IsOk()) run();
}

void AwaitTeardowns() {
  for (const auto deadline = Clock::now() + kTeardownTimeout;
       pending_teardowns > 0 && Clock::now() < deadline;)
    std::this_thread::sleep_for(kPollingPause);
}

// The groups' streams are never destroyed, because a tensor remembers where it was allocated.
struct GroupStreams {
  std::mutex mutex;
  std::deque<cuda::Stream> all;
  std::list<const cuda::Stream*> idle;
};
GroupStreams& group_streams = *new GroupStreams;

}  // namespace

Maybe<NcclLibrary> NcclLibrary::Load() {
  const SharedLibrary file =
      JUST_MSG(cuda::OpenLibrary("libnccl.so.2"),
               "collectives on a GPU need NCCL, which `pip install nvidia-nccl-cu"
                   << CUDART_VERSION / 1000 << "` provides");
  NcclLibrary library{};
#define OF_BIND(Name) JUST(file.Bind("nccl" #Name, library.Name));
  OF_FOR_EACH_NCCL_FUNCTION(OF_BIND)
#undef OF_BIND
  int version = 0;
  CHECK_NCCL_OR_RETURN(library, library.GetVersion(&version));
  CHECK_GE_OR_RETURN(version, nccl::kOldestVersion)
      << "NCCL must be version 2.24 or later, but its version code is " << version;
  return library;
}

Maybe<void> LoadNccl() {
  JUST(LoadOnce<NcclLibrary>());
  return Ok();
}

Maybe<std::shared_ptr<const cuda::Stream>> TakeCommunicationStream(int device) {
  const auto release = [](const cuda::Stream* stream) {
    const std::lock_guard lock(group_streams.mutex);
    group_streams.idle.push_back(stream);
  };
  std::unique_lock lock(group_streams.mutex);
  const auto idle = std::ranges::find(group_streams.idle, device, &cuda::Stream::device);
  const cuda::Stream* stream = idle != group_streams.idle.end() ? *idle : nullptr;
  if (stream != nullptr) group_streams.idle.erase(idle);
  lock.unlock();
  if (stream == nullptr) {
    const cuda::DeviceScope scope = JUST(cuda::DeviceScope::Enter(device));
    cudaStream_t made = nullptr;
    CHECK_CUDA_OR_RETURN(cudaStreamCreateWithFlags(&made, cudaStreamNonBlocking));
    const std::lock_guard relock(group_streams.mutex);
    stream =
        &group_streams.all.emplace_back(cuda::Stream{device, reinterpret_cast<uintptr_t>(made)});
  }
  return std::shared_ptr<const cuda::Stream>(stream, release);
}

Maybe<void> OrderBeforeCommunication(int device) {
  std::unique_lock lock(group_streams.mutex);
  const std::deque<cuda::Stream> streams = group_streams.all;
  lock.unlock();
  for (const cuda::Stream stream : streams) {
    if (stream.device == device) JUST(cuda::OrderBefore(device, stream.handle));
  }
  return Ok();
}

Maybe<Communicator*> Communicator::Connect(Call& call, int device) {
  const NcclLibrary& library = *JUST(LoadOnce<NcclLibrary>());
  std::shared_ptr<const cuda::Stream> stream = JUST(StreamOf(call.group(), device));
  std::unique_ptr<Communicator> made(new Communicator(library, call, std::move(stream)));
  const cuda::DeviceScope scope = JUST(cuda::DeviceScope::Enter(device));
  JUST(StartWatchdog());
  if (Maybe<void> ready = made->Initialize(call); !ready.IsOk()) {
    made->Abort(ready.error(), call.id());
    return std::move(ready).error();
  }
  const std::lock_guard lock(watched.mutex);
  watched.communicators.push_back(made.get());
  return made.release();
}

void Communicator::Close(bool aborts) {
  for (std::unique_lock lock(mutex_); !queued_.empty(); lock.lock()) {
    lock.unlock();
    std::this_thread::sleep_for(kTick / 5);
  }
  {
    const std::lock_guard lock(watched.mutex);
    std::erase(watched.communicators, this);
  }
  // After an abort, the stream may still hold callbacks that refer to this object.
  if (comm_ == nullptr) return;
  aborts ? Abort(Error(ErrorKind::kPeer) << "the group has been shrunk") : StartToDestroy();
  delete this;
}

void Communicator::StartToDestroy() {
  failure_ = Error::RuntimeError() << "the process is exiting";
  TearDownInBackground(device_, [&library = library_, comm = std::exchange(comm_, nullptr)] {
    library.CommDestroy(comm);
  });
}

Maybe<void> Communicator::Initialize(Call& call) {
  nccl::UniqueId id{};
  if (call.index() == 0) CHECK_NCCL_OR_RETURN(library_, library_.GetUniqueId(&id));
  JUST(call.Broadcast({id.bytes, sizeof(id.bytes)})).copy(id.bytes, sizeof(id.bytes));
  nccl::Config config;
  CHECK_NCCL_OR_RETURN(library_,
                       library_.CommInitRankConfig(&comm_, call.size(), id, call.index(), &config));
  return AwaitIdle(call);
}

// Each member watches its neighbors in the tree, and failures are relayed to the others.
std::vector<int> Communicator::Watched() const {
  std::vector<int> neighbors = NeighborsOf(group_.index(), group_.size());
  for (int& member : neighbors) member = group_.ranks()[member];
  return neighbors;
}

Maybe<bool> Communicator::IsInProgress() {
  nccl::Result state = nccl::kSuccess;
  CHECK_NCCL_OR_RETURN(library_, library_.CommGetAsyncError(comm_, &state));
  CHECK_NCCL_OR_RETURN(library_, state);
  return state == nccl::kInProgress;
}

// Waits until the last NCCL call is no longer in progress. Before that, NCCL has not queued its
// work and accepts no other call.
Maybe<void> Communicator::AwaitIdle(Call& call) {
  Maybe<bool> is_busy = true;
  const auto is_over = [&] { return !(is_busy = IsInProgress()).IsOk() || !is_busy.value(); };
  Wait wait(coordinator_, call.id());
  if (!SpinUntil(is_over)) {
    for (auto next_check = Clock::now() + kTick; !is_over();
         std::this_thread::sleep_for(kPollingPause)) {
      if (Clock::now() < next_check) continue;
      JUST(wait.Check({}, Watched()));
      next_check = Clock::now() + kTick;
    }
  }
  // NCCL does not say which rank failed, but our own connections will soon show it.
  for (const auto deadline = Clock::now() + kFailureGracePeriod;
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
  if (result.IsOk()) return result;
  Abort(result.error(), call.id());
  // Until the abort finishes, NCCL's own thread may still launch the work, on memory that is about
  // to be freed.
  AwaitTeardowns();
  JUST(cuda::OrderAfter(device_, stream_->handle));
  return result;
}

Maybe<void> Communicator::Enqueue(Call& call,
                                  absl::FunctionRef<Maybe<void>(nccl::Comm, cudaStream_t)> issue) {
  cudaStream_t const stream = reinterpret_cast<cudaStream_t>(stream_->handle);
  JUST(cuda::OrderBefore(device_, stream_->handle));
  CHECK_NCCL_OR_RETURN(library_, library_.GroupStart());
  Maybe<void> issued = issue(comm_, stream);
  CHECK_NCCL_OR_RETURN(library_, library_.GroupEnd());
  JUST(std::move(issued));
  JUST(AwaitIdle(call));

  JUST(cuda::OrderAfter(device_, stream_->handle));
  // Unlike a host function, a callback also runs after the device has failed.
  const auto note_end = [](cudaStream_t /*stream*/, cudaError_t status, void* self) {
    if (status != cudaSuccess) static_cast<Communicator*>(self)->cuda_failure_ = status;
    ++static_cast<Communicator*>(self)->ended_;
  };
  CHECK_CUDA_OR_RETURN(cudaStreamAddCallback(stream, note_end, this, 0));
  if (queued_.empty()) last_progress_ = Clock::now();
  queued_.push_back(call.id());
  return Ok();
}

// This does not wait for the abort. An abort waits for the communicator's kernels, which may be
// queued behind those of another communicator that has not been aborted yet.
void Communicator::Abort(const Error& error, std::optional<CallId> current) {
  const bool is_shared = error.kind() == ErrorKind::kPeer || error.kind() == ErrorKind::kTimeout;
  failure_ = is_shared ? error
                       : Error(ErrorKind::kPeer) << "rank " << coordinator_.job().rank
                                                 << " aborted NCCL, because of " << error.message();
  if (!queued_.empty()) cuda::ReportFailure(device_, *failure_);
  if (!queued_.empty() || current.has_value()) {
    const std::lock_guard lock(coordinator_.mutex());
    coordinator_.Break(queued_.empty() ? *current : queued_.front(), *failure_);
  }
  queued_.clear();
  if (comm_ == nullptr) return;
  TearDownInBackground(device_, [&library = library_, comm = std::exchange(comm_, nullptr)] {
    std::this_thread::sleep_for(kAbortDelay);
    library.CommAbort(comm);
  });
}

// This must make no CUDA call. A CUDA call can block while another thread loads a kernel, and that
// load waits for the work that has to be aborted.
Maybe<void> Communicator::CheckWork() {
  const auto now = Clock::now();
  for (; !queued_.empty() && ended_ > 0; queued_.pop_front(), --ended_) {
    CHECK_OR_RETURN(cuda_failure_ == cudaSuccess)
        << "CUDA error: " << cudaGetErrorString(cuda_failure_);
    const std::lock_guard lock(coordinator_.mutex());
    JUST(coordinator_.CheckNotFailed(queued_.front()));
    last_progress_ = now;
    first_error_time_.reset();
  }
  if (queued_.empty()) return Ok();

  Maybe<bool> state = IsInProgress();
  const std::lock_guard lock(coordinator_.mutex());
  JUST(coordinator_.CheckNotFailed(queued_.front()));
  const std::optional<std::string> death =
      coordinator_.FindDeadPeers(queued_.front(), group_.ranks());
  if (death.has_value() || !state.IsOk()) {
    if (!first_error_time_.has_value()) first_error_time_ = now;
    CHECK_OR_RETURN(now - *first_error_time_ < kFailureGracePeriod)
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
    // A communicator that is in use is checked by the thread that is using it.
    const std::unique_lock communicator_lock(communicator->mutex_, std::try_to_lock);
    if (!communicator_lock.owns_lock() || communicator->queued_.empty()) continue;
    if (const Maybe<void> checked = CatchExceptions([&] { return communicator->CheckWork(); });
        !checked.IsOk()) {
      communicator->Abort(checked.error());
    }
    is_busy |= !communicator->queued_.empty();
  }
  return is_busy;
}

// Runs at exit. The other ranks need this rank's share of the work, even if it never reads the
// result. Over a network, NCCL may still hold unsent data when the kernel has ended, and only
// destroying the communicator waits for it. NCCL's threads must also stop before CUDA shuts down.
void Communicator::FinishAll() {
  if (getpid() != watched.process) return;
  while (WatchAll()) std::this_thread::sleep_for(kTick / 5);
  const std::lock_guard lock(watched.mutex);
  for (Communicator* const communicator : watched.communicators) {
    const std::unique_lock communicator_lock(communicator->mutex_, std::try_to_lock);
    if (communicator_lock.owns_lock() && communicator->comm_ != nullptr)
      communicator->StartToDestroy();
  }
  AwaitTeardowns();
}

Maybe<void> Communicator::StartWatchdog() {
  const std::lock_guard lock(watched.mutex);
  if (watched.process != 0) return Ok();
  JUST(StartBackgroundThread("oneflow-watch", [] {
    for (;; std::this_thread::sleep_for(kTick)) WatchAll();
  }));
  watched.process = getpid();
  std::atexit(FinishAll);
  return Ok();
}

}  // namespace oneflow::comm
