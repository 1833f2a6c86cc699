// The host side of the CUDA reduction engine, which chooses the kernels and launches them.
#ifndef ONEFLOW_USER_KERNELS_REDUCE_CUDA_ENGINE_CUH_
#define ONEFLOW_USER_KERNELS_REDUCE_CUDA_ENGINE_CUH_

#include <algorithm>

#include "oneflow/core/common/integer_math.h"
#include "oneflow/user/kernels/reduce/cuda/kernels.cuh"
#include "oneflow/user/kernels/reduce/cuda/wide_columns.cuh"

namespace oneflow::kernels::cuda_reduce {

// These kernels have no grid-stride loop, which would cost registers, so a very large grid takes
// several launches.
template <typename R>
Maybe<void> LaunchOverInput(void (*kernel)(R, Grid), int device, int64_t blocks, int threads,
                            const R& reducer, Grid& grid) {
  for (grid.first_block = 0; grid.first_block < blocks; grid.first_block += cuda::kMaxBlocks)
    JUST(cuda::Launch(device, kernel, cuda::LaunchShape{blocks - grid.first_block, threads},
                      reducer, grid));
  return Ok();
}

template <typename R>
Maybe<void> MergeSegments(const R& reducer, int device, const MergeGrid& grid) {
  const auto size = static_cast<int>(
      std::min<int64_t>(CeilPowerOfTwo(CeilDiv(grid.segments, kPacksPerBatch)), cuda::kBlockSize));
  const Teams teams = Teams::Of(size, cuda::kBlockSize / size, /*members_are_neighbors=*/true);
  const int64_t blocks = CeilDiv(grid.results, teams.count);
  for (int64_t first = 0; first < blocks; first += cuda::kMaxBlocks)
    JUST(cuda::Launch(device, MergeSegmentsKernel<R>, blocks - first, reducer, grid, teams, first));
  return Ok();
}

template <typename R, bool kConverts>
Maybe<void> RunReducer(const ReduceCall& call) {
  const ReducePlan plan(call, R::kPositional);
  const R reducer = one_lane::MakeReducer<R>(plan.parameters);
  const Device device = call.input.device();
  std::array<Buffer, 2> tables;
  ReducerShape shape{kPackLength<R, kConverts>, sizeof(State<R>), kMergesCheaply<R>};

  if constexpr (!kConverts && sizeof(typename R::Input) <= 4) {
    const int64_t length = plan.reduced[0].size;
    // By columns, longer results would be read with too few loads in flight.
    const int most = plan.layout == ReducePlan::Case::kRows ? kMaxShortLength<R> : kShortPack;
    if (plan.reduced.size() == 1 && 0 < length && length <= most && call.piece == nullptr) {
      shape.pack_length = kShortPack;
      Grid grid = JUST(Grid::Of(plan, shape, device, tables));
      return LaunchOverInput(ReduceShortKernel<R>, device.index(),
                             CeilDiv(grid.results, cuda::kBlockSize * kPacksPerBatch),
                             cuda::kBlockSize, reducer, grid);
    }
  }

  auto kernel = ReduceKernel<R, kConverts>;
  if constexpr (!kConverts && kHasWideColumns<R>) {
    if (SuitsWideColumns(plan)) {
      kernel = ReduceWideColumnsKernel<R>;
      shape = {kWidePackLength<R>, kWideColumns * sizeof(State<R>), true, kWideColumns};
    }
  }
  Grid grid = JUST(Grid::Of(plan, shape, device, tables));
  const int64_t results = grid.results * shape.columns;
  const int64_t segments = grid.partition.segments;
  const auto launch = [&] {
    return LaunchOverInput(kernel, device.index(), grid.partition.groups * segments,
                           grid.partition.teams.threads(), reducer, grid);
  };
  if (segments == 1 && call.piece == nullptr) return launch();

  const Tensor states =
      JUST(Tensor::Empty({results, segments, sizeof(State<R>)}, DType::kUInt8, device));
  grid.destination.states = states.data();
  grid.destination.segments = segments;
  JUST(launch());
  const Destination outputs{{ReduceOutput::Of(call.outputs[0]), ReduceOutput::Of(call.outputs[1])}};
  if (call.piece == nullptr)
    return MergeSegments(reducer, device.index(), {states.data(), results, segments, outputs});

  const Tensor own = JUST(Tensor::Empty({results, sizeof(State<R>)}, DType::kUInt8, device));
  JUST(MergeSegments(reducer, device.index(),
                     {states.data(), results, segments, {{}, own.data()}, plan.first_position}));
  const Tensor all = JUST(call.piece->exchange(own));
  return MergeSegments(reducer, device.index(),
                       {all.data(), all.shape()[0], all.shape()[1], outputs});
}

// A family that is always called with read_as equal to the input's dtype declares kNeverConverts,
// so that the converting kernels are not compiled for it.
template <typename Family>
struct Engine {
  template <typename Reducer>
  static Maybe<void> Run(const ReduceCall& call) {
    using R = typename CudaReducerFor<Reducer>::Type;
    if (call.read_as == call.input.dtype()) return RunReducer<R, false>(call);
    if constexpr (requires { Family::kNeverConverts; }) {
      return one_lane::NoReducerFor(call);
    } else {
      return RunReducer<R, true>(call);
    }
  }
};

template <typename Family>
Maybe<void> RunFamily(const ReduceCall& call) {
  return one_lane::VisitFamily<Family, Engine<Family>>(call);
}

}  // namespace oneflow::kernels::cuda_reduce

#endif  // ONEFLOW_USER_KERNELS_REDUCE_CUDA_ENGINE_CUH_
