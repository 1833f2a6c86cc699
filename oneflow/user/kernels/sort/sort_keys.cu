// SortKeysOnCuda. If only the first few of a long line are wanted, those are selected first. Short
// lines are then ranked directly, and those that fit in shared memory are sorted there. Long ones
// all go through CUB's stable radix sort together, by key and then by line.
#include <bit>
#include <cub/device/device_radix_sort.cuh>

#include "oneflow/user/kernels/iteration/positions.cuh"
#include "oneflow/user/kernels/sort/sort.h"

namespace oneflow::kernels {
namespace {

// Up to this length, comparing every pair of a line takes less than a radix sort's passes.
constexpr int64_t kMaxRankedLength = 128;

// The longest line of 32-bit keys that one block sorts.
constexpr int kMaxBlockSortLength = 4096;

// A bitonic sort of one line, padded to `width`, which is a power of two. Each key is stored with
// its position in the lower bits, which makes the sort stable.
__global__ void __launch_bounds__(1024)
    BlockSortKernel(const int32_t* keys, int64_t lines, int length, int width, int count,
                    int64_t* order) {
  auto* const pairs = static_cast<uint64_t*>(cuda::DynamicSharedMemory());
  const auto first = static_cast<int>(threadIdx.x);
  const auto threads = static_cast<int>(blockDim.x);
  for (int64_t line = blockIdx.x; line < lines; line += gridDim.x) {
    for (int i = first; i < width; i += threads) {
      const uint64_t key = i < length ? keys[line * length + i] ^ (1U << 31) : ~0U;
      pairs[i] = key << 32 | static_cast<uint64_t>(i);
    }
    __syncthreads();
    for (int run = 2; run <= width; run *= 2) {
      for (int gap = run / 2; gap > 0; gap /= 2) {
        for (int i = first; i < width / 2; i += threads) {
          const int low = 2 * i - (i & (gap - 1));
          const uint64_t a = pairs[low];
          const uint64_t b = pairs[low + gap];
          if ((a > b) == ((low & run) == 0)) {
            pairs[low] = b;
            pairs[low + gap] = a;
          }
        }
        __syncthreads();
      }
    }
    for (int i = first; i < count; i += threads)
      order[line * count + i] = static_cast<uint32_t>(pairs[i]);
    __syncthreads();
  }
}

// An element's place in the order is the number of elements that come before it.
template <typename Key>
struct Rank {
  __device__ __forceinline__ void operator()(int64_t i, const KernelContext& /*context*/) const {
    const int64_t line = i / length;
    const Key* const others = keys + line * length;
    const auto own = static_cast<int>(i - line * length);
    const Key key = others[own];
    int rank = 0;
    for (int k = 0; k < length; ++k) rank += others[k] < key || (others[k] == key && k < own);
    if (rank < count) order[line * count + rank] = own;
  }

  const Key* keys;
  int length;
  int count;
  int64_t* order;
};

// From positions among the selected keys to positions in the line.
struct UndoSelection {
  __device__ __forceinline__ void operator()(int64_t i, const KernelContext& /*context*/) const {
    order[i] = positions[i - i % count + order[i]];
  }

  int64_t count;
  const int64_t* positions;
  int64_t* order;
};

// A 32-bit key is stored with its line number in the upper bits, so that one sort orders by both.
struct MakePairs {
  __device__ __forceinline__ void operator()(int64_t position,
                                             const KernelContext& /*context*/) const {
    digits[position] = is_wide ? (static_cast<const uint64_t*>(keys)[position] - least) >> shift
                               : (static_cast<const uint32_t*>(keys)[position] ^ (1U << 31)) |
                                     static_cast<uint64_t>(position / length) << 32;
    positions[position] = position;
  }

  const void* keys;
  bool is_wide;
  uint64_t least;
  int shift;
  int64_t length;
  uint64_t* digits;
  int64_t* positions;
};

struct FindLines {
  __device__ __forceinline__ void operator()(int64_t i, const KernelContext& /*context*/) const {
    digits[i] = positions[i] / length;
  }

  int64_t length;
  uint64_t* digits;
  const int64_t* positions;
};

struct KeepFirst {
  __device__ __forceinline__ void operator()(int64_t i, const KernelContext& /*context*/) const {
    const int64_t start = i / count * length;
    order[i] = positions[start + i % count] - start;
  }

  int64_t length;
  int64_t count;
  const int64_t* positions;
  int64_t* order;
};

Maybe<void> SortPairs(Device device, cub::DoubleBuffer<uint64_t>& digits,
                      cub::DoubleBuffer<int64_t>& positions, int64_t total, int bits) {
  const cuda::DeviceScope scope = JUST(cuda::DeviceScope::Enter(device.index()));
  size_t bytes = 0;
  const auto sort = [&](void* scratch) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, digits, positions, total, 0, bits,
                                           scope.stream());
  };
  CHECK_CUDA_OR_RETURN(sort(nullptr));
  const Buffer scratch = JUST(Buffer::Allocate(device, std::max<int64_t>(bytes, 1)));
  CHECK_CUDA_OR_RETURN(sort(scratch.data()));
  return Ok();
}

template <typename Key>
Maybe<void> RankLines(const Tensor& keys, const Tensor& order) {
  const Rank<Key> body{keys.data<Key>(), static_cast<int>(keys.shape().back()),
                       static_cast<int>(order.shape().back()), order.data<int64_t>()};
  return ForEachPositionOnCuda(keys.device().index(), keys.numel(), body, {});
}

Maybe<void> SortInBlocks(const Tensor& keys, const Tensor& order) {
  const auto length = static_cast<int>(keys.shape().back());
  const auto width = static_cast<int>(CeilPowerOfTwo(length));
  const int64_t lines = keys.numel() / length;
  return cuda::Launch(keys.device().index(), BlockSortKernel,
                      cuda::LaunchShape{lines, width / 4, width * int{sizeof(uint64_t)}},
                      keys.data<const int32_t>(), lines, length, width,
                      static_cast<int>(order.shape().back()), order.data<int64_t>());
}

// `wide` is the range of the keys if they are int64.
Maybe<void> SortLines(const Tensor& keys, const Tensor& order, KeyRange wide) {
  const Device device = keys.device();
  const int64_t total = keys.numel();
  const int64_t length = keys.shape().back();
  const int line_bits = std::bit_width(static_cast<uint64_t>(total / length - 1));
  const bool is_wide = keys.dtype() == DType::kInt64;
  CHECK_OR_RETURN(is_wide || line_bits <= 32)
      << "a GPU sorts at most 2^32 lines, but got " << total / length;
  const Tensor buffers = JUST(Tensor::Empty({4, RoundUp(total, 32)}, DType::kInt64, device));
  const auto buffer = [&](int number) {
    return buffers.data<int64_t>() + number * buffers.strides()[0];
  };
  cub::DoubleBuffer<uint64_t> digits(reinterpret_cast<uint64_t*>(buffer(0)),
                                     reinterpret_cast<uint64_t*>(buffer(1)));
  cub::DoubleBuffer<int64_t> positions(buffer(2), buffer(3));

  JUST(ForEachPositionOnCuda(device.index(), total,
                             MakePairs{keys.data(), is_wide, static_cast<uint64_t>(wide.least),
                                       std::countr_zero(static_cast<uint64_t>(wide.step)), length,
                                       digits.Current(), positions.Current()},
                             {}));
  const uint64_t steps = (static_cast<uint64_t>(wide.most) - wide.least) / wide.step;
  JUST(SortPairs(device, digits, positions, total,
                 is_wide ? static_cast<int>(std::bit_width(steps | 1)) : 32 + line_bits));
  if (is_wide && line_bits > 0) {
    JUST(ForEachPositionOnCuda(device.index(), total,
                               FindLines{length, digits.Current(), positions.Current()}, {}));
    JUST(SortPairs(device, digits, positions, total, line_bits));
  }
  return ForEachPositionOnCuda(
      device.index(), order.numel(),
      KeepFirst{length, order.shape().back(), positions.Current(), order.data<int64_t>()}, {});
}

}  // namespace

Maybe<void> detail::SortKeysOnCuda(const Tensor& keys, const Tensor& order, KeyRange range) {
  const int64_t length = keys.shape().back();
  const int64_t count = order.shape().back();
  if (length <= kMaxRankedLength)
    return (keys.dtype() == DType::kInt64 ? RankLines<int64_t> : RankLines<int32_t>)(keys, order);
  // For more than half of a line, selecting first costs more than it saves in the sort.
  if (count > length / 2)
    return keys.dtype() == DType::kInt32 && length <= kMaxBlockSortLength
               ? SortInBlocks(keys, order)
               : SortLines(keys, order, range);

  const Tensor chosen = JUST(Tensor::Empty(order.shape(), keys.dtype(), keys.device()));
  const Tensor positions = JUST(Tensor::Empty(order.shape(), DType::kInt64, keys.device()));
  JUST(SelectKeysOnCuda(keys, chosen, positions));
  JUST(SortKeysOnCuda(chosen, order));
  return ForEachPositionOnCuda(
      keys.device().index(), order.numel(),
      UndoSelection{count, positions.data<int64_t>(), order.data<int64_t>()}, {});
}

}  // namespace oneflow::kernels
