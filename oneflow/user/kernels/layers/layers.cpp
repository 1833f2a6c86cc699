#include "oneflow/user/kernels/layers/layers.h"

#include "oneflow/user/kernels/layers/channel_bodies.h"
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

Maybe<void> LayerNorm(const RowCall& call, double eps, bool centers) {
  if (call.inputs[0].numel() == 0) return Ok();
  return ForEachRowOfFloats<detail::LayerNormRow>(call, eps, centers, call.inputs.size() > 1);
}

Maybe<void> LayerNormBackward(const RowCall& call, double eps, bool centers) {
  if (std::ranges::count(Int64List(call.inputs[0].shape()).last(call.ndim), 0) > 0) return Ok();
  return ForEachRowOfFloats<detail::LayerNormBackwardRow>(call, eps, centers,
                                                          !call.column_sums.empty());
}

Maybe<void> CenteredSums(const RowCall& call, const Tensor& center,
                         absl::Span<const Tensor> row_sums) {
  const bool by_column = row_sums.empty();
  return ForEachRowOfFloats<detail::CenteredSumsRow>(
      call, center.data<const double>(), by_column ? nullptr : row_sums[0].data<double>(),
      by_column ? nullptr : row_sums[1].data<double>(), by_column, call.inputs.size() > 1);
}

Maybe<void> CenteredAffine(const RowCall& call, absl::Span<const Tensor> coefficients,
                           bool by_column) {
  if (call.inputs[0].numel() == 0) return Ok();
  const auto at = [&](size_t k) {
    return k < coefficients.size() ? coefficients[k].data<const double>() : nullptr;
  };
  return ForEachRowOfFloats<detail::CenteredAffineRow>(call, at(0), at(1), at(2), at(3), by_column);
}

Maybe<void> CenteredAffineOfShortRows(const Tensor& x, const std::optional<Tensor>& grad,
                                      absl::Span<const Tensor> coefficients, const Tensor& output) {
  const int64_t groups = x.shape()[1];
  const int64_t channels = x.shape()[2];
  const int64_t length = x.shape()[3];
  const auto write_group = [&](int64_t index) {
    std::array<const double*, 4> at{};
    std::array<int64_t, 4> steps{};
    for (size_t k = 0; k < coefficients.size(); ++k) {
      const Strides& strides = coefficients[k].strides();
      at[k] = coefficients[k].data<double>() + index / groups * strides[0] +
              index % groups * strides[1];
      steps[k] = strides[2];
    }
    const int64_t first = index * channels * length;
    const float* const from = x.data<float>() + first;
    const float* const grads = grad.has_value() ? grad->data<float>() + first : nullptr;
    float* const to = output.data<float>() + first;
    // With the few positions outermost, the inner loop is long.
    for (int64_t position = 0; position < length; ++position) {
      for (int64_t c = 0, i = position; c < channels; ++c, i += length) {
        const double mapped =
            (from[i] - at[0][c * steps[0]]) * at[1][c * steps[1]] + at[2][c * steps[2]];
        to[i] =
            static_cast<float>(grads == nullptr ? mapped : mapped + grads[i] * at[3][c * steps[3]]);
      }
    }
  };
  return cpu::InterruptibleFor(x.shape()[0] * groups, cpu::TotalWork(channels * length + 8, 32),
                               [&](int64_t begin, int64_t end) {
                                 for (; begin < end; ++begin) write_group(begin);
                               });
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

Maybe<void> TargetBackward(const RowCall& call, const Tensor& grads, double smoothing) {
  return ForEachRow(
      detail::TargetBackwardRow<float>{grads.data<double>(), smoothing, !call.column_sums.empty()},
      call);
}

}  // namespace oneflow::kernels
