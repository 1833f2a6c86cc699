// A kernel for reducing the columns of a matrix, in which a thread takes kWideColumns neighboring
// results. One vector load then serves them all, whereas ReduceKernel loads each element alone. To
// the grid, those results count as one.
#ifndef ONEFLOW_USER_KERNELS_REDUCE_CUDA_WIDE_COLUMNS_CUH_
#define ONEFLOW_USER_KERNELS_REDUCE_CUDA_WIDE_COLUMNS_CUH_

#include "oneflow/user/kernels/reduce/cuda/kernels.cuh"

namespace oneflow::kernels::cuda_reduce {

// It is compiled only for the simplest reducers of the common narrow dtypes.
template <typename R, typename T = typename R::Input>
inline constexpr bool kHasWideColumns =
    kMergesCheaply<R> && R::kParts == 1 && !R::kPositional &&
    (Float32OrHalf<T> || std::same_as<T, Bool> || std::same_as<T, uint8_t>);

// The rows of a pack. A batch then takes at most 32 registers.
template <typename R>
inline constexpr int kWidePackLength = sizeof(typename R::Input) == 4 ? 2 : 4;

template <typename R>
__device__ __forceinline__ void ReduceWideBatch(const R& reducer, const Grid& grid,
                                                const std::byte* base, int64_t first, int64_t end,
                                                State<R> (&states)[kWideColumns]) {
  using T = typename R::Input;
  using Row = cuda::Pack<T, kWideColumns>;
  constexpr int kLength = kWidePackLength<R>;
  const int team = grid.partition.teams.size;
  const auto left = static_cast<int>(
      one_lane::Min(one_lane::Min(end * kLength, grid.inner.size) - first * kLength,
                    int64_t{kPacksPerBatch} * team * kLength));
  Batch<T, kPacksPerBatch, kLength> batch{};
  typename Row::Words rows[kPacksPerBatch][kLength] = {};
  const auto load_rows = [&](const auto& load) {
    OF_UNROLL
    for (int j = 0; j < kPacksPerBatch; ++j) {
      batch.lengths[j] = one_lane::Min(one_lane::Max(left - j * team * kLength, 0), kLength);
      const std::byte* address = base + (first + j * team) * grid.reduced.outer_strides[0];
      OF_UNROLL
      for (int i = 0; i < kLength; ++i, address += grid.inner.strides[0]) {
        if (i < batch.lengths[j]) rows[j][i] = load(address);
      }
    }
  };
  if (grid.is_aligned) {
    load_rows([](const std::byte* address) {
      return __ldg(reinterpret_cast<const typename Row::Words*>(address));
    });
  } else {
    load_rows([](const std::byte* address) {
      T elements[kWideColumns];
      OF_UNROLL
      for (int c = 0; c < kWideColumns; ++c)
        elements[c] = cuda::LoadElement<T>(address + c * sizeof(T));
      typename Row::Words words;
      memcpy(&words, elements, sizeof(words));
      return words;
    });
  }
  const auto fold = [&]<bool kIsFull>() {
    OF_UNROLL
    for (int c = 0; c < kWideColumns; ++c) {
      OF_UNROLL
      for (int j = 0; j < kPacksPerBatch; ++j) {
        OF_UNROLL
        for (int i = 0; i < kLength; ++i)
          batch.elements[j][i] = Row::FromWords(rows[j][i]).elements[c];
      }
      states[c] = reducer.Merge(states[c], FoldBatch<kIsFull>(reducer, batch, 0));
    }
  };
  if (batch.lengths[kPacksPerBatch - 1] == kLength) return fold.template operator()<true>();
  fold.template operator()<false>();
}

// The extrema of 16-bit floats need more registers than three blocks would leave them.
template <typename R>
__global__ void __launch_bounds__(cuda::kBlockSize,
                                  sizeof(typename R::Input) == 2 && sizeof(State<R>) < 8 ? 2 : 3)
    ReduceWideColumnsKernel(const R reducer, const __grid_constant__ Grid grid) {
  const Partition& partition = grid.partition;
  const Teams& teams = partition.teams;
  const BlockPosition block(grid);
  const TeamPosition team_position(teams);
  State<R> states[kWideColumns];
  OF_UNROLL
  for (State<R>& state : states) state = R::template Identity<typename R::Wide>();
  const int64_t begin = block.segment * partition.packs_per_segment;
  const int64_t end = one_lane::Min(begin + partition.packs_per_segment, partition.packs);
  const int64_t own = block.first_result + team_position.team;
  const bool is_active = own < grid.results && team_position.member < teams.size;
  const std::byte* const base = grid.input + Locate(grid.kept, is_active ? own : 0).first;
  int64_t first = begin + team_position.member;
  OF_DO_NOT_UNROLL
  for (; is_active && first < end; first += kPacksPerBatch * teams.size)
    ReduceWideBatch(reducer, grid, base, first, end, states);

  // The loop is not unrolled, to save code. Shifting the states down keeps the indices constant.
  OF_DO_NOT_UNROLL
  for (int c = 0; c < kWideColumns; ++c) {
    if (is_active)
      RetryPacks<false, R, kWidePackLength<R>>(grid, base + c * sizeof(typename R::Input), begin,
                                               end, first, states[0]);
    const int team = MergeTeams(reducer, teams, team_position, states[0]);
    if (team >= 0 && block.first_result + team < grid.results) {
      Deliver(reducer, grid.destination, states[0],
              Locate(grid.kept, block.first_result + team).second + c * grid.column_stride,
              block.segment);
    }
    __syncthreads();  // The next merge uses the same shared memory.
    OF_UNROLL
    for (int later = 1; later < kWideColumns; ++later) states[later - 1] = states[later];
  }
}

}  // namespace oneflow::kernels::cuda_reduce

#endif  // ONEFLOW_USER_KERNELS_REDUCE_CUDA_WIDE_COLUMNS_CUH_
