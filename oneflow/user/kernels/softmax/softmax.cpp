#include "oneflow/user/kernels/softmax/softmax.h"

#include <bit>

#include "oneflow/core/common/config.h"
#include "oneflow/user/kernels/copy/copy.h"
#include "oneflow/user/kernels/iteration/line_blocks.h"
#include "oneflow/user/kernels/reduce/reduce.h"

namespace oneflow::kernels {

Maybe<void> Softmax(bool takes_log, const Tensor& input, DimSet dims, const Tensor& output) {
  if (input.numel() == 0) return Ok();
  if (dims.count() == 1) {
    const int dim = std::countr_zero(dims.to_ullong());
    if (input.device().is_cpu() && detail::FitsInCache(input.shape(), dim))
      return detail::SoftmaxInCache(takes_log, input, dim, output);
    if constexpr (kWithCuda) {
      const LinePlan plan(input, dim, output);
      if (input.device().is_cuda() && detail::FitsOnChip(plan, input.dtype()))
        return detail::SoftmaxOnChip(takes_log, input, plan, output);
    }
  }

  if (input.device().is_cpu() && IsTransposed(input)) {
    JUST(Copy(input, output));
    return Softmax(takes_log, output, dims, output);
  }

  Shape kept = input.shape();
  for (int d = 0; d < input.ndim(); ++d) kept[d] = dims[d] ? 1 : kept[d];
  const DType wide = PromoteTypes(input.dtype(), DType::kFloat32);
  const Tensor largest = JUST(Tensor::Empty(kept, wide, input.device()));
  const Tensor total = JUST(Tensor::Empty(kept, wide, input.device()));
  JUST(Reduce(
      {takes_log ? Reduction::kLogSoftmax : Reduction::kSoftmax, input, dims, {&largest, &total}}));
  const detail::NormalizeCall call{takes_log, input, largest, total, output};
  if constexpr (kWithCuda) {
    if (input.device().is_cuda()) return detail::NormalizeOnCuda(call);
  }
  return detail::NormalizeOnCpu(call);
}

}  // namespace oneflow::kernels
