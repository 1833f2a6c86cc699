// Ownership of raw memory on the CPU or a GPU.

#ifndef ONEFLOW_CORE_DEVICE_BUFFER_H_
#define ONEFLOW_CORE_DEVICE_BUFFER_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <utility>

#include "oneflow/core/common/maybe.h"
#include "oneflow/core/device/device.h"

namespace oneflow {

// Owns a range of bytes on some device, and releases it on destruction.
class Buffer {
 public:
  // Allocates uninitialized memory, aligned for any element type. CUDA memory is stream-ordered on
  // the current stream, so the buffer may be destroyed while kernels that use it are queued there.
  static Maybe<Buffer> Allocate(Device device, int64_t size);

  Buffer() = default;
  // `release`, if given, runs once, on whichever thread destroys the buffer.
  Buffer(void* data, int64_t size, std::function<void()> release)
      : data_(static_cast<std::byte*>(data)), size_(size), release_(std::move(release)) {}
  Buffer(Buffer&& other) noexcept { Swap(other); }
  Buffer& operator=(Buffer other) noexcept {
    Swap(other);
    return *this;
  }
  ~Buffer() {
    if (release_) release_();
  }

  std::byte* data() const { return data_; }
  int64_t size() const { return size_; }

 private:
  void Swap(Buffer& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    release_.swap(other.release_);
  }

  std::byte* data_ = nullptr;
  int64_t size_ = 0;
  std::function<void()> release_;
};

}  // namespace oneflow

#endif  // ONEFLOW_CORE_DEVICE_BUFFER_H_
