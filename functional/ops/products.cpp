#include "functional/autograd/formula_helpers.h"
#include "functional/common/checks.h"
#include "functional/common/contraction.h"
#include "functional/functional.h"

namespace oneflow::functional::impl {
namespace {

Maybe<void> CheckFactors(const Tensor& input, const Tensor& left, const char* left_name,
                         const Tensor& right, const char* right_name) {
  for (const auto& [factor, name] : {std::pair(&left, left_name), std::pair(&right, right_name)}) {
    JUST(CheckSameDType(input, *factor, name));
    JUST(CheckSameDevice(input, *factor, name));
  }
  const bool is_batch = left.ndim() == 3;
  CHECK_OR_RETURN(left.shape().back() == right.shape()[is_batch] &&
                  (!is_batch || left.shape()[0] == right.shape()[0]))
      << Named(left_name) << " and " << Named(right_name)
      << " cannot be multiplied: their shapes are " << ToString(left.shape()) << " and "
      << ToString(right.shape());
  return Ok();
}

Maybe<Tensor> AddProduct(const Tensor& input, const Tensor& left, const Tensor& right,
                         const Scalar& beta, const Scalar& alpha, Destination destination) {
  JUST(CheckFactor(beta, input.dtype(), "beta"));
  JUST(CheckFactor(alpha, input.dtype(), "alpha"));
  const auto wide = [](const Tensor& tensor) -> Maybe<Tensor> {
    return IsFloat(tensor.dtype()) ? Widened(tensor) : tensor;
  };
  Tensor total = JUST(functional::MatMul(JUST(wide(left)), JUST(wide(right))));
  JUST_MSG(CheckBroadcastsTo(input.shape(), total.shape()), AboutParameter("input"));
  if (!alpha.IsTheInteger(1)) total = JUST(functional::MulInPlace(total, alpha));
  const auto [real, imag] = beta.As<Complex<double>>();
  const Tensor addend = real != 0 || imag != 0
                            ? input
                            : JUST(functional::MaskedFill(
                                  input, JUST(functional::NewOnes(input, {}, DType::kBool)), 0));
  total = JUST(total.is_global() ? functional::Add(total, addend, beta)
                                 : functional::AddInPlace(total, addend, beta));
  if (destination.target() == nullptr) return functional::ToDType(total, input.dtype());
  CHECK_OR_RETURN(input.shape() == total.shape())
      << Named("input") << " must have the product's shape, " << ToString(total.shape())
      << ", but got " << ToString(input.shape());
  return functional::CopyInPlace(input, total);
}

// Returns a view with `ndim` pairs of dimensions. The tensor's own are the first or second of each.
Maybe<Tensor> Interleaved(const Tensor& tensor, int ndim, bool is_second) {
  Shape shape(2 * static_cast<size_t>(ndim), 1);
  for (int d = 0; d < tensor.ndim(); ++d)
    shape[2 * (d + ndim - tensor.ndim()) + is_second] = tensor.shape()[d];
  return functional::Reshape(tensor, shape);
}

}  // namespace

Maybe<Tensor> Outer(const Tensor& input, const Tensor& vec2) {
  JUST(CheckRank(input, "input", 1, 1));
  JUST(CheckRank(vec2, "vec2", 1, 1));
  JUST(CheckSameDevice(input, vec2, "vec2"));
  return JUST(functional::Mul(JUST(functional::Unsqueeze(input, 1)), vec2));
}

Maybe<Tensor> Inner(const Tensor& input, const Tensor& other) {
  if (input.ndim() == 0 || other.ndim() == 0) return JUST(functional::Mul(input, other));
  CHECK_EQ_OR_RETURN(input.shape().back(), other.shape().back())
      << Named("input") << " and " << Named("other")
      << " must have the same last size, but their shapes are " << ToString(input.shape())
      << " and " << ToString(other.shape());
  if (other.ndim() == 1) return JUST(functional::MatMul(input, other));
  Shape shape(input.shape().begin(), input.shape().end() - 1);
  shape.insert(shape.end(), other.shape().begin(), other.shape().end() - 1);
  const Tensor columns = JUST(functional::TransposeMatrix(JUST(functional::Flatten(other, 0, -2))));
  return JUST(functional::Reshape(
      JUST_MSG(functional::MatMul(input, columns), AboutParameter("other")), shape));
}

Maybe<Tensor> Mv(const Tensor& input, const Tensor& vec) {
  JUST(CheckRank(input, "input", 2, 2));
  JUST(CheckRank(vec, "vec", 1, 1));
  return JUST(functional::MatMul(input, vec));
}

Maybe<Tensor> VDot(const Tensor& input, const Tensor& other) {
  JUST(CheckRank(input, "input", 1, 1));
  JUST(CheckRank(other, "other", 1, 1));
  return JUST(functional::MatMul(JUST(functional::Conj(input)), other));
}

Maybe<Tensor> AddMm(const Tensor& input, const Tensor& mat1, const Tensor& mat2, Scalar beta,
                    Scalar alpha, Destination destination) {
  JUST(CheckRank(mat1, "mat1", 2, 2));
  JUST(CheckRank(mat2, "mat2", 2, 2));
  JUST(CheckFactors(input, mat1, "mat1", mat2, "mat2"));
  return JUST(AddProduct(input, mat1, mat2, beta, alpha, destination));
}

Maybe<Tensor> AddMv(const Tensor& input, const Tensor& mat, const Tensor& vec, Scalar beta,
                    Scalar alpha, Destination destination) {
  JUST(CheckRank(mat, "mat", 2, 2));
  JUST(CheckRank(vec, "vec", 1, 1));
  JUST(CheckFactors(input, mat, "mat", vec, "vec"));
  return JUST(AddProduct(input, mat, vec, beta, alpha, destination));
}

Maybe<Tensor> BAddBmm(const Tensor& input, const Tensor& batch1, const Tensor& batch2, Scalar beta,
                      Scalar alpha, Destination destination) {
  JUST(CheckRank(batch1, "batch1", 3, 3));
  JUST(CheckRank(batch2, "batch2", 3, 3));
  JUST(CheckFactors(input, batch1, "batch1", batch2, "batch2"));
  return JUST(AddProduct(input, batch1, batch2, beta, alpha, destination));
}

Maybe<Tensor> Kron(const Tensor& input, const Tensor& other) {
  JUST(CheckRank(input, "input", 0, kMaxDims / 2));
  JUST(CheckRank(other, "other", 0, kMaxDims / 2));
  JUST(CheckSameDevice(input, other, "other"));
  const int ndim = std::max(input.ndim(), other.ndim());
  Tensor product = JUST(
      functional::Mul(JUST(Interleaved(input, ndim, false)), JUST(Interleaved(other, ndim, true))));
  for (int d = 0; d < ndim; ++d) product = JUST(functional::Flatten(product, d, d + 1));
  return product;
}

Maybe<Tensor> Einsum(std::string_view equation, TensorSpan operands) {
  return JUST(Contract(JUST(ParseEquation(equation, operands)), operands));
}

}  // namespace oneflow::functional::impl
