#ifndef ONEFLOW_CORE_DEVICE_CUDA_DEVICE_SCOPE_H_
#define ONEFLOW_CORE_DEVICE_CUDA_DEVICE_SCOPE_H_

#include <cuda_runtime.h>

#include <optional>
#include <utility>

#include "oneflow/core/common/maybe.h"

namespace oneflow::cuda {

// Beyond this, devices are not counted.
inline constexpr int kMaxDevices = 64;

// What we keep for a device, from its first use until the process ends.
struct DeviceResources {
  void* context = nullptr;  // The primary one, which the runtimes of all libraries share.
  cudaStream_t default_stream = nullptr;
  cudaMemPool_t pool = nullptr;
  int max_shared_bytes = 0;  // That one block may ask for.
};

// Makes a device's context the thread's current one while it lives. The previous one comes back
// afterwards, because other libraries in the process share that setting. Every call to CUDA is made
// in a scope, and none can be entered once the process has begun to exit.
class DeviceScope {
 public:
  static Maybe<DeviceScope> Enter(int device);

  DeviceScope(DeviceScope&& other) noexcept
      : resources_(std::exchange(other.resources_, nullptr)),
        stream_(other.stream_),
        previous_(std::exchange(other.previous_, std::nullopt)) {}
  DeviceScope& operator=(DeviceScope&&) = delete;
  ~DeviceScope();

  // This thread's current stream for the device.
  cudaStream_t stream() const { return stream_; }
  cudaMemPool_t pool() const { return resources_->pool; }
  const DeviceResources& resources() const { return *resources_; }

 private:
  explicit DeviceScope(const DeviceResources& resources);

  const DeviceResources* resources_;
  cudaStream_t stream_ = nullptr;
  std::optional<void*> previous_;  // The driver's context to go back to, which may be null.
};

}  // namespace oneflow::cuda

#endif  // ONEFLOW_CORE_DEVICE_CUDA_DEVICE_SCOPE_H_
