#include <omp.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <vector>

namespace {

#ifdef __AVX512F__
using Vector = uint64_t __attribute__((vector_size(64)));
#else
using Vector = uint64_t __attribute__((vector_size(32)));
#endif

volatile uint64_t sink;

// Reads kStreams distant parts of the bytes side by side.
template <int kStreams, int kPrefetchBytes>
void Read(const char* data, int64_t size) {
  constexpr int64_t kLine = 64;
  const int64_t part = size / kStreams / kLine * kLine;
  Vector seen[kStreams] = {};
  for (int64_t i = 0; i < part; i += kLine) {
    for (int s = 0; s < kStreams; ++s) {
      if (kPrefetchBytes > 0) __builtin_prefetch(data + s * part + i + kPrefetchBytes);
      for (int64_t j = 0; j < kLine; j += sizeof(Vector)) {
        Vector bytes;
        std::memcpy(&bytes, data + s * part + i + j, sizeof(Vector));
        seen[s] |= bytes;
      }
    }
  }
  for (const Vector& bytes : seen) {
    for (size_t i = 0; i < sizeof(Vector) / 8; ++i) sink = bytes[i];
  }
}

}  // namespace

// The time of `calls` passes over the bytes, in the fastest of a few ways to read them.
extern "C" double SecondsToRead(const char* data, int64_t size, int threads, int calls) {
  double best = 1e9;
  for (const auto read : {Read<1, 4096>, Read<4, 0>}) {
    const double start = omp_get_wtime();
#pragma omp parallel num_threads(threads)
    for (int call = 0; call < calls; ++call)
      read(data + size / threads * omp_get_thread_num(), size / threads);
    best = std::min(best, omp_get_wtime() - start);
  }
  return best;
}

// The time of `calls` copies of the bytes, to memory that has been written before.
extern "C" double SecondsToCopy(const char* data, int64_t size, int threads, int calls) {
  static std::vector<char> target;
  target.resize(size);
  const int64_t part = size / threads;
  const double start = omp_get_wtime();
#pragma omp parallel num_threads(threads)
  for (int call = 0; call < calls; ++call) {
    const int64_t first = part * omp_get_thread_num();
    std::memcpy(target.data() + first, data + first, part);
    sink = target[first];
  }
  return omp_get_wtime() - start;
}
