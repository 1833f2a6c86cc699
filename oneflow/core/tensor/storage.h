// Storage, the reference-counted memory that a tensor and its views share.

#ifndef ONEFLOW_CORE_TENSOR_STORAGE_H_
#define ONEFLOW_CORE_TENSOR_STORAGE_H_

#include <atomic>
#include <cstdint>
#include <utility>

#include "oneflow/core/device/buffer.h"
#include "oneflow/core/device/device.h"

namespace oneflow {

enum class Access : bool { kReadOnly, kWritable };

class Storage {
 public:
  Storage(Buffer buffer, Device device, Access access)
      : buffer_(std::move(buffer)), device_(device), access_(access) {}
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;
  ~Storage();

  std::byte* begin() const { return buffer_.data(); }
  std::byte* end() const { return buffer_.data() + buffer_.size(); }
  Device device() const { return device_; }
  Access access() const { return access_; }

  // The version counter: the number of in-place writes so far.
  uint64_t version() const { return version_.load(std::memory_order_relaxed); }
  void CountWrite() { version_.fetch_add(1, std::memory_order_relaxed); }

  // Declares that another library, or any CUDA stream, may use this memory. GPU memory is then
  // released only after all the work that is queued when the storage is destroyed.
  void MarkSharedAcrossStreams() { shared_across_streams_ = true; }
  // Whether MarkSharedAcrossStreams was called. It is true for all borrowed memory, on any device.
  bool is_shared_with_others() const { return shared_across_streams_; }

 private:
  Buffer buffer_;
  Device device_;
  Access access_;
  std::atomic<bool> shared_across_streams_{false};
  std::atomic<uint64_t> version_{0};
};

}  // namespace oneflow

#endif  // ONEFLOW_CORE_TENSOR_STORAGE_H_
