// SelectKeysOnCuda, a radix select. It finds the threshold, the largest key that is wanted, one
// byte at a time from the top: each byte comes from a histogram of the keys that match the bytes
// found so far. It then gathers the keys below the threshold, and the first of those equal to it.
//
// A block handles one segment of a line. If a line has several segments, each stage is a separate
// launch, and the blocks sum their counts in global memory between the stages.
#include <algorithm>
#include <type_traits>

#include "oneflow/core/common/integer_math.h"
#include "oneflow/core/device/cuda/kernel.cuh"
#include "oneflow/user/kernels/sort/sort.h"

namespace oneflow::kernels {
namespace {

using Count = unsigned long long;

// Each thread owns one histogram bin.
constexpr int kBins = cuda::kBlockSize;
constexpr int kWarps = cuda::kBlockSize / cuda::kWarpSize;
constexpr unsigned kWholeWarp = 0xFFFFFFFFU;
// A shorter segment would not pay for the further launches.
constexpr int64_t kMinSegmentLength = 8192;
// A block counts in 32 bits.
constexpr int64_t kMaxSegmentLength = int64_t{1} << 31;
constexpr int64_t kWantedBlocks = 1024;
constexpr int kLoadsInFlight = 4;

struct Tally {
  __device__ __forceinline__ Tally operator+(Tally other) const {
    return {below + other.below, equal + other.equal};
  }

  int64_t below;
  int64_t equal;
};

template <typename Key>
struct Selection {
  // There is one stage for each byte of the key, followed by these two.
  static constexpr int kTallying = sizeof(Key);
  static constexpr int kGathering = kTallying + 1;

  const Key* keys;
  int64_t length;
  int64_t count;
  int64_t segments;
  int64_t segment_length;
  int64_t blocks;
  Key* chosen;
  int64_t* positions;
  // If given, only the position of the key with this rank in each line is wanted.
  const int64_t* ranks;
  // Used only with several segments. Indexed by line, byte and bin, and initially 0.
  Count* histograms = nullptr;
  Tally* tallies = nullptr;  // By block.
  int stage = kGathering;
};

// Sums over the threads of a block.
template <typename T>
struct Sums {
  T before;  // The exclusive prefix sum.
  T all;
};

// A block-wide prefix sum. Every thread of the block must call it.
template <typename T>
__device__ __forceinline__ Sums<T> SumOverBlock(T value) {
  __shared__ T of_warps[kWarps];
  Sums<T> sums{T{}, value};
  OF_UNROLL
  for (int distance = 1; distance < cuda::kWarpSize; distance *= 2) {
    const T other = cuda::ShuffleXor(sums.all, distance);
    if ((threadIdx.x & distance) != 0) sums.before = sums.before + other;
    sums.all = sums.all + other;
  }
  __syncthreads();  // Waits for the readers of the previous call.
  if (threadIdx.x % cuda::kWarpSize == 0) of_warps[threadIdx.x / cuda::kWarpSize] = sums.all;
  __syncthreads();
  sums.all = T{};
  for (unsigned warp = 0; warp < kWarps; ++warp) {
    if (warp < threadIdx.x / cuda::kWarpSize) sums.before = sums.before + of_warps[warp];
    sums.all = sums.all + of_warps[warp];
  }
  return sums;
}

// The leading bytes found so far of the threshold key, in the form of Digits, and how many of the
// keys with that prefix are wanted.
struct Threshold {
  uint64_t digits;
  int64_t wanted;
};

// Maps a key to an unsigned integer with the same order.
template <typename Key>
__device__ __forceinline__ std::make_unsigned_t<Key> Digits(Key key) {
  using Bits = std::make_unsigned_t<Key>;
  return static_cast<Bits>(key) ^ (Bits{1} << (8 * sizeof(Key) - 1));
}

// Counts the keys in [begin, end) that have the threshold's prefix, and whose next byte, at bit
// `shift`, equals this thread's bin. Every thread of the block must call it.
template <typename Key>
__device__ __forceinline__ unsigned CountBin(const Key* keys, int64_t begin, int64_t end,
                                             Threshold threshold, int shift) {
  __shared__ unsigned bins[kBins];
  const auto prefix = static_cast<std::make_unsigned_t<Key>>(threshold.digits);
  bins[threadIdx.x] = 0;
  __syncthreads();
  for (int64_t first = begin + threadIdx.x; first < end; first += kLoadsInFlight * kBins) {
    Key loaded[kLoadsInFlight] = {};
    OF_UNROLL
    for (int j = 0; j < kLoadsInFlight; ++j) {
      if (first + j * kBins < end) loaded[j] = keys[first + j * kBins];
    }
    OF_UNROLL
    for (int j = 0; j < kLoadsInFlight; ++j) {
      const auto bin = (Digits(loaded[j]) ^ prefix) >> shift;
      if (first + j * kBins < end && bin < kBins) atomicAdd(&bins[bin], 1U);
    }
  }
  __syncthreads();
  return bins[threadIdx.x];
}

// Adds the next byte to the threshold. The whole block must call.
__device__ __forceinline__ Threshold Refine(Threshold threshold, int64_t in_bin, int shift) {
  __shared__ Threshold refined;
  const int64_t left = threshold.wanted - SumOverBlock(in_bin).before;
  if (0 < left && left <= in_bin)
    refined = {threshold.digits | uint64_t{threadIdx.x} << shift, left};
  __syncthreads();
  return refined;
}

// Each warp takes a contiguous part of the segment, so that its ballots keep the keys in order.
template <typename Key>
__device__ __forceinline__ void Gather(const Selection<Key>& selection, int64_t block, int64_t line,
                                       int64_t begin, int64_t end, Threshold threshold) {
  const Key* const keys = selection.keys + line * selection.length;
  const unsigned lane = threadIdx.x % cuda::kWarpSize;
  const int64_t run = CeilDiv(end - begin, cuda::kBlockSize) * cuda::kWarpSize;
  begin += threadIdx.x / cuda::kWarpSize * run;
  end = begin + run < end ? begin + run : end;
  Tally own{};
  for (int64_t i = begin + lane; i < end; i += cuda::kWarpSize)
    own = own + Tally{Digits(keys[i]) < threshold.digits, Digits(keys[i]) == threshold.digits};
  const Sums<Tally> in_block = SumOverBlock(own);
  if (selection.stage == Selection<Key>::kTallying) {
    if (threadIdx.x == 0) selection.tallies[block] = in_block.all;
    return;
  }

  // Broadcasts the prefix sum of the warp's first thread to the whole warp.
  Tally before = in_block.before;
  OF_UNROLL
  for (int distance = 1; distance < cuda::kWarpSize; distance *= 2) {
    const Tally other = cuda::ShuffleXor(before, distance);
    if ((lane & distance) != 0) before = other;
  }
  if (selection.segments > 1) {
    Tally earlier{};
    for (int64_t other = line * selection.segments + threadIdx.x; other < block; other += kBins)
      earlier = earlier + selection.tallies[other];
    before = before + SumOverBlock(earlier).all;
  }
  for (int64_t first = begin; first < end; first += cuda::kWarpSize) {
    const bool has_key = first + lane < end;
    const Key key = has_key ? keys[first + lane] : 0;
    const bool is_below = has_key && Digits(key) < threshold.digits;
    const bool is_equal = has_key && Digits(key) == threshold.digits;
    const unsigned below = __ballot_sync(kWholeWarp, is_below);
    const unsigned equal = __ballot_sync(kWholeWarp, is_equal);
    const unsigned lower_lanes = (1U << lane) - 1;
    const Tally at = before + Tally{__popc(below & lower_lanes), __popc(equal & lower_lanes)};
    if (selection.ranks != nullptr) {
      if (is_equal && at.equal + 1 == threshold.wanted) selection.positions[line] = first + lane;
    } else if (is_below || (is_equal && at.equal < threshold.wanted)) {
      const int64_t slot = line * selection.count + at.below +
                           (at.equal < threshold.wanted ? at.equal : threshold.wanted);
      selection.chosen[slot] = key;
      selection.positions[slot] = first + lane;
    }
    before = before + Tally{__popc(below), __popc(equal)};
  }
}

template <typename Key>
__global__ void __launch_bounds__(cuda::kBlockSize, 4)
    SelectKernel(const __grid_constant__ Selection<Key> selection) {
  constexpr int kBytes = sizeof(Key);
  for (int64_t block = blockIdx.x; block < selection.blocks; block += gridDim.x) {
    const int64_t line = block / selection.segments;
    const int64_t begin = (block - line * selection.segments) * selection.segment_length;
    const int64_t left = selection.length - begin;
    const int64_t end = begin + (left < selection.segment_length ? left : selection.segment_length);
    Threshold threshold{0,
                        selection.ranks != nullptr ? selection.ranks[line] + 1 : selection.count};
    OF_DO_NOT_UNROLL
    for (int byte = 0; byte < kBytes && byte <= selection.stage; ++byte) {
      const int shift = 8 * (kBytes - 1 - byte);
      const int64_t bin = (line * kBytes + byte) * kBins + threadIdx.x;
      const Count in_bin =
          selection.segments > 1 && byte < selection.stage
              ? selection.histograms[bin]
              : CountBin(selection.keys + line * selection.length, begin, end, threshold, shift);
      if (byte < selection.stage) {
        threshold = Refine(threshold, static_cast<int64_t>(in_bin), shift);
      } else if (in_bin != 0) {
        atomicAdd(&selection.histograms[bin], in_bin);
      }
    }
    if (selection.stage >= Selection<Key>::kTallying)
      Gather(selection, block, line, begin, end, threshold);
  }
}

template <typename Key>
Maybe<void> Select(const Tensor& keys, std::byte* chosen, const Tensor& positions,
                   const int64_t* ranks) {
  const Device device = keys.device();
  const int64_t length = keys.shape().back();
  const int64_t lines = keys.numel() / length;
  const int64_t segment_length = std::clamp(CeilDiv(length, CeilDiv(kWantedBlocks, lines)),
                                            kMinSegmentLength, kMaxSegmentLength);
  const int64_t segments = CeilDiv(length, segment_length);
  Selection<Key> selection{keys.data<Key>(),
                           length,
                           positions.shape().back(),
                           segments,
                           segment_length,
                           lines * segments,
                           reinterpret_cast<Key*>(chosen),
                           positions.data<int64_t>(),
                           ranks};
  if (segments == 1) return cuda::Launch(device.index(), SelectKernel<Key>, lines, selection);

  const Buffer histograms =
      JUST(Buffer::Allocate(device, lines * sizeof(Key) * kBins * sizeof(Count)));
  const Buffer tallies = JUST(Buffer::Allocate(device, selection.blocks * sizeof(Tally)));
  selection.histograms = reinterpret_cast<Count*>(histograms.data());
  selection.tallies = reinterpret_cast<Tally*>(tallies.data());
  const cuda::DeviceScope scope = JUST(cuda::DeviceScope::Enter(device.index()));
  CHECK_CUDA_OR_RETURN(cudaMemsetAsync(histograms.data(), 0, histograms.size(), scope.stream()));
  for (selection.stage = 0; selection.stage <= Selection<Key>::kGathering; ++selection.stage)
    JUST(cuda::Launch(device.index(), SelectKernel<Key>, selection.blocks, selection));
  return Ok();
}

}  // namespace

Maybe<void> detail::SelectKeysOnCuda(const Tensor& keys, const Tensor& chosen,
                                     const Tensor& positions) {
  return (keys.dtype() == DType::kInt64 ? Select<int64_t> : Select<int32_t>)(keys, chosen.data(),
                                                                             positions, nullptr);
}

Maybe<void> detail::SelectRankOnCuda(const Tensor& keys, const Tensor& ranks,
                                     const Tensor& positions) {
  return (keys.dtype() == DType::kInt64 ? Select<int64_t> : Select<int32_t>)(keys, nullptr,
                                                                             positions,
                                                                             ranks.data<int64_t>());
}

}  // namespace oneflow::kernels
