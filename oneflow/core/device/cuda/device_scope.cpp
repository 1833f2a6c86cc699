#include "oneflow/core/device/cuda/device_scope.h"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <mutex>
#include <thread>

#include "oneflow/core/device/cuda/check.h"
#include "oneflow/core/device/cuda/libraries.h"
#include "oneflow/core/device/cuda/runtime.h"
#include "oneflow/core/device/cuda/streams.h"

namespace oneflow::cuda {
namespace {

// How long exit waits for other threads to leave their DeviceScopes. One may be blocked forever.
constexpr auto kTimeToLeave = std::chrono::seconds(1);

DeviceResources resources_of[kMaxDevices];
std::atomic<bool> is_ready[kMaxDevices];
std::mutex creation_mutex;
std::atomic<int> known_count{0};
std::atomic<bool> forked_after_use{false};
std::atomic<int> open_scopes{0};
std::atomic<bool> is_exiting{false};

// Empty for the default stream.
thread_local std::optional<cudaStream_t> side_streams[kMaxDevices];
thread_local int side_stream_count = 0;

// It runs before the runtime's own exit handlers, which free what a daemon thread may be using.
void CloseForExit() {
  is_exiting = true;
  const auto deadline = std::chrono::steady_clock::now() + kTimeToLeave;
  while (!forked_after_use && open_scopes > 0 && std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

Maybe<void*> CurrentContext() {
  void* context = nullptr;
  JUST(CheckDriverStatus(JUST(LoadOnce<Driver>())->get_context(&context)));
  return context;
}

// Requires `device` to be current. After a failure, the next call resumes where this one stopped.
Maybe<void> Create(int device, DeviceResources& resources) {
  void* const context = JUST(CurrentContext());
  const std::lock_guard lock(creation_mutex);
  if (is_ready[device]) return Ok();
  int has_pools = 0;
  CHECK_CUDA_OR_RETURN(cudaDeviceGetAttribute(&has_pools, cudaDevAttrMemoryPoolsSupported, device));
  CHECK_NE_OR_RETURN(has_pools, 0)
      << "cuda:" << device << " cannot be used: its driver has no stream-ordered memory pools. "
      << "A virtual GPU needs unified memory enabled for them";
  CHECK_CUDA_OR_RETURN(cudaDeviceGetAttribute(&resources.max_shared_bytes,
                                              cudaDevAttrMaxSharedMemoryPerBlockOptin, device));
  if (resources.default_stream == nullptr) {
    cudaStream_t stream = nullptr;
    // With this flag, CUDA orders the stream with stream 0, in both directions.
    CHECK_CUDA_OR_RETURN(cudaStreamCreateWithFlags(&stream, cudaStreamDefault));
    resources.default_stream = stream;
  }
  if (resources.pool == nullptr) {
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location.type = cudaMemLocationTypeDevice;
    properties.location.id = device;
    cudaMemPool_t pool = nullptr;
    CHECK_CUDA_OR_RETURN(cudaMemPoolCreate(&pool, &properties));
    resources.pool = pool;
  }
  // By default a pool hands its idle memory back at every synchronization.
  uint64_t keep_all = std::numeric_limits<uint64_t>::max();
  CHECK_CUDA_OR_RETURN(
      cudaMemPoolSetAttribute(resources.pool, cudaMemPoolAttrReleaseThreshold, &keep_all));
  resources.context = context;
  is_ready[device].store(true, std::memory_order_release);
  return Ok();
}

}  // namespace

Maybe<int> DeviceCount() {
  CHECK_OR_RETURN(!forked_after_use)
      << "CUDA is not available: this process was forked after its parent had used CUDA; start "
         "subprocesses with the 'spawn' method";
  int count = known_count.load(std::memory_order_relaxed);
  if (count > 0) return count;

  int driver_version = 0;
  CHECK_CUDA_OR_RETURN(cudaDriverGetVersion(&driver_version));
  CHECK_NE_OR_RETURN(driver_version, 0) << "CUDA is not available: no NVIDIA driver is installed";
  CHECK_GE_OR_RETURN(driver_version / 1000, CUDART_VERSION / 1000)
      << "CUDA is not available: this build needs a driver for CUDA " << CUDART_VERSION / 1000
      << ", but the installed one is for CUDA " << driver_version / 1000;
  CHECK_CUDA_OR_RETURN(cudaGetDeviceCount(&count)) << ", so CUDA is not available";
  CHECK_GT_OR_RETURN(count, 0) << "CUDA is not available: the driver reports no GPU";
  count = std::min(count, kMaxDevices);
  if (known_count.exchange(count) == 0) {
    pthread_atfork(nullptr, nullptr, [] { forked_after_use = true; });
    std::atexit(CloseForExit);
  }
  return count;
}

bool WasUsed(int device) { return is_ready[device]; }

Maybe<DeviceScope> DeviceScope::Enter(int device) {
  const int count = JUST(DeviceCount());
  CHECK_OR_RETURN(0 <= device && device < count)
      << "there is no device cuda:" << device << ": the index must be in [0, " << count - 1 << "]";
  DeviceResources& resources = resources_of[device];
  DeviceScope scope(resources);
  CHECK_OR_RETURN(!is_exiting) << "CUDA is not available: the process is exiting";
  void* const context = JUST(CurrentContext());
  // Another library may have a context of its own on the same device.
  if (!is_ready[device].load(std::memory_order_acquire) || context != resources.context) {
    // Libraries treat no context like device 0's context, so that case needs no restoring.
    if (context != nullptr || device != 0) scope.previous_ = context;
    CHECK_CUDA_OR_RETURN(cudaSetDevice(device));
    if (!is_ready[device]) JUST(Create(device, resources));
  }
  scope.stream_ = side_streams[device].value_or(resources.default_stream);
  return scope;
}

DeviceScope::DeviceScope(const DeviceResources& resources) : resources_(&resources) {
  ++open_scopes;
}

DeviceScope::~DeviceScope() {
  if (previous_.has_value()) LoadOnce<Driver>().value()->set_context(*previous_);
  if (resources_ != nullptr) --open_scopes;
}

namespace {

std::optional<uintptr_t> ExchangeSideStream(int device, std::optional<uintptr_t> handle) {
  const std::optional<cudaStream_t> previous = std::exchange(side_streams[device], std::nullopt);
  side_stream_count += int{handle.has_value()} - int{previous.has_value()};
  if (handle.has_value()) side_streams[device] = reinterpret_cast<cudaStream_t>(*handle);
  if (!previous.has_value()) return std::nullopt;
  return reinterpret_cast<uintptr_t>(*previous);
}

}  // namespace

Maybe<void> SetCurrentStream(Stream stream) {
  const bool is_side = stream != JUST(DefaultStream(stream.device));
  ExchangeSideStream(stream.device, is_side ? std::optional(stream.handle) : std::nullopt);
  return Ok();
}

StreamScope::StreamScope(Stream stream)
    : device_(stream.device), previous_(ExchangeSideStream(device_, stream.handle)) {}

StreamScope::~StreamScope() { ExchangeSideStream(device_, previous_); }

bool UsesSideStream() { return side_stream_count > 0; }

}  // namespace oneflow::cuda
