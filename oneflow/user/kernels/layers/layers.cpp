#include "oneflow/user/kernels/layers/layers.h"

#include "oneflow/user/kernels/layers/row_bodies.h"

namespace oneflow::kernels {
namespace {

// Runs Body<double> if an input needs it, and otherwise Body<float>.
template <template <typename> typename Body, typename... Fields>
Maybe<void> ForEachRowOfFloats(const RowCall& call, Fields... fields) {
  const bool is_wide = std::ranges::any_of(
      call.inputs, [](const Tensor& input) { return input.dtype() == DType::kFloat64; });
  return is_wide ? ForEachRow(Body<double>{fields...}, call)
                 : ForEachRow(Body<float>{fields...}, call);
}

}  // namespace

Maybe<void> LayerNorm(const RowCall& call, double eps) {
  if (call.inputs[0].numel() == 0) return Ok();
  return ForEachRowOfFloats<detail::LayerNormRow>(call, eps, call.inputs.size() > 1);
}

Maybe<void> LayerNormBackward(const RowCall& call, double eps) {
  if (std::ranges::count(Int64List(call.inputs[0].shape()).last(call.ndim), 0) > 0) return Ok();
  return ForEachRowOfFloats<detail::LayerNormBackwardRow>(call, eps, !call.column_sums.empty());
}

Maybe<void> SoftmaxBackward(const RowCall& call) {
  return call.inputs[0].numel() == 0 ? Ok() : ForEachRowOfFloats<detail::SoftmaxBackwardRow>(call);
}

Maybe<void> CrossEntropy(const RowCall& call, const std::optional<Tensor>& labels, double smoothing,
                         const Tensor& losses) {
  return ForEachRowOfFloats<detail::CrossEntropyRow>(
      call, labels.has_value() ? labels->data<int64_t>() : nullptr, smoothing,
      losses.data<double>(), !call.outputs.empty());
}

}  // namespace oneflow::kernels
