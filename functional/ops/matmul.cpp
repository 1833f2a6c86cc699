
#include "functional/common/matrix_product.h"
#include "functional/global/redistribute.h"
#include "functional/matmul.yaml.h"
#include "functional/view.yaml.h"

namespace oneflow::functional::impl {
namespace {

Maybe<Tensor> MultiplyWithRank(int ndim, const Tensor& input, const Tensor& other) {
  CHECK_OR_RETURN(input.ndim() == ndim && other.ndim() == ndim)
      << "both tensors must be " << ndim << "-D, but got shapes " << ToString(input.shape())
      << " and " << ToString(other.shape()) << About(input.ndim() != ndim ? input : other);
  return functional::MatMul(input, other);
}

}  // namespace

Maybe<Tensor> MatMul(const Tensor& input, const Tensor& other) {
  if (!input.is_global() || AccumulatorDType(input.dtype()) == input.dtype())
    return JUST(MatrixProduct(input, other, input.dtype()));
  return JUST(global::RoundedAfterSumming(JUST(MatrixProduct(input, other, DType::kFloat32)),
                                          input.dtype()));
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
