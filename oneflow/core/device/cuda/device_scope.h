#ifndef ONEFLOW_CORE_DEVICE_CUDA_DEVICE_SCOPE_H_
#define ONEFLOW_CORE_DEVICE_CUDA_DEVICE_SCOPE_H_

#include <cuda_runtime.h>

#include <optional>
#include <utility>

#include "oneflow/core/common/maybe.h"

namespace oneflow::cuda {

// Makes a device the thread's current one while it lives. The previous one comes back afterwards,
// because other libraries in the process share that setting.
class DeviceScope {
 public:
  // The first scope of a device creates its stream and its pool, which last until exit.
  static Maybe<DeviceScope> Enter(int device);

  DeviceScope(DeviceScope&& other) noexcept
      : stream_(other.stream_),
        pool_(other.pool_),
        previous_(std::exchange(other.previous_, std::nullopt)) {}
  DeviceScope& operator=(DeviceScope&&) = delete;
  ~DeviceScope();

  cudaStream_t stream() const { return stream_; }
  cudaMemPool_t pool() const { return pool_; }

 private:
  DeviceScope() = default;

  cudaStream_t stream_ = nullptr;
  cudaMemPool_t pool_ = nullptr;
  std::optional<void*> previous_;  // The driver's context to go back to, which may be null.
};

// Beyond this, devices are not counted.
inline constexpr int kMaxDevices = 64;

}  // namespace oneflow::cuda

#endif  // ONEFLOW_CORE_DEVICE_CUDA_DEVICE_SCOPE_H_
