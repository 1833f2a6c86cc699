#include "oneflow/user/kernels/statistics/grouped.h"

#include "oneflow/core/common/config.h"
#include "oneflow/core/device/cpu/thread_pool.h"
#include "oneflow/user/kernels/copy/copy.h"
#include "oneflow/user/kernels/statistics/grouped_rows.h"

namespace oneflow::kernels {
namespace {

constexpr int64_t kMergeWork = 64;

// Returns the results, or the states of one piece, with this shape.
Maybe<Tensor> Merged(const Statistic& statistic, const Tensor& states, const Shape& shape,
                     bool finishes) {
  Tensor output = JUST(Tensor::Empty(shape, states.dtype(), states.device()));
  if (output.numel() == 0) return output;
  const PieceStates all{states.data(), output.data(), states.shape()[0], states.shape()[2],
                        finishes};
  if constexpr (kWithCuda) {
    if (states.device().is_cuda()) {
      JUST(detail::MergePiecesOnCuda(statistic, states.dtype(), all, states.device().index()));
      return output;
    }
  }
  const auto merge = detail::FindGroupFunctions(statistic, states.dtype(), true).merge;
  JUST(cpu::InterruptibleFor(all.results, all.pieces * kMergeWork, [&](int64_t begin, int64_t end) {
    merge(statistic, all, begin, end);
  }));
  return output;
}

Maybe<std::optional<Tensor>> FoldGroups(const GroupCall& call, const Tensor* output) {
  if constexpr (kWithCuda) {
    if (call.input.device().is_cuda()) return std::optional(JUST(detail::FoldGroupsOnCuda(call)));
  }
  return detail::FoldGroupsOnCpu(call, output);
}

}  // namespace

Maybe<Tensor> ReduceGroups(const GroupCall& call, DType dtype) {
  Tensor output = JUST(Tensor::Empty(call.ResultShape(), dtype, call.input.device()));
  if (output.numel() == 0) return output;
  if (const std::optional<Tensor> states = JUST(FoldGroups(call, &output)))
    JUST(Copy(JUST(Merged(call.statistic, *states, output.shape(), /*finishes=*/true)), output));
  return output;
}

Maybe<Tensor> GroupStates(const GroupCall& call) {
  const int64_t results = JUST(CountElements(call.ResultShape()));
  const int64_t parts = detail::FindGroupFunctions(call.statistic, call.lane, true).parts;
  if (results == 0) return Tensor::Empty({1, parts, 0}, call.lane, call.input.device());
  return Merged(call.statistic, *JUST(FoldGroups(call, nullptr)), {1, parts, results},
                /*finishes=*/false);
}

Maybe<Tensor> FinishGroups(const Statistic& statistic, const Tensor& states, const Shape& shape,
                           DType dtype) {
  Tensor output = JUST(Tensor::Empty(shape, dtype, states.device()));
  JUST(Copy(JUST(Merged(statistic, states, shape, /*finishes=*/true)), output));
  return output;
}

}  // namespace oneflow::kernels
