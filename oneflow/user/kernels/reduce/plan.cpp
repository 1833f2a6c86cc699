#include "oneflow/user/kernels/reduce/plan.h"

namespace oneflow::kernels {

ReduceOutput ReduceOutput::Of(const Tensor* tensor, int64_t first) {
  if (tensor == nullptr) return {};
  const int64_t size = SizeOf(tensor->dtype());
  return {tensor->data() + first * size, tensor->dtype(), size};
}

ReducePlan::ReducePlan(const ReduceCall& call, bool positional)
    : input(call.input.data()), input_dtype(call.input.dtype()), read_as(call.read_as) {
  const bool is_empty = call.input.numel() == 0;
  const int64_t element_size = SizeOf(input_dtype);

  int64_t kept_count = 1;
  int64_t reduced_count = 1;
  for (int d = call.input.ndim() - 1; d >= 0; --d) {
    const int64_t size = call.input.shape()[d];
    const bool is_split = call.piece != nullptr && call.piece->dim == d;
    if (size == 1 && !is_split) continue;
    const bool is_reduced = call.dims[d];
    int64_t& count = is_reduced ? reduced_count : kept_count;
    Axis<2> axis{size,
                 {is_empty ? 0 : call.input.strides()[d] * element_size,
                  is_reduced && !positional ? 0 : count}};
    if (is_split && !is_empty) first_position = call.piece->start * count;
    count *= is_split ? call.piece->whole_length : size;
    if (size == 1) continue;
    // Flips a negative stride, unless the direction matters for positions.
    if (axis.strides[0] < 0 && !(is_reduced && positional)) {
      input += (size - 1) * axis.strides[0];
      first_result += (size - 1) * axis.strides[1];
      axis.strides = {-axis.strides[0], -axis.strides[1]};
    }
    (is_reduced ? reduced : kept).push_back(axis);
  }
  if (is_empty) reduced = {Axis<2>{.size = 0}};
  Simplify(kept);
  Simplify(reduced);
  if (reduced[0].size > 1 && Spacing(reduced[0]) <= Spacing(kept[0])) layout = Case::kRows;

  parameters = {call.reduction, call.scalar, static_cast<double>(reduced_count)};
  if (call.piece != nullptr) return;
  for (size_t k = 0; k < outputs.size(); ++k)
    outputs[k] = ReduceOutput::Of(call.outputs[k], first_result);
}

}  // namespace oneflow::kernels
