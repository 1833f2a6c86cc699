// Copies pieces into memory that other processes have read, and will read again.
#ifndef ONEFLOW_CORE_COMM_TRANSPORT_SHM_ADAPTIVE_COPY_H_
#define ONEFLOW_CORE_COMM_TRANSPORT_SHM_ADAPTIVE_COPY_H_

#include <cstddef>
#include <cstdint>
#include <limits>

namespace oneflow::comm {

// A plain store must first take its line back from the reader's cache. Between cores that share no
// cache, that is ten times slower than a streaming store, which goes straight to memory. A virtual
// machine hides which cores are near, and moves them, so this times both ways as it goes.
class StoreChooser {
 public:
  // Whether the next copy should stream. Now and then it is the way that seems worse, to time it.
  bool ShouldStream();
  void Record(bool streamed, double seconds_per_byte);

 private:
  double plain_cost_ = std::numeric_limits<double>::infinity();
  double streaming_cost_ = std::numeric_limits<double>::infinity();
  uint64_t copies_ = 0;
};

class AdaptiveCopy {
 public:
  // As memcpy. Requires `outbox` to start on a cache line.
  void Write(std::byte* destination, const std::byte* source, int64_t size);

 private:
  StoreChooser chooser_;
};

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_TRANSPORT_SHM_ADAPTIVE_COPY_H_
