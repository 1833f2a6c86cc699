// The per-device CUDA resources, and the device guard inside which every CUDA call is made.

#ifndef ONEFLOW_CORE_DEVICE_CUDA_DEVICE_SCOPE_H_
#define ONEFLOW_CORE_DEVICE_CUDA_DEVICE_SCOPE_H_

#include <cuda_runtime.h>

#include <optional>
#include <utility>

#include "oneflow/core/common/maybe.h"

namespace oneflow::cuda {

// Devices beyond this count are ignored.
inline constexpr int kMaxDevices = 64;

// A device's resources. They are created at its first use, and live until the process ends.
struct DeviceResources {
  void* context = nullptr;  // The primary context, which all libraries' CUDA runtimes share.
  cudaStream_t default_stream = nullptr;
  cudaMemPool_t pool = nullptr;
  int max_shared_bytes = 0;  // The most shared memory that one block can opt in to.
};

// Makes a device's context current on this thread for a scope. The previous context is restored
// afterward, because other libraries in the process share that setting. Every CUDA call must be
// made inside a scope. Enter fails once the process has begun to exit.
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
  std::optional<void*> previous_;  // The driver context to restore, which may be null.
};

}  // namespace oneflow::cuda

#endif  // ONEFLOW_CORE_DEVICE_CUDA_DEVICE_SCOPE_H_
