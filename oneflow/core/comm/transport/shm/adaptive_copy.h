// Copies data into shared memory that other processes have read before and will read again. It uses
// ordinary or streaming (non-temporal) stores, whichever it has measured to be faster.
#ifndef ONEFLOW_CORE_COMM_TRANSPORT_SHM_ADAPTIVE_COPY_H_
#define ONEFLOW_CORE_COMM_TRANSPORT_SHM_ADAPTIVE_COPY_H_

#include <cstddef>
#include <cstdint>
#include <limits>

namespace oneflow::comm {

// Chooses between the two kinds of store. An ordinary store must first take its cache line back
// from the reader's cache. Between cores that share no cache, that is ten times slower than a
// streaming store, which goes straight to memory. A virtual machine hides which cores share a
// cache, and moves threads between them, so this class keeps timing both kinds.
class StoreChooser {
 public:
  // Returns whether the next copy should use streaming stores. It occasionally picks the kind that
  // seems slower, in order to time it again.
  bool ShouldStream();
  void Record(bool streamed, double seconds_per_byte);

 private:
  double plain_cost_ = std::numeric_limits<double>::infinity();
  double streaming_cost_ = std::numeric_limits<double>::infinity();
  uint64_t copies_ = 0;
};

class AdaptiveCopy {
 public:
  // Works like memcpy. `destination` must be aligned to a cache line.
  void Write(std::byte* destination, const std::byte* source, int64_t size);

 private:
  StoreChooser chooser_;
};

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_TRANSPORT_SHM_ADAPTIVE_COPY_H_
