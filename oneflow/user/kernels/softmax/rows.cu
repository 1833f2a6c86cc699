// The fused CUDA softmax, for rows that fit in shared memory. A team of consecutive threads handles
// one row. The first pass finds the maximum and caches the elements in shared memory, the second
// sums the exponentials, and the third normalizes. A GPU with too little shared memory reads the
// input again instead, with identical results.
#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "oneflow/core/common/integer_math.h"
#include "oneflow/user/kernels/reduce/cuda/grid_axes.cuh"
#include "oneflow/user/kernels/simd/load-inl.h"
#include "oneflow/user/kernels/softmax/softmax.h"

namespace oneflow::kernels {
namespace {

constexpr int kMaxTeam = 1024;
// Half as many threads leave each twice the registers, which float64 needs.
constexpr int MaxTeamFor(int64_t element_size) {
  return element_size == 8 ? kMaxTeam / 2 : kMaxTeam;
}
// The shared memory per block on the largest GPUs, minus the space for merging.
constexpr int64_t kMaxRowBytes = 224 << 10;
// Shared memory ends with one number for each warp, for each of the two block-wide merges.
constexpr int kMergeBytes = 2 * (kMaxTeam / cuda::kWarpSize) * sizeof(double);
// A thread takes kStep elements of a short row, and up to kElementsPerThread of a long one. It has
// kLongStep loads in flight, or kStep if fewer are left.
constexpr int kStep = 4;
constexpr int kElementsPerThread = 32;
constexpr int kLongStep = 16;

struct RowGrid {
  const std::byte* input;
  std::byte* output;
  int64_t strides[2];  // Along a row: {bytes of input, bytes of output}.
  int length;
  int team_shift;  // A team has 2^team_shift threads.
  int kept_bytes;
  bool takes_log;
  int64_t row_count;
  int64_t first_block;
  cuda_reduce::GridAxes rows;
};

// An all-reduce of `value` within a team. Every thread of the block must call it.
template <typename Lane, typename Merge>
__device__ __forceinline__ Lane MergeTeam(Lane value, int team, Lane* of_warps,
                                          const Merge& merge) {
  const auto butterfly = [&](int width) {
    OF_UNROLL
    for (int distance = 1; distance < cuda::kWarpSize; distance *= 2) {
      if (distance >= width) break;
      value = merge(value, cuda::ShuffleXor(value, distance));
    }
  };
  butterfly(team);
  if (team <= cuda::kWarpSize) return value;
  const unsigned warp = threadIdx.x / cuda::kWarpSize;
  const unsigned warps = static_cast<unsigned>(team) / cuda::kWarpSize;
  if (threadIdx.x % cuda::kWarpSize == 0) of_warps[warp] = value;
  __syncthreads();
  value = of_warps[(warp & ~(warps - 1)) + (threadIdx.x & (warps - 1))];
  butterfly(static_cast<int>(warps));
  return value;
}

// Calls `visit(k)` for each k in [0, count), and `end_step()` after every few.
template <typename Visit, typename EndStep>
__device__ __forceinline__ void InSteps(int count, const Visit& visit, const EndStep& end_step) {
  int first = 0;
  OF_DO_NOT_UNROLL
  for (; first + kStep <= count; first += kStep) {
    OF_UNROLL
    for (int k = 0; k < kStep; ++k) visit(first + k);
    end_step();
  }
  OF_DO_NOT_UNROLL
  for (; first < count; ++first) visit(first);
  end_step();
}

template <typename T, bool kKeeps>
__global__ void __launch_bounds__(MaxTeamFor(sizeof(T)), 1)
    SoftmaxRowsKernel(const __grid_constant__ RowGrid grid) {
  using Lane = one_lane::FloatLane<T>;
  constexpr Lane kNothing = one_lane::kLowest<Lane>;
  const int team = 1 << grid.team_shift;
  const int member = static_cast<int>(threadIdx.x) & (team - 1);
  const int64_t row =
      ((grid.first_block + blockIdx.x) * blockDim.x + threadIdx.x) >> grid.team_shift;
  // This thread's elements are those at member + k * team, for each k below `count`.
  const int count = row < grid.row_count ? (grid.length - member + team - 1) >> grid.team_shift : 0;
  const cuda_reduce::Offsets at = Locate(grid.rows, row);
  const std::byte* const input = grid.input + at.first + member * grid.strides[0];
  const int64_t input_step = team * grid.strides[0];
  // The elements come first. With a constant offset before them, nvcc 13.0 adds it twice to the
  // address of some stores.
  T* const kept = static_cast<T*>(cuda::DynamicSharedMemory()) + threadIdx.x;
  auto* const of_warps = reinterpret_cast<Lane*>(
      static_cast<std::byte*>(cuda::DynamicSharedMemory()) + grid.kept_bytes);

  // fmax ignores a NaN here, but the NaN reaches every output through the sum.
  Lane largest = kNothing;
  const auto take_largest = [&]<int kCount, bool kIsWhole>(int first) {
    T elements[kCount];
    OF_UNROLL
    for (int k = 0; k < kCount; ++k) {
      if (kIsWhole || first + k < count)
        elements[k] = cuda::LoadElement<T>(input + (first + k) * input_step);
    }
    OF_UNROLL
    for (int k = 0; k < kCount; ++k) {
      if (!kIsWhole && first + k >= count) break;
      if constexpr (kKeeps) kept[(first + k) * blockDim.x] = elements[k];
      largest = std::fmax(largest, ElementCast<Lane>(elements[k]));
    }
  };
  int done = 0;
  OF_DO_NOT_UNROLL
  for (; done + kLongStep <= count; done += kLongStep)
    take_largest.template operator()<kLongStep, true>(done);
  OF_DO_NOT_UNROLL
  for (; done < count; done += kStep) take_largest.template operator()<kStep, false>(done);
  largest = MergeTeam(largest, team, of_warps, [](Lane a, Lane b) { return std::fmax(a, b); });

  const auto element = [&](int k) {
    return ElementCast<Lane>(kKeeps ? kept[k * blockDim.x]
                                    : cuda::LoadElement<T>(input + k * input_step));
  };
  // If the types match, the exponential overwrites the cached element, to avoid recomputing it.
  constexpr bool kKeepsTerms = kKeeps && std::same_as<T, Lane>;
  Lane sum = 0;
  Lane recent = 0;
  const auto add_term = [&](int k) {
    const Lane term = std::exp(element(k) - largest);
    if constexpr (kKeepsTerms) {
      if (!grid.takes_log) kept[k * blockDim.x] = term;
    }
    recent += term;
  };
  InSteps(count, add_term, [&] { sum += std::exchange(recent, 0); });
  sum = MergeTeam(sum, team, of_warps + kMaxTeam / cuda::kWarpSize,
                  [](Lane a, Lane b) { return a + b; });

  std::byte* output = grid.output + at.second + member * grid.strides[1];
  const int64_t output_step = team * grid.strides[1];
  const auto write = [&](const auto& share_of) {
    const auto write_one = [&](int k) {
      *reinterpret_cast<T*>(output) = ElementCast<T>(share_of(element(k)));
      output += output_step;
    };
    InSteps(count, write_one, [] {});
  };
  // Either all the outputs of a row are NaN, or none is.
  if (IsNan(sum)) {
    write([](Lane /*x*/) { return std::numeric_limits<Lane>::quiet_NaN(); });
  } else if (grid.takes_log) {
    write([&, log = std::log(sum)](Lane x) { return x - largest - log; });
  } else {
    write(
        [&, scale = 1 / sum](Lane x) { return (kKeepsTerms ? x : std::exp(x - largest)) * scale; });
  }
}

}  // namespace

bool detail::FitsOnChip(const LinePlan& plan, DType dtype) {
  return plan.by_rows && plan.along.size <= kMaxRowBytes / SizeOf(dtype);
}

Maybe<void> detail::SoftmaxOnChip(bool takes_log, const Tensor& input, const LinePlan& plan,
                                  const Tensor& output) {
  const int64_t length = plan.along.size;
  const int64_t within_warp = std::min<int64_t>(CeilDiv(length, kStep), cuda::kWarpSize);
  const auto team = static_cast<int>(
      std::min<int64_t>(CeilPowerOfTwo(std::max(within_warp, CeilDiv(length, kElementsPerThread))),
                        MaxTeamFor(SizeOf(input.dtype()))));
  const int threads = std::max(team, cuda::kBlockSize);
  const auto wanted_bytes =
      static_cast<int>(CeilDiv(length, team) * threads * SizeOf(input.dtype()));
  const cuda::DeviceScope scope = JUST(cuda::DeviceScope::Enter(input.device().index()));
  const bool keeps_elements = wanted_bytes + kMergeBytes <= scope.resources().max_shared_bytes;
  const int kept_bytes = keeps_elements ? wanted_bytes : 0;

  Buffer table;
  RowGrid grid{.input = input.data(),
               .output = output.data(),
               .strides = {plan.along.strides[0], plan.along.strides[1]},
               .length = static_cast<int>(length),
               .team_shift = std::countr_zero(static_cast<unsigned>(team)),
               .kept_bytes = kept_bytes,
               .takes_log = takes_log,
               .row_count = CountSteps(plan.lines),
               .first_block = 0,
               .rows = JUST(cuda_reduce::GridAxes::Of(plan.lines, input.device(), table))};
  const int64_t blocks = CeilDiv(grid.row_count, threads / team);
  return VisitDType(input.dtype(), [&]<typename T>() -> Maybe<void> {
    if constexpr (FloatElement<T>) {
      const auto kernel = keeps_elements ? SoftmaxRowsKernel<T, true> : SoftmaxRowsKernel<T, false>;
      for (; grid.first_block < blocks; grid.first_block += cuda::kMaxBlocks) {
        JUST(cuda::Launch(
            input.device().index(), kernel,
            cuda::LaunchShape{blocks - grid.first_block, threads, kept_bytes + kMergeBytes}, grid));
      }
      return Ok();
    } else {
      RETURN_ERROR() << "a softmax needs a floating-point dtype";
    }
  });
}

}  // namespace oneflow::kernels
