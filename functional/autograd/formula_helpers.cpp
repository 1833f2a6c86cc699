#include "functional/autograd/formula_helpers.h"

#include <cmath>

#include "functional/functional.h"
#include "functional/global/fingerprints.h"
#include "functional/global/redistribute.h"

namespace oneflow::functional {

std::vector<TensorSpec> SpecOf(TensorSpan tensors) {
  std::vector<TensorSpec> specs;
  for (const Tensor& tensor : tensors) specs.push_back(TensorSpec::Of(tensor));
  return specs;
}

Maybe<Tensor> ZerosOf(TensorSpec spec) {
  if (!spec.layout.has_value()) return Zeros(spec.shape, spec.dtype, spec.device);
  return Zeros(spec.shape, spec.dtype, std::nullopt, spec.layout->placement,
               spec.layout->sbp.is_split() ? spec.layout->sbp : Sbp::Broadcast());
}

Maybe<Tensor> Positions(const Shape& shape, const Tensor& model) {
  const Tensor positions = JUST(Reshape(
      JUST(ArangeFromZero(JUST(CountElements(shape)), DType::kInt64, model.device())), shape));
  return model.is_global() ? global::Replicated(positions, model.global().layout.placement,
                                                global::FingerprintOf("positions", shape))
                           : positions;
}

Maybe<Tensor> Widened(const Tensor& input) {
  return ToDType(input, PromoteTypes(input.dtype(), DType::kFloat32));
}

Maybe<Tensor> InDoubles(const Tensor& input) {
  return ToDType(input, PromoteTypes(input.dtype(), DType::kFloat64));
}

Maybe<Tensor> ComplexOfPairs(const Tensor& pairs) {
  if (!pairs.is_global() && pairs.is_contiguous() && pairs.numel() > 0 &&
      reinterpret_cast<intptr_t>(pairs.data()) % (2 * SizeOf(pairs.dtype())) == 0)
    return ViewAsComplex(pairs);
  return MakeComplex(JUST(Select(pairs, -1, 0)), JUST(Select(pairs, -1, 1)));
}

Maybe<bool> IsAllTrue(const Tensor& tensor) {
  return JUST(Item(JUST(ReduceAll(tensor)))).As<int64_t>() != 0;
}

Maybe<bool> HasFiniteSum(const Tensor& tensor) {
  const auto [real, imag] = JUST(Item(JUST(ReduceSum(tensor)))).As<Complex<double>>();
  return std::isfinite(real) && std::isfinite(imag);
}

Maybe<Operand> Conj(const Operand& value) {
  if (value.tensor() != nullptr) return JUST(Conj(*value.tensor()));
  if (value.number()->category() != DTypeCategory::kComplex) return value;
  const auto [real, imag] = value.number()->As<Complex<double>>();
  return Complex<double>{real, -imag};
}

Maybe<Tensor> Scaled(const Tensor& grad, const Scalar& factor) {
  return factor.IsTheInteger(1) ? grad : Mul(grad, JUST(Conj(factor)));
}

Maybe<Tensor> DivOrZero(const Tensor& numerator, const Tensor& divisor) {
  const Tensor is_zero = JUST(Equal(divisor, 0));
  return Where(is_zero, 0, JUST(Div(numerator, JUST(Where(is_zero, 1, divisor)))));
}

}  // namespace oneflow::functional
