#include "functional/common/channel_passes.h"

#include "functional/autograd/formula_helpers.h"
#include "functional/functional.h"
#include "functional/global/rules.h"
#include "oneflow/user/kernels/layers/layers.h"

namespace oneflow::functional {
namespace {

// With fewer positions, a channel is too short to be a kernel's row. If the samples share their
// coefficients, a whole sample is then a row, and each column has its own.
constexpr int64_t kMinRowPositions = 100;
constexpr int64_t kMinGpuRowPositions = 8;
// If they do not, the CPU has a plain loop for channels of up to this many positions.
constexpr int64_t kMaxLoopedPositions = 8;

using ChannelKernel =
    absl::FunctionRef<Maybe<TensorTuple>(kernels::RowCall call, TensorSpan coefficients)>;

bool HasShortRows(const Tensor& x) {
  return x.shape()[3] < (x.device().is_cpu() ? kMinRowPositions : kMinGpuRowPositions);
}

// Runs `kernel` on this rank's pieces, with each coefficient spelled out for every row or column.
Maybe<TensorTuple> RunOverChannels(const char* name, const Tensor& x,
                                   const std::optional<Tensor>& grad, TensorSpan coefficients,
                                   bool by_column, ChannelKernel kernel) {
  TensorTuple tensors = {x};
  if (grad.has_value()) tensors.push_back(*grad);
  const size_t inputs = tensors.size();
  const Shape& shape = x.shape();
  for (const Tensor& coefficient : coefficients) {
    tensors.push_back(
        JUST(by_column ? Expand(JUST(Squeeze(coefficient, {0})), Int64List(shape).subspan(1))
                       : Expand(coefficient, {shape[0], shape[1], shape[2], 1})));
  }
  const int ndim = by_column ? 3 : 1;
  return global::RunWithRule(
      name, global::FingerprintOf("", by_column), std::move(tensors),
      [ndim](global::Plan& plan) { global::rules::Rowwise(plan, ndim); },
      [&](const TensorTuple& pieces) -> Maybe<TensorTuple> {
        kernels::RowCall call{.inputs = {}, .ndim = ndim};
        TensorTuple dense;
        for (size_t k = 0; k < inputs; ++k) call.inputs.push_back(pieces[k]);
        for (size_t k = inputs; k < pieces.size(); ++k)
          dense.push_back(JUST(Contiguous(pieces[k])));
        return kernel(std::move(call), dense);
      });
}

}  // namespace

Maybe<std::array<Tensor, 2>> CenteredSums(const Tensor& x, const std::optional<Tensor>& grad,
                                          const Tensor& center, bool pools_batch, bool is_fused) {
  TensorTuple terms;
  if (is_fused) {
    const bool by_column = pools_batch && HasShortRows(x);
    terms = JUST(RunOverChannels(
        "centered_sums", x, grad, {&center, 1}, by_column,
        [by_column](kernels::RowCall call, TensorSpan centers) -> Maybe<TensorTuple> {
          TensorTuple sums;
          while (sums.size() < 2) sums.push_back(JUST(NewEmpty(centers[0], centers[0].shape())));
          if (by_column) call.column_sums = sums;
          if (centers[0].numel() > 0)
            JUST(kernels::CenteredSums(call, centers[0], by_column ? TensorSpan() : sums));
          return sums;
        }));
  } else {
    const Tensor distances = JUST(Sub(JUST(InDoubles(x)), center));
    terms.push_back(grad.has_value() ? JUST(InDoubles(*grad)) : distances);
    terms.push_back(JUST(Mul(terms[0], distances)));
  }
  for (Tensor& term : terms) {
    if (term.ndim() == 3) term = JUST(Unsqueeze(term, 0));
    if (pools_batch || !is_fused)
      term = JUST(pools_batch ? ReduceSum(term, {0, 3}, /*keepdim=*/true)
                              : ReduceSum(term, {3}, /*keepdim=*/true));
  }
  return std::array{terms[0], terms[1]};
}

Maybe<Tensor> CenteredAffine(const Tensor& x, const std::optional<Tensor>& grad,
                             TensorSpan coefficients, bool is_fused) {
  if (!is_fused) {
    const Tensor scaled =
        JUST(Mul(JUST(Sub(JUST(InDoubles(x)), coefficients[0])), coefficients[1]));
    const Tensor shifted = JUST(Add(scaled, coefficients[2]));
    return grad.has_value() ? JUST(Add(shifted, JUST(Mul(*grad, coefficients[3])))) : shifted;
  }
  const bool by_column =
      HasShortRows(x) &&
      std::ranges::all_of(coefficients, [](const Tensor& each) { return each.shape()[0] == 1; });
  if (!by_column && x.shape()[3] <= kMaxLoopedPositions && x.device().is_cpu() && !x.is_global() &&
      x.dtype() == DType::kFloat32 && grad.value_or(x).dtype() == DType::kFloat32) {
    TensorTuple expanded;
    for (const Tensor& each : coefficients)
      expanded.push_back(JUST(Expand(each, {x.shape()[0], x.shape()[1], x.shape()[2], 1})));
    std::optional<Tensor> dense_grad;
    if (grad.has_value()) dense_grad = JUST(Contiguous(*grad));
    Tensor output = JUST(NewEmpty(x, x.shape()));
    JUST(kernels::CenteredAffineOfShortRows(JUST(Contiguous(x)), dense_grad, expanded, output));
    return output;
  }
  return JUST(RunOverChannels(
      "centered_affine", x, grad, coefficients, by_column,
      [by_column](kernels::RowCall call, TensorSpan dense) -> Maybe<TensorTuple> {
        call.outputs.push_back(JUST(NewEmpty(call.inputs[0], call.inputs[0].shape())));
        JUST(kernels::CenteredAffine(call, dense, by_column));
        return call.outputs;
      }))[0];
}

double StatisticSize(const Tensor& x, bool pools_batch) {
  return static_cast<double>(
      std::max<int64_t>((pools_batch ? x.shape()[0] : 1) * x.shape()[2] * x.shape()[3], 1));
}

}  // namespace oneflow::functional
