#include "functional/convert.yaml.h"
#include "functional/elementwise.yaml.h"
#include "functional/operands.h"
#include "oneflow/user/kernels/elementwise/binary.h"
#include "oneflow/user/kernels/generate/generate.h"

namespace oneflow::functional::impl {
namespace {

Maybe<Tensor> PickExtreme(kernels::BinaryOp op, const Tensor& input, const Tensor& other) {
  const DType dtype = ResultDType(input, other);
  JUST(CheckOrdered(dtype));
  const Device device = JUST(CommonDevice(input, other));
  Shape shape = JUST(BroadcastShapes(input.shape(), other.shape()));
  Tensor output = JUST(input.shape() == shape ? Tensor::EmptyLike(input, dtype, device)
                                              : Tensor::Empty(std::move(shape), dtype, device));
  const Tensor a = JUST(functional::To(input, device));
  const Tensor b = JUST(functional::To(other, device));
  JUST(kernels::Binary(op, a, b, output));
  return output;
}

}  // namespace

Maybe<Tensor> Maximum(const Tensor& input, const Tensor& other) {
  return JUST(PickExtreme(kernels::BinaryOp::kMaximum, input, other));
}

Maybe<Tensor> Minimum(const Tensor& input, const Tensor& other) {
  return JUST(PickExtreme(kernels::BinaryOp::kMinimum, input, other));
}

Maybe<Tensor> FillInPlace(const Tensor& input, Scalar value) {
  JUST(value.CheckFits(input.dtype()));
  JUST(kernels::Fill(value, input));
  return input;
}

Maybe<Tensor> ZeroInPlace(const Tensor& input) {
  JUST(kernels::Fill(0, input));
  return input;
}

}  // namespace oneflow::functional::impl
