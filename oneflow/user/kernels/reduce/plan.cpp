#include "oneflow/user/kernels/reduce/plan.h"

namespace oneflow::kernels {

ReducePlan::ReducePlan(const ReduceCall& call, bool positional)
    : input(call.input.data()), input_dtype(call.input.dtype()), read_as(call.read_as) {
  const bool is_empty = call.input.numel() == 0;
  const int64_t element_size = SizeOf(input_dtype);
  int64_t first_output = 0;
  int64_t kept_count = 1;
  int64_t reduced_count = 1;
  for (int d = call.input.ndim() - 1; d >= 0; --d) {
    const int64_t size = call.input.shape()[d];
    if (size == 1) continue;
    const bool is_reduced = call.dims[d];
    int64_t& count = is_reduced ? reduced_count : kept_count;
    Axis<2> axis{size,
                 {is_empty ? 0 : call.input.strides()[d] * element_size,
                  is_reduced && !positional ? 0 : count}};
    count *= size;
    // Memory is read forwards wherever the order does not matter.
    if (axis.strides[0] < 0 && !(is_reduced && positional)) {
      input += (size - 1) * axis.strides[0];
      first_output += (size - 1) * axis.strides[1];
      axis.strides = {-axis.strides[0], -axis.strides[1]};
    }
    (is_reduced ? reduced : kept).push_back(axis);
  }
  if (is_empty) reduced = {Axis<2>{.size = 0}};
  Simplify(kept);
  Simplify(reduced);
  if (reduced[0].size > 1 && Spacing(reduced[0]) <= Spacing(kept[0])) layout = Case::kRows;

  parameters = {call.reduction, call.scalar, static_cast<double>(reduced_count)};
  for (size_t k = 0; k < outputs.size(); ++k) {
    if (const Tensor* output = call.outputs[k]) {
      const int64_t size = SizeOf(output->dtype());
      outputs[k] = {output->data() + first_output * size, output->dtype(), size};
    }
  }
}

}  // namespace oneflow::kernels
