#include "oneflow/core/comm/transport/shm/adaptive_copy.h"

#ifdef __x86_64__
#include <emmintrin.h>
#endif

#include <algorithm>
#include <chrono>
#include <cstring>

namespace oneflow::comm {
namespace {

// The cost of a shorter copy is mostly latency, which going through main memory would increase.
constexpr int64_t kMinStreamedBytes = 16 << 10;
// More trials notice a change sooner, but each may cost as much as ten copies.
constexpr uint64_t kCopiesPerTrial = 128;
// Streaming must be faster by this factor, because the readers then have to fetch from main memory.
constexpr double kMinStreamingSpeedup = 2;

void Stream(std::byte* to, const std::byte* from, int64_t size) {
  int64_t done = 0;
#ifdef __x86_64__
#pragma GCC unroll 4
  for (; done + int64_t{sizeof(__m128i)} <= size; done += sizeof(__m128i)) {
    _mm_stream_si128(reinterpret_cast<__m128i*>(to + done),
                     _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + done)));
  }
  // Without the fence, readers could see the later store that signals them before they see the
  // data.
  _mm_sfence();
#endif
  std::memcpy(to + done, from + done, size - done);
}

}  // namespace

bool StoreChooser::ShouldStream() {
  const bool is_trial = copies_++ % kCopiesPerTrial == 2;  // The first two copies fault pages in.
  return (kMinStreamingSpeedup * streaming_cost_ < plain_cost_) != is_trial;
}

void StoreChooser::Record(bool streamed, double seconds_per_byte) {
  double& cost = streamed ? streaming_cost_ : plain_cost_;
  // A cost at most doubles, since one slow copy may only mean that the thread was preempted.
  if (seconds_per_byte > 0) cost = std::min(seconds_per_byte, 2 * cost);
}

void AdaptiveCopy::Write(std::byte* destination, const std::byte* source, int64_t size) {
  if (size < kMinStreamedBytes) {
    std::memcpy(destination, source, size);
    return;
  }
  const bool streams = chooser_.ShouldStream();
  const auto start = std::chrono::steady_clock::now();
  if (streams) {
    Stream(destination, source, size);
  } else {
    std::memcpy(destination, source, size);
  }
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  chooser_.Record(streams, taken.count() / static_cast<double>(size));
}

}  // namespace oneflow::comm
