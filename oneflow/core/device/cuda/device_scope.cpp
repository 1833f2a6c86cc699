#include "oneflow/core/device/cuda/device_scope.h"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <limits>
#include <mutex>

#include "oneflow/core/common/config.h"
#include "oneflow/core/common/shared_library.h"
#include "oneflow/core/device/cuda/check.h"
#include "oneflow/core/device/cuda/runtime.h"

namespace oneflow::cuda {
namespace {

// The runtime cannot go back to no device: setting device 0 would make a context on that GPU, which
// takes hundreds of megabytes there.
struct Driver {
  static Maybe<Driver> Load() {
    const SharedLibrary file =
        JUST(SharedLibrary::Open(kCudaIsEmulated ? kOwnLibrary : "libcuda.so.1"));
    Driver driver{};
    JUST(file.Bind("cuCtxGetCurrent", driver.get_context));
    JUST(file.Bind("cuCtxSetCurrent", driver.set_context));
    return driver;
  }

  int (*get_context)(void** context);
  int (*set_context)(void* context);
};

struct Resources {
  std::atomic<bool> ready{false};
  cudaStream_t stream = nullptr;
  cudaMemPool_t pool = nullptr;
};

Resources resources_of[kMaxDevices];
std::mutex creation_mutex;
std::atomic<int> known_count{0};
std::atomic<bool> forked_after_use{false};

// Requires `device` to be current. After a failure, the next call goes on where this one stopped.
Maybe<void> Create(int device, Resources& resources) {
  const std::lock_guard lock(creation_mutex);
  if (resources.stream == nullptr) {
    cudaStream_t stream = nullptr;
    CHECK_CUDA_OR_RETURN(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    resources.stream = stream;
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
  // By default a pool hands its idle memory back at every synchronisation.
  uint64_t keep_all = std::numeric_limits<uint64_t>::max();
  CHECK_CUDA_OR_RETURN(
      cudaMemPoolSetAttribute(resources.pool, cudaMemPoolAttrReleaseThreshold, &keep_all));
  resources.ready.store(true, std::memory_order_release);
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
  }
  return count;
}

Maybe<DeviceScope> DeviceScope::Enter(int device) {
  const int count = JUST(DeviceCount());
  CHECK_OR_RETURN(0 <= device && device < count)
      << "there is no device cuda:" << device << ": the index must be in [0, " << count - 1 << "]";
  DeviceScope scope;
  void* context = nullptr;
  const int status = JUST(LoadOnce<Driver>())->get_context(&context);
  CHECK_EQ_OR_RETURN(status, 0) << "the CUDA driver has failed, with code " << status;
  int current = -1;
  if (context != nullptr) CHECK_CUDA_OR_RETURN(cudaGetDevice(&current));
  if (current != device) {
    // To any library, no context is as good as that of device 0.
    if (context != nullptr || device != 0) scope.previous_ = context;
    CHECK_CUDA_OR_RETURN(cudaSetDevice(device));
  }
  Resources& resources = resources_of[device];
  if (!resources.ready.load(std::memory_order_acquire)) JUST(Create(device, resources));
  scope.stream_ = resources.stream;
  scope.pool_ = resources.pool;
  return scope;
}

bool WasUsed(int device) { return resources_of[device].ready; }

DeviceScope::~DeviceScope() {
  if (previous_.has_value()) LoadOnce<Driver>().value()->set_context(*previous_);
}

}  // namespace oneflow::cuda
