// The CUDA engine: a kernel for rows, one for columns, and one that merges their segments. A
// reduction of a whole tensor is one long row.

#ifndef ONEFLOW_USER_KERNELS_REDUCE_CUDA_ENGINE_CUH_
#define ONEFLOW_USER_KERNELS_REDUCE_CUDA_ENGINE_CUH_

#include <algorithm>

#include "oneflow/core/common/integer_math.h"
#include "oneflow/user/kernels/reduce/cuda/states.cuh"

namespace oneflow::kernels::one_lane {

// Asking for more would leave too few registers for the loads in flight and the states.
template <typename R, bool kWhole>
inline constexpr int kBlocksPerProcessor =
    kWhole && sizeof(State<R>) <= 8 && sizeof(typename R::Input) >= 4 ? 3 : 2;

// A pack is the widest load, except that sixteen bytes which each keep a register would spill.
template <typename R>
inline constexpr int kWidestPack =
    sizeof(typename R::Lane) == 1 ? 8 : 16 / sizeof(typename R::Input);
// By rows it is no long run of costly folds. By columns each of its elements has a state.
template <typename R>
inline constexpr int kRowPack = R::kCost > 1 ? std::min(kWidestPack<R>, 8) : kWidestPack<R>;
template <typename R>
inline constexpr int kColumnPack =
    std::clamp<int>(std::bit_floor(64 / sizeof(State<R>)), 1, kWidestPack<R>);

// The threads of a team are neighbours, and so are the packs that they load.
template <typename R, bool kWhole>
__global__ void __launch_bounds__(cuda::kBlockSize, kBlocksPerProcessor<R, kWhole>)
    ReduceRowsKernel(const R reducer, const __grid_constant__ ReduceGrid grid) {
  using Input = typename R::Input;
  using Lane = typename R::Lane;
  constexpr int kLength = kRowPack<R>;
  const int member = static_cast<int>(threadIdx.x) & (grid.team - 1);
  for (int64_t block = blockIdx.x; block < grid.blocks; block += gridDim.x) {
    const int64_t segment = block % grid.segments;
    const int64_t unit =
        block / grid.segments * (cuda::kBlockSize / grid.team) + threadIdx.x / grid.team;
    const bool has_unit = unit < grid.units;
    const auto [input_offset, output_offset] = grid.kept.At(has_unit ? unit : 0);
    const int64_t begin = segment * grid.items_per_segment;
    const int64_t end = has_unit ? Min(begin + grid.items_per_segment, grid.items) : 0;

    State<R> state = R::template Identity<typename R::Wide>();
    for (int64_t first = begin + member; first < end; first += kLoadsInFlight * grid.team) {
      Packs<Input, kLength, kWhole> in;
      OF_UNROLL
      for (int j = 0; j < kLoadsInFlight; ++j) {
        const int64_t item = first + j * grid.team;
        if (item >= end) continue;
        const auto offsets = grid.reduced.At(item);
        in.lengths[j] = PackLength<kLength, kWhole>(grid, item);
        in.positions[j] = offsets[1];
        in.addresses[j] = grid.input + input_offset + offsets[0];
      }
      in.Load(grid);
      Chain<R> all = R::template Identity<Lane>();
      OF_UNROLL
      for (int j = 0; j < kLoadsInFlight; ++j) {
        if (in.lengths[j] == 0) continue;
        Chain<R> chain = StartChain(reducer, ToLane<Lane>(in.packs[j].elements[0]), Lane{0});
        OF_UNROLL
        for (int i = 1; i < kLength; ++i) {
          if (kWhole || i < in.lengths[j])
            chain = ExtendChain(reducer, chain, ToLane<Lane>(in.packs[j].elements[i]),
                                static_cast<Lane>(i));
        }
        if constexpr (R::kPositional) {
          state = reducer.Merge(state, Widen<R>(chain, in.positions[j], grid.inner.strides[1]));
        } else {
          all = j == 0 ? chain : reducer.Merge(all, chain);
        }
      }
      if constexpr (!R::kPositional) state = reducer.Merge(state, Widen<R>(all, 0, 0));
    }
    state = MergeTeam(reducer, state, grid.team, 1);
    if (has_unit && member == 0) StoreSegment(reducer, grid, state, output_offset, segment);
  }
}

// Neighbouring threads have neighbouring units, and the members of a team take turns at the rows.
template <typename R, bool kWhole>
__global__ void __launch_bounds__(cuda::kBlockSize, kBlocksPerProcessor<R, kWhole>)
    ReduceColumnsKernel(const R reducer, const __grid_constant__ ReduceGrid grid) {
  using Input = typename R::Input;
  using Lane = typename R::Lane;
  constexpr int kLength = kColumnPack<R>;
  const int teams = cuda::kBlockSize / grid.team;
  const int member = static_cast<int>(threadIdx.x) / teams;
  const int64_t blocks_per_segment = grid.blocks / grid.segments;
  for (int64_t block = blockIdx.x; block < grid.blocks; block += gridDim.x) {
    const int64_t segment = block / blocks_per_segment;
    const int64_t unit = block % blocks_per_segment * teams + (threadIdx.x & (teams - 1));
    const bool has_unit = unit < grid.units;
    const auto [input_offset, output_offset] = grid.kept.At(has_unit ? unit : 0);
    const int length = PackLength<kLength, kWhole>(grid, unit);
    const int64_t begin = segment * grid.items_per_segment;
    const int64_t end = has_unit ? Min(begin + grid.items_per_segment, grid.items) : 0;

    State<R> states[kLength];
    OF_UNROLL
    for (int i = 0; i < kLength; ++i) states[i] = R::template Identity<typename R::Wide>();
    for (int64_t first = begin + member; first < end; first += kLoadsInFlight * grid.team) {
      Packs<Input, kLength, kWhole> in;
      OF_UNROLL
      for (int j = 0; j < kLoadsInFlight; ++j) {
        if (first + j * grid.team >= end) continue;
        const auto offsets = grid.reduced.At(first + j * grid.team);
        in.positions[j] = offsets[1];
        in.lengths[j] = length;
        in.addresses[j] = grid.input + input_offset + offsets[0];
      }
      in.Load(grid);
      OF_UNROLL
      for (int i = 0; i < kLength; ++i) {
        Chain<R> chain = StartChain(reducer, ToLane<Lane>(in.packs[0].elements[i]), Lane{0});
        OF_UNROLL
        for (int j = 1; j < kLoadsInFlight; ++j) {
          if (in.lengths[j] == 0) continue;
          const auto x = ToLane<Lane>(in.packs[j].elements[i]);
          // Across several reduced axes, the items' positions are in no order.
          if (R::kPositional && grid.reduced.count > 1) {
            states[i] = reducer.Merge(
                states[i], Widen<R>(StartChain(reducer, x, Lane{0}), in.positions[j], 0));
          } else {
            chain = ExtendChain(reducer, chain, x, static_cast<Lane>(j));
          }
        }
        states[i] = reducer.Merge(states[i], Widen<R>(chain, in.positions[0],
                                                      grid.team * grid.reduced.axes[0].strides[1]));
      }
    }
    OF_UNROLL
    for (int i = 0; i < kLength; ++i) {
      const State<R> state = MergeTeam(reducer, states[i], grid.team, teams);
      if (has_unit && member == 0 && i < length) {
        StoreSegment(reducer, grid, state, output_offset + i * grid.inner.strides[1], segment);
      }
    }
  }
}

template <typename R>
__global__ void __launch_bounds__(cuda::kBlockSize, 1)
    MergeSegmentsKernel(const R reducer, const __grid_constant__ MergeGrid grid, int team) {
  const int teams = cuda::kBlockSize / team;
  const int member = static_cast<int>(threadIdx.x) & (team - 1);
  for (int64_t first = int64_t{blockIdx.x} * teams; first < grid.results;
       first += int64_t{gridDim.x} * teams) {
    const int64_t result = first + threadIdx.x / team;
    State<R> state = R::template Identity<typename R::Wide>();
    for (int64_t segment = member; result < grid.results && segment < grid.segments;
         segment += team) {
      state = reducer.Merge(
          state, static_cast<const State<R>*>(grid.states)[result * grid.segments + segment]);
    }
    state = MergeTeam(reducer, state, team, 1);
    if (result >= grid.results || member != 0) continue;
    if (grid.merged == nullptr) {
      StoreResults(reducer, grid.outputs, state, result);
    } else {
      if constexpr (R::kPositional)
        state[R::kParts - 1] += static_cast<typename R::Wide>(grid.first_position);
      static_cast<State<R>*>(grid.merged)[result] = state;
    }
  }
}

template <typename R>
Maybe<void> MergeSegments(const R& reducer, Device device, const MergeGrid& grid) {
  if (grid.results == 0) return Ok();
  const auto team = static_cast<int>(
      std::min<int64_t>(CeilPowerOfTwo(CeilDiv(grid.segments, kLoadsInFlight)), cuda::kBlockSize));
  return cuda::Launch(device.index(), MergeSegmentsKernel<R>,
                      CeilDiv(grid.results, cuda::kBlockSize / team), reducer, grid, team);
}

struct CudaEngine {
  template <typename R>
  static Maybe<void> Run(const ReduceCall& call) {
    const ReducePlan plan(call, R::kPositional);
    const bool by_rows = plan.layout == ReducePlan::Case::kRows;
    ReduceGrid grid(plan, by_rows ? kRowPack<R> : kColumnPack<R>);
    const R reducer = MakeReducer<R>(plan.parameters);
    const Device device = call.input.device();
    const auto kernel =
        grid.is_whole ? (by_rows ? ReduceRowsKernel<R, true> : ReduceColumnsKernel<R, true>)
                      : (by_rows ? ReduceRowsKernel<R, false> : ReduceColumnsKernel<R, false>);
    if (grid.segments == 1 && call.piece == nullptr)
      return cuda::Launch(device.index(), kernel, grid.blocks, reducer, grid);

    const Buffer partials =
        JUST(Buffer::Allocate(device, grid.results * grid.segments * sizeof(State<R>)));
    grid.partials = partials.data();
    JUST(cuda::Launch(device.index(), kernel, grid.blocks, reducer, grid));
    const std::array outputs = {ReduceOutput::Of(call.outputs[0]),
                                ReduceOutput::Of(call.outputs[1])};
    if (call.piece == nullptr)
      return MergeSegments(reducer, device,
                           {partials.data(), grid.results, grid.segments, outputs});

    const Tensor own = JUST(Tensor::Empty({grid.results, sizeof(State<R>)}, DType::kUInt8, device));
    JUST(MergeSegments(
        reducer, device,
        {partials.data(), grid.results, grid.segments, {}, own.data(), plan.first_position}));
    const Tensor all = JUST(call.piece->exchange(own));
    return MergeSegments(reducer, device, {all.data(), all.shape()[0], all.shape()[1], outputs});
  }
};

template <typename Family>
Maybe<void> RunFamily(const ReduceCall& call) {
  return VisitDType(call.read_as,
                    [&]<typename T>() { return Family::template Run<T, CudaEngine>(call); });
}

}  // namespace oneflow::kernels::one_lane

#endif  // ONEFLOW_USER_KERNELS_REDUCE_CUDA_ENGINE_CUH_
