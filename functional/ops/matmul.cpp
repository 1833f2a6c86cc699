#include "oneflow/user/kernels/matmul/matmul.h"

#include "functional/common/checks.h"
#include "functional/matmul.yaml.h"
#include "functional/view.yaml.h"

namespace oneflow::functional::impl {
namespace {

Int64List BatchOf(const Tensor& matrices) {
  return Int64List(matrices.shape()).first(matrices.ndim() - 2);
}

Maybe<Tensor> MultiplyWithRank(int ndim, const Tensor& input, const Tensor& other) {
  CHECK_OR_RETURN(input.ndim() == ndim && other.ndim() == ndim)
      << "both tensors must be " << ndim << "-D, but got shapes " << ToString(input.shape())
      << " and " << ToString(other.shape()) << About(input.ndim() != ndim ? input : other);
  return functional::MatMul(input, other);
}

}  // namespace

Maybe<Tensor> MatMul(const Tensor& input, const Tensor& other) {
  CHECK_OR_RETURN(input.ndim() > 0 && other.ndim() > 0)
      << "both tensors must be at least 1-D, but they are " << input.ndim() << "-D and "
      << other.ndim() << "-D" << About(input.ndim() == 0 ? input : other);
  JUST(CheckSameDevice(input, other, "the second tensor"));
  JUST(CheckSameDType(input, other, "the second tensor"));
  CHECK_OR_RETURN(input.dtype() != DType::kBool)
      << Error::NotImplementedError() << "matrix products are not defined for "
      << Given(input.dtype());
  Tensor a = input.ndim() == 1 ? JUST(functional::Unsqueeze(input, 0)) : input;
  const Tensor b = other.ndim() == 1 ? JUST(functional::Unsqueeze(other, 1)) : other;
  const int64_t inner = a.shape().back();
  CHECK_EQ_OR_RETURN(inner, b.shape()[b.ndim() - 2])
      << "shapes " << GivenShape(input.shape()) << " and " << GivenShape(other.shape())
      << " cannot be multiplied: the first has " << inner << " columns, and the second "
      << b.shape()[b.ndim() - 2] << " rows";

  Shape shape = JUST_MSG(BroadcastShapes(BatchOf(a), BatchOf(b)),
                         "the batches do not broadcast" << About(input) << About(other));
  Shape as_matrices = shape;
  as_matrices.insert(as_matrices.end(), {a.shape()[a.ndim() - 2], b.shape().back()});
  if (input.ndim() > 1) shape.push_back(a.shape()[a.ndim() - 2]);
  if (other.ndim() > 1) shape.push_back(b.shape().back());
  Tensor output = JUST(Tensor::Empty(std::move(shape), input.dtype(), input.device()));
  // A batch times one matrix is one tall product.
  if (a.ndim() > 2 && b.ndim() == 2 && a.numel() > 0) {
    const Shape tall = {a.numel() / inner, inner};
    if (const auto strides = ReshapedStrides(a.shape(), a.strides(), tall)) {
      a = JUST(a.View(tall, *strides));
      as_matrices = {tall[0], b.shape().back()};
    }
  }
  JUST(kernels::MatMul(a, b, JUST(output.View(as_matrices, ContiguousStrides(as_matrices)))));
  return output;
}

Maybe<Tensor> Mm(const Tensor& input, const Tensor& mat2) {
  return JUST(MultiplyWithRank(2, input, mat2));
}

Maybe<Tensor> Bmm(const Tensor& input, const Tensor& mat2) {
  CHECK_OR_RETURN(input.ndim() != 3 || mat2.ndim() != 3 || input.shape()[0] == mat2.shape()[0])
      << "the batches must be of one size, but got " << input.shape()[0] << " and "
      << mat2.shape()[0] << "; matmul() broadcasts" << About(input) << About(mat2);
  return JUST(MultiplyWithRank(3, input, mat2));
}

Maybe<Tensor> Dot(const Tensor& input, const Tensor& tensor) {
  return JUST(MultiplyWithRank(1, input, tensor));
}

}  // namespace oneflow::functional::impl
