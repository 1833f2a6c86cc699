#include "functional/ops/differences_grad.h"

#include <algorithm>

#include "functional/autograd/formula_helpers.h"
#include "functional/autograd/history.h"
#include "functional/common/line_batches.h"
#include "functional/functional.h"
#include "oneflow/core/autograd/mode.h"
#include "oneflow/core/common/dims.h"
#include "oneflow/user/kernels/scan/trapezoids.h"

namespace oneflow::functional {
namespace {

// Returns half the gradient of each trapezoid's area, in 64 bits. `grad` has the dimension `dim`.
Maybe<Tensor> HalfAreaGrads(const Tensor& grad, int dim, bool is_running) {
  if (!is_running) return Mul(JUST(InDoubles(grad)), 0.5);
  const Tensor totals = JUST(CumSum(JUST(Flip(grad, {dim})), dim, WidestLike(grad.dtype())));
  return Mul(JUST(Flip(totals, {dim})), 0.5);
}

// Gives each point the number of the trapezoid before it, plus `sign` times that of the one after.
// `sides` is not empty along `dim`.
Maybe<Tensor> AtPoints(const Tensor& sides, int dim, int sign, DType dtype) {
  const int64_t count = sides.shape()[dim];
  const Tensor first = JUST(Mul(JUST(Narrow(sides, dim, 0, 1)), sign));
  const Tensor inner = JUST(
      Add(JUST(Narrow(sides, dim, 0, count - 1)), JUST(Narrow(sides, dim, 1, count - 1)), sign));
  TensorTuple parts = {first, inner};
  parts.push_back(JUST(Narrow(sides, dim, -1, 1)));
  for (Tensor& part : parts) part = JUST(ToDType(part, dtype));
  return Cat(parts, dim);
}

bool SuitsKernel(const Tensor& heights, int64_t length) {
  constexpr int64_t kMinLength = 16;       // Each line has a fixed cost.
  constexpr int64_t kMaxLength = 1 << 24;  // float32 counts exactly up to here.
  return heights.dtype() == DType::kFloat32 && heights.device().is_cpu() && !heights.is_global() &&
         heights.numel() > 0 && kMinLength <= length && length <= kMaxLength;
}

Maybe<OptionalTensors> GradsByKernel(const Tensor& grad, const Tensor& y, const Tensor& x,
                                     double scale, int d, bool is_running) {
  const auto moved = [](const Tensor& lines, int from, int to) -> Maybe<Tensor> {
    return lines.ndim() == 1 ? lines : MoveDim(lines, {from}, {to});
  };
  const Tensor heights = JUST(moved(y, d, -1));
  const Tensor points = JUST(moved(x, d, -1));
  const Tensor of_y = JUST(NewEmpty(y, heights.shape()));
  const Tensor of_x = JUST(NewEmpty(x, points.shape()));
  JUST(kernels::TrapezoidsBackward(JUST(Contiguous(is_running ? JUST(moved(grad, d, -1)) : grad)),
                                   heights, points, scale, is_running, of_y, of_x));
  OptionalTensors grads(2);
  grads[0] = JUST(moved(of_y, -1, d));
  grads[1] = JUST(moved(of_x, -1, d));
  return grads;
}

}  // namespace

Maybe<Tensor> AlignedPoints(const Tensor& x, int dim, int ndim) {
  Shape shape(ndim, 1);
  std::ranges::copy(x.shape(), x.ndim() == 1 ? shape.begin() + dim : shape.end() - x.ndim());
  return Reshape(x, shape);
}

Maybe<Tensor> SumsOfNeighbors(const Tensor& lines, int dim) {
  const int64_t count = std::max<int64_t>(lines.shape()[dim] - 1, 0);
  return Add(JUST(Narrow(lines, dim, 0, count)),
             JUST(Narrow(lines, dim, lines.shape()[dim] - count, count)));
}

bool HasTrapezoidKernel(const Tensor& y, const Tensor& x, int dim) {
  return SuitsKernel(y, y.shape()[dim]) && x.dtype() == DType::kFloat32 &&
         (x.ndim() == 1 || x.shape() == y.shape());
}

Maybe<std::optional<Tensor>> StepsForKernel(const Tensor& model, int64_t length, const Scalar& dx) {
  if (!SuitsKernel(model, length) || dx.category() == DTypeCategory::kComplex)
    return std::optional<Tensor>();
  return std::optional(JUST(ToDType(JUST(Positions({length}, model)), DType::kFloat32)));
}

Maybe<Tensor> TrapezoidGrad(const Tensor& grad, const Shape& shape, const Scalar& dx, int32_t dim,
                            bool is_running) {
  const int d = JUST(WrapDim(dim, static_cast<int>(shape.size())));
  if (shape[d] < 2) return NewZeros(grad, shape);
  if (!is_running) {
    const Tensor half = JUST(Scaled(JUST(HalfAreaGrads(JUST(Unsqueeze(grad, d)), d, false)), dx));
    Shape inner = shape;
    inner[d] -= 2;
    const Tensor end = JUST(ToDType(half, grad.dtype()));
    const Tensor middle = JUST(Expand(JUST(ToDType(JUST(Mul(half, 2)), grad.dtype())), inner));
    return Cat({end, middle, end}, d);
  }
  const std::optional<Tensor> steps = JUST(StepsForKernel(grad, shape[d], dx));
  if (steps.has_value() && !(autograd::ThreadMode().is_enabled && autograd::RequiresGrad(grad))) {
    // This gradient does not depend on the heights.
    const Tensor zeros = JUST(Expand(JUST(NewZeros(grad, {})), shape));
    return *JUST(GradsByKernel(grad, zeros, *steps, dx.As<double>(), d, is_running))[0];
  }
  return InBatchesOfLines(grad, d, [&](const Tensor& lines) -> Maybe<Tensor> {
    return AtPoints(JUST(Scaled(JUST(HalfAreaGrads(lines, d, true)), dx)), d, 1, grad.dtype());
  });
}

Maybe<OptionalTensors> TrapezoidGrads(const Tensor& grad, const Tensor& y, const Tensor& x,
                                      int32_t dim, bool is_running, std::array<bool, 2> needs) {
  const int d = JUST(WrapDim(dim, y.ndim()));
  OptionalTensors grads(2);
  if (y.shape()[d] < 2) {
    grads[0] = JUST(ZerosLike(y));
    grads[1] = JUST(ZerosLike(x));
    return grads;
  }
  const Tensor points = JUST(AlignedPoints(x, d, y.ndim()));
  const Tensor kept = is_running ? grad : JUST(Unsqueeze(grad, d));
  // A gradient that is still to be summed keeps its 64 bits.
  const DType dtype = points.shape() == y.shape() ? grad.dtype() : WidestLike(grad.dtype());
  const TensorTuple found =
      JUST(InBatches({kept, y, points}, d, [&](TensorSpan lines) -> Maybe<TensorTuple> {
        const Tensor halves = JUST(HalfAreaGrads(lines[0], d, is_running));
        TensorTuple parts;
        for (const int k : {0, 1}) {
          if (!needs[k]) continue;
          const Tensor other = JUST(InDoubles(lines[2 - k]));
          const Tensor factors = JUST(k == 0 ? Diff(other, 1, d) : SumsOfNeighbors(other, d));
          parts.push_back(
              JUST(AtPoints(JUST(Mul(halves, JUST(Conj(factors)))), d, k == 0 ? 1 : -1, dtype)));
        }
        return parts;
      }));
  if (needs[0]) grads[0] = found.front();
  if (needs[1]) grads[1] = JUST(Reshape(JUST(SumToSize(found.back(), points.shape())), x.shape()));
  return grads;
}

Maybe<OptionalTensors> FusedTrapezoidGrads(const Tensor& grad, const Tensor& y, const Tensor& x,
                                           int32_t dim, bool is_running,
                                           std::array<bool, 2> needs) {
  const int d = JUST(WrapDim(dim, y.ndim()));
  if (!HasTrapezoidKernel(y, x, d)) return TrapezoidGrads(grad, y, x, dim, is_running, needs);
  return GradsByKernel(grad, y, x, 1, d, is_running);
}

}  // namespace oneflow::functional
