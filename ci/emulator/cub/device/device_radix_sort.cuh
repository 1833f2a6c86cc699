// Emulates cub::DeviceRadixSort::SortPairs, the only CUB algorithm that we use.
#ifndef CI_EMULATOR_CUB_DEVICE_DEVICE_RADIX_SORT_CUH_
#define CI_EMULATOR_CUB_DEVICE_DEVICE_RADIX_SORT_CUH_

#include <algorithm>
#include <cstring>
#include <numeric>
#include <vector>

#include "ci/emulator/cuda_runtime.h"

namespace cub {

template <typename T>
struct DoubleBuffer {
  DoubleBuffer(T* current, T* alternate) : d_buffers{current, alternate} {}
  T* Current() const { return d_buffers[selector]; }
  T* Alternate() const { return d_buffers[selector ^ 1]; }

  T* d_buffers[2];
  int selector = 0;
};

struct DeviceRadixSort {
  // A stable sort by the bits in [begin_bit, end_bit). It overwrites the scratch memory and the
  // input buffers with garbage, to catch code that relies on them.
  template <typename Value>
  static cudaError_t SortPairs(void* scratch, size_t& bytes, DoubleBuffer<uint64_t>& keys,
                               DoubleBuffer<Value>& values, int64_t count, int begin_bit,
                               int end_bit, cudaStream_t stream) {
    const size_t needed = 1000 + count / 8;
    if (scratch == nullptr) {
      bytes = needed;
      return cudaSuccess;
    }
    if (bytes < needed || begin_bit < 0 || end_bit <= begin_bit || end_bit > 64)
      return cudaErrorInvalidValue;
    const cudaError_t status = emulator::Enqueue(stream, [=] {
      const auto digits = [&](int64_t i) {
        return keys.Current()[i] << (64 - end_bit) >> (64 - end_bit + begin_bit);
      };
      std::vector<int64_t> order(count);
      std::iota(order.begin(), order.end(), 0);
      std::stable_sort(order.begin(), order.end(),
                       [&](int64_t a, int64_t b) { return digits(a) < digits(b); });
      for (int64_t i = 0; i < count; ++i) {
        keys.Alternate()[i] = keys.Current()[order[i]];
        values.Alternate()[i] = values.Current()[order[i]];
      }
      std::memset(scratch, 0xFF, needed);
      std::memset(keys.Current(), 0xFF, count * sizeof(uint64_t));
      std::memset(values.Current(), 0xFF, count * sizeof(Value));
    });
    keys.selector ^= 1;
    values.selector ^= 1;
    return status;
  }
};

}  // namespace cub

#endif  // CI_EMULATOR_CUB_DEVICE_DEVICE_RADIX_SORT_CUH_
