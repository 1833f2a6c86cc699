// The CUDA reduction kernels, as templates over a reducer. grid.h explains how they divide the
// work, and defines the terms pack, batch, team and segment.
#ifndef ONEFLOW_USER_KERNELS_REDUCE_CUDA_KERNELS_CUH_
#define ONEFLOW_USER_KERNELS_REDUCE_CUDA_KERNELS_CUH_

#include <algorithm>

#include "oneflow/user/kernels/iteration/convert.cuh"
#include "oneflow/user/kernels/reduce/cuda/grid_axes.cuh"
#include "oneflow/user/kernels/reduce/cuda/teams.cuh"

namespace oneflow::kernels::cuda_reduce {

// Whether a batch of 32 elements fits in a thread's 64 registers. For 16-bit integers it does not.
template <typename R>
inline constexpr bool kTakesLongPacks =
    kMergesCheaply<R> && R::kParts == 1 &&
    !(std::integral<typename R::Input> && sizeof(typename R::Input) == 2);

// The number of elements in the widest load whose batch fits in registers. An input that must be
// converted is read one element at a time.
template <typename R, bool kConverts>
inline constexpr int kPackLength =
    kConverts ? 1 : std::min<int>(16 / sizeof(typename R::Input), kTakesLongPacks<R> ? 8 : 4);

// Four blocks per multiprocessor leave each thread 64 registers. Large states and the largest
// batches need more registers, and so get fewer blocks.
template <typename R>
inline constexpr int kBlocksPerProcessor =
    sizeof(State<R>) > 32 || R::kCost > 8                 ? 2
    : sizeof(State<R>) > 16 || kPackLength<R, false> == 8 ? 3
                                                          : 4;

// Finishes and stores one result. `parts` is a state, or the Narrow of one batch. `offset` counts
// output elements.
template <typename R, typename StateOrNarrow>
__device__ __forceinline__ void StoreResults(const R& reducer,
                                             const std::array<ReduceOutput, 2>& outputs,
                                             StateOrNarrow parts, int64_t offset) {
  if constexpr (one_lane::Settles<R> && std::same_as<StateOrNarrow, State<R>>)
    parts = reducer.Settle(parts);
  if (outputs[0].data != nullptr) {
    StoreAs(reducer.Finish(parts), outputs[0].data + offset * outputs[0].element_size,
            outputs[0].dtype);
  }
  if constexpr (one_lane::HasSecondResult<R>) {
    if (outputs[1].data != nullptr) {
      StoreAs(reducer.FinishSecond(parts), outputs[1].data + offset * outputs[1].element_size,
              outputs[1].dtype);
    }
  }
}

template <typename R>
__device__ __forceinline__ void Deliver(const R& reducer, const Destination& to,
                                        const State<R>& state, int64_t offset, int64_t segment) {
  if (to.states == nullptr) {
    StoreResults(reducer, to.outputs, state, offset);
  } else {
    static_cast<State<R>*>(to.states)[(to.first_result + offset) * to.segments + segment] = state;
  }
}

template <typename T, int kLength>
__device__ __forceinline__ void LoadAlignedPack(const std::byte* address, T (&elements)[kLength]) {
  const auto pack = cuda::Pack<T, kLength>::Load(address);
  OF_UNROLL
  for (int i = 0; i < kLength; ++i) elements[i] = pack.elements[i];
}

template <bool kConverts, typename T, int kLength>
__device__ __forceinline__ void LoadPack(const Grid& grid, const std::byte* address, int64_t stride,
                                         int length, T (&elements)[kLength]) {
  OF_UNROLL
  for (int i = 0; i < kLength; ++i, address += stride) {
    elements[i] = T{};
    if (i >= length) continue;
    if constexpr (kConverts) {
      elements[i] = detail::LoadConverting<T>(address, grid.input_dtype);
    } else {
      elements[i] = cuda::LoadElement<T>(address);
    }
  }
}

// Loads a batch of full packs. The loads are independent, so all are in flight at once.
template <typename T, int kLength>
__device__ __forceinline__ void LoadFullPacks(const Grid& grid,
                                              const std::byte* const (&addresses)[kPacksPerBatch],
                                              T (&elements)[kPacksPerBatch][kLength]) {
  const auto load_one_by_one = [&](int64_t stride) {
    OF_UNROLL
    for (int j = 0; j < kPacksPerBatch; ++j)
      LoadPack<false>(grid, addresses[j], stride, kLength, elements[j]);
  };
  if (grid.is_aligned) {
    OF_UNROLL
    for (int j = 0; j < kPacksPerBatch; ++j) LoadAlignedPack(addresses[j], elements[j]);
  } else if (grid.inner.strides[0] == sizeof(T)) {
    load_one_by_one(sizeof(T));  // A constant stride becomes an immediate offset.
  } else {
    load_one_by_one(grid.inner.strides[0]);
  }
}

// Loads the batch that starts at pack `first` of the result whose input is at `base`, omitting the
// packs from `end` on. Returns whether every pack is full.
template <bool kConverts, typename T, int kLength>
__device__ __forceinline__ bool LoadBatch(const Grid& grid, const std::byte* base, int64_t first,
                                          int64_t end, Batch<T, kPacksPerBatch, kLength>& batch) {
  const int team = grid.partition.teams.size;
  const std::byte* addresses[kPacksPerBatch];
  const auto place = [&](int j, int64_t offset, int64_t position, int length) {
    addresses[j] = base + offset;
    batch.positions[j] = position;
    batch.lengths[j] = length;
  };
  const auto clamped = [](int64_t left, int most) {
    return static_cast<int>(left < most ? left : most);
  };
  if (grid.reduced.inner_count == 0) {
    const int64_t end_element = one_lane::Min(end * kLength, grid.inner.size);
    const int left = clamped(end_element - first * kLength, kPacksPerBatch * team * kLength);
    OF_UNROLL
    for (int j = 0; j < kPacksPerBatch; ++j) {
      place(j, (first + j * team) * grid.reduced.outer_strides[0],
            (first + j * team) * grid.reduced.outer_strides[1],
            one_lane::Min(one_lane::Max(left - j * team * kLength, 0), kLength));
    }
  } else {
    OF_UNROLL
    for (int j = 0; j < kPacksPerBatch; ++j) {
      const Offsets at = Locate(grid.reduced, first + j * team);
      const int length = clamped(grid.inner.size - at.innermost_step * kLength, kLength);
      place(j, at.first, at.second, first + j * team < end ? length : 0);
    }
  }

  if constexpr (!kConverts) {
    int total = 0;
    OF_UNROLL
    for (const int length : batch.lengths) total += length;
    if (total == kPacksPerBatch * kLength) {
      LoadFullPacks(grid, addresses, batch.elements);
      return true;
    }
  }
  OF_UNROLL
  for (int j = 0; j < kPacksPerBatch; ++j)
    LoadPack<kConverts>(grid, addresses[j], grid.inner.strides[0], batch.lengths[j],
                        batch.elements[j]);
  return false;
}

// The fast loop for a single reduced axis, which handles only full batches and so needs no bounds
// checks. Returns the first pack that it has not reduced.
template <typename R>
__device__ __forceinline__ int64_t ReduceFullBatches(const R& reducer, const Grid& grid,
                                                     const std::byte* base, int64_t first,
                                                     int64_t end, State<R>& state) {
  const int team = grid.partition.teams.size;
  const int64_t stop = one_lane::Min(end, grid.regular_packs) - (kPacksPerBatch - 1) * team;
  const int64_t step = team * grid.reduced.outer_strides[0];
  const std::byte* address = base + first * grid.reduced.outer_strides[0];
  OF_DO_NOT_UNROLL
  for (; first < stop; first += kPacksPerBatch * team) {
    Batch<typename R::Input, kPacksPerBatch, kPackLength<R, false>> batch;
    const std::byte* addresses[kPacksPerBatch];
    OF_UNROLL
    for (int j = 0; j < kPacksPerBatch; ++j, address += step) {
      addresses[j] = address;
      batch.positions[j] = (first + j * team) * grid.reduced.outer_strides[1];
      batch.lengths[j] = kPackLength<R, false>;
    }
    LoadFullPacks(grid, addresses, batch.elements);
    state = reducer.Merge(state, FoldBatch<true>(reducer, batch, grid.inner.strides[1]));
  }
  return first;
}

// Reduces a batch into `state`, and returns true. However, if the batch is a result's whole input
// (`is_all`) and can be finished in float32, calls `finish(narrow)` and returns false.
template <typename R, typename Elements, typename Finish>
__device__ __forceinline__ bool ReduceBatch(const R& reducer, const Grid& grid,
                                            const Elements& batch, bool is_full, bool is_all,
                                            State<R>& state, const Finish& finish) {
  if constexpr (TakesBatches<R>) {
    typename R::Narrow narrow;
    if (reducer.LiftBatch(batch, narrow)) {
      if (is_all) {
        finish(narrow);
        return false;
      }
      state = Widen<R>(narrow);
      return true;
    }
  }
  // Specializing for full batches pays only if a length test costs about as much as a fold.
  if (kMergesCheaply<R> && is_full) {
    state = FoldBatch<true>(reducer, batch, grid.inner.strides[1]);
  } else {
    state = FoldBatch<false>(reducer, batch, grid.inner.strides[1]);
  }
  return true;
}

// Adds `length` elements along the innermost reduced axis to `state`, one at a time, with the
// reducer's LiftSafely. It is for the rare states that are not reliable, so it saves registers
// and not time.
template <bool kConverts, typename R>
__device__ __forceinline__ void ReduceSafely(const Grid& grid, const std::byte* from, int length,
                                             State<R>& state) {
  OF_DO_NOT_UNROLL
  for (int i = 0; i < length; ++i, from += grid.inner.strides[0]) {
    typename R::Input element[1];
    LoadPack<kConverts>(grid, from, 0, 1, element);
    state = R::Merge(state, R::LiftSafely(one_lane::ToLane<typename R::Wide>(element[0])));
  }
}

// Reduces again this thread's packs in [begin, end), if `state` is not reliable. `next` is one of
// its packs past the end. Going back from there keeps no other position in registers until now.
template <bool kConverts, typename R, int64_t kLength = kPackLength<R, kConverts>>
__device__ __forceinline__ void RetryPacks(const Grid& grid, const std::byte* base, int64_t begin,
                                           int64_t end, int64_t next, State<R>& state) {
  if constexpr (one_lane::Retries<R>) {
    if (R::IsReliable(state)) return;
    state = R::template Identity<typename R::Wide>();
    OF_DO_NOT_UNROLL
    for (; next >= begin; next -= grid.partition.teams.size) {
      if (next >= end) continue;
      const Offsets at = Locate(grid.reduced, next);
      const int64_t length = one_lane::Min(grid.inner.size - at.innermost_step * kLength, kLength);
      ReduceSafely<kConverts, R>(grid, base + at.first, static_cast<int>(length), state);
    }
  }
}

// The same for the whole input of one result of ReduceShortKernel.
template <typename R>
__device__ __forceinline__ State<R> RetryShort(const Grid& grid, int64_t result, State<R> state) {
  if constexpr (one_lane::Retries<R>) {
    if (R::IsReliable(state)) return state;
    state = R::template Identity<typename R::Wide>();
    ReduceSafely<false, R>(grid, grid.input + Locate(grid.kept, result).first,
                           static_cast<int>(grid.inner.size), state);
  }
  return state;
}

// The segment and the group of results that a block works on.
struct BlockPosition {
  __device__ __forceinline__ explicit BlockPosition(const Grid& grid) {
    const Teams& teams = grid.partition.teams;
    int64_t slow = grid.first_block + blockIdx.x;
    const int64_t fast = grid.blocks_side_by_side.TakeRemainder(slow);
    segment = teams.members_are_neighbors ? fast : slow;
    first_result = (teams.members_are_neighbors ? slow : fast) * teams.count;
  }

  int64_t segment;
  int64_t first_result;
};

// The general kernel, for any layout. Reductions by rows and by columns differ only in how threads
// are assigned to teams.
template <typename R, bool kConverts>
__global__ void __launch_bounds__(cuda::kBlockSize, kBlocksPerProcessor<R>)
    ReduceKernel(const R reducer, const __grid_constant__ Grid grid) {
  const Partition& partition = grid.partition;
  const Teams& teams = partition.teams;
  const BlockPosition block(grid);
  const int64_t segment = block.segment;
  const int64_t first_result = block.first_result;
  const TeamPosition team_position(teams);

  State<R> state = R::template Identity<typename R::Wide>();
  const int64_t begin = segment * partition.packs_per_segment + team_position.member;
  const int64_t end = one_lane::Min((segment + 1) * partition.packs_per_segment, partition.packs);
  if (first_result + team_position.team < grid.results && team_position.member < teams.size) {
    const Offsets at = Locate(grid.kept, first_result + team_position.team);
    // A team of one thread has no barrier to reach, so it may return early.
    const bool is_one_batch =
        teams.size == 1 && partition.packs <= kPacksPerBatch && grid.destination.states == nullptr;
    const auto finish = [&](const auto& narrow) {
      StoreResults(reducer, grid.destination.outputs, narrow, at.second);
    };
    int64_t first = begin;
    if constexpr (kMergesCheaply<R> && !kConverts)
      first = ReduceFullBatches(reducer, grid, grid.input + at.first, first, end, state);
    OF_DO_NOT_UNROLL
    for (; first < end; first += kPacksPerBatch * teams.size) {
      Batch<typename R::Input, kPacksPerBatch, kPackLength<R, kConverts>> batch;
      const bool is_full = LoadBatch<kConverts>(grid, grid.input + at.first, first, end, batch);
      State<R> next;
      if (!ReduceBatch(reducer, grid, batch, is_full, is_one_batch, next, finish)) return;
      if (kMergesCheaply<R> || first != begin) next = reducer.Merge(state, next);
      state = next;
    }
    RetryPacks<kConverts, R>(grid, grid.input + at.first, segment * partition.packs_per_segment,
                             end, first, state);
  }
  const int team = MergeTeams(reducer, teams, team_position, state);
  if (team < 0 || first_result + team >= grid.results) return;
  Deliver(reducer, grid.destination, state, Locate(grid.kept, first_result + team).second, segment);
}

// The longest reduced axis for ReduceShortKernel. A longer one would give a block too much work.
template <typename R>
inline constexpr int kMaxShortLength =
    kMergesCheaply<R> && R::kParts == 1 && !R::kPositional ? 15 : kShortPack;

// The kernel for a single short, non-empty reduced axis. Each thread computes kPacksPerBatch
// results, so that it has as many loads in flight as in ReduceKernel.
template <typename R>
__global__ void __launch_bounds__(cuda::kBlockSize, kBlocksPerProcessor<R>)
    ReduceShortKernel(const R reducer, const __grid_constant__ Grid grid) {
  using One = Batch<typename R::Input, 1, kShortPack>;
  const int64_t first =
      (grid.first_block + blockIdx.x) * (cuda::kBlockSize * kPacksPerBatch) + threadIdx.x;
  const auto has_result = [&](int j) { return first + j * cuda::kBlockSize < grid.results; };
  const auto length = static_cast<int>(grid.inner.size);
  const std::byte* inputs[kPacksPerBatch];
  int64_t offsets[kPacksPerBatch];
  OF_UNROLL
  for (int j = 0; j < kPacksPerBatch; ++j) {
    // Past the end, a thread reads the last result's input again.
    const Offsets at =
        Locate(grid.kept, one_lane::Min(first + j * cuda::kBlockSize, grid.results - 1));
    inputs[j] = grid.input + at.first;
    offsets[j] = at.second;
  }
  One batches[kPacksPerBatch];
  const int count = one_lane::Min(length, kShortPack);
  OF_UNROLL
  for (int j = 0; j < kPacksPerBatch; ++j) {
    batches[j].lengths[0] = count;
    batches[j].positions[0] = 0;
    if (grid.is_aligned && count == kShortPack) {
      LoadAlignedPack(inputs[j], batches[j].elements[0]);
    } else {
      LoadPack<false>(grid, inputs[j], grid.inner.strides[0], count, batches[j].elements[0]);
    }
  }

  if constexpr (kMaxShortLength<R> > kShortPack) {
    using Lane = typename R::Lane;
    Chain<R> chains[kPacksPerBatch];
    OF_UNROLL
    for (int j = 0; j < kPacksPerBatch; ++j)
      chains[j] = FoldPack<false>(reducer, batches[j].elements[0], count);
    // The remaining elements are mostly in the cache lines just fetched, or in the next ones.
    OF_DO_NOT_UNROLL
    for (int i = kShortPack; i < length; ++i) {
      OF_UNROLL
      for (int j = 0; j < kPacksPerBatch; ++j) {
        const auto x = cuda::LoadElement<typename R::Input>(inputs[j] + i * grid.inner.strides[0]);
        chains[j] = ExtendChain(reducer, chains[j], one_lane::ToLane<Lane>(x), Lane{0});
      }
    }
    OF_UNROLL
    for (int j = 0; j < kPacksPerBatch; ++j) {
      if (has_result(j))
        StoreResults(reducer, grid.destination.outputs, Widen<R>(chains[j]), offsets[j]);
    }
    // The retry comes after the stores above, which then need no float64 arithmetic.
    if constexpr (one_lane::Retries<R>) {
      int unreliable = 0;
      OF_UNROLL
      for (int j = 0; j < kPacksPerBatch; ++j) unreliable |= R::IsReliable(chains[j]) ? 0 : 1 << j;
      OF_DO_NOT_UNROLL
      for (int j = 0; unreliable != 0 && has_result(j); ++j, unreliable >>= 1) {
        if ((unreliable & 1) == 0) continue;
        const Offsets at = Locate(grid.kept, first + j * cuda::kBlockSize);
        State<R> state = R::template Identity<typename R::Wide>();
        ReduceSafely<false, R>(grid, grid.input + at.first, length, state);
        StoreResults(reducer, grid.destination.outputs, state, at.second);
      }
    }
  } else {
    // The loop is not unrolled, to save code. Shifting the batches down keeps the indices constant.
    OF_DO_NOT_UNROLL
    for (int turn = 0; turn < kPacksPerBatch && has_result(turn); ++turn) {
      const auto finish = [&](const auto& parts) {
        StoreResults(reducer, grid.destination.outputs, parts, offsets[0]);
      };
      State<R> state;
      if (ReduceBatch(reducer, grid, batches[0], false, true, state, finish))
        finish(RetryShort<R>(grid, first + turn * cuda::kBlockSize, state));
      OF_UNROLL
      for (int j = 1; j < kPacksPerBatch; ++j) {
        batches[j - 1] = batches[j];
        offsets[j - 1] = offsets[j];
      }
    }
  }
}

template <typename R>
__global__ void __launch_bounds__(cuda::kBlockSize, kBlocksPerProcessor<R>)
    MergeSegmentsKernel(const R reducer, const __grid_constant__ MergeGrid grid, const Teams teams,
                        int64_t first_block) {
  const int64_t first_result = (first_block + blockIdx.x) * teams.count;
  const TeamPosition team_position(teams);
  State<R> state = R::template Identity<typename R::Wide>();
  if (first_result + team_position.team < grid.results) {
    const auto* const states = static_cast<const State<R>*>(grid.states) +
                               (first_result + team_position.team) * grid.segments;
    constexpr int kAtOnce = kMergesCheaply<R> ? kPacksPerBatch : 1;
    OF_DO_NOT_UNROLL
    for (int64_t first = team_position.member; first < grid.segments;
         first += kAtOnce * teams.size) {
      State<R> loaded[kAtOnce];
      OF_UNROLL
      for (int j = 0; j < kAtOnce; ++j) {
        loaded[j] = R::template Identity<typename R::Wide>();
        if (first + j * teams.size < grid.segments) loaded[j] = states[first + j * teams.size];
      }
      OF_UNROLL
      for (const State<R>& next : loaded) state = reducer.Merge(state, next);
    }
  }
  const int team = MergeTeams(reducer, teams, team_position, state);
  if (team < 0 || first_result + team >= grid.results) return;
  if constexpr (R::kPositional)
    state[R::kParts - 1] += static_cast<typename R::Wide>(grid.first_position);
  Deliver(reducer, grid.destination, state, first_result + team, 0);
}

}  // namespace oneflow::kernels::cuda_reduce

#endif  // ONEFLOW_USER_KERNELS_REDUCE_CUDA_KERNELS_CUH_
