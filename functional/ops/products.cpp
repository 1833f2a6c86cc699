#include "functional/autograd/formula_helpers.h"

#include <algorithm>
#include <array>
#include <numeric>
#include "functional/common/checks.h"
#include "functional/common/contraction.h"
#include "functional/common/elementwise.h"
#include "functional/functional.h"
#include "oneflow/user/kernels/elementwise/registry.h"

namespace oneflow::functional::impl {
namespace {

struct Factor {
  const Tensor& tensor;
  const char* name;
  int ndim;
};

Maybe<void> CheckFactors(const Tensor& input, const Factor& left, const Factor& right) {
  for (const Factor& factor : {left, right}) {
    JUST(CheckRank(factor.tensor, factor.name, factor.ndim, factor.ndim));
    JUST(CheckSameDType(input, factor.tensor, factor.name));
    JUST(CheckSameDevice(input, factor.tensor, factor.name));
  }
  const Shape& a = left.tensor.shape();
  const Shape& b = right.tensor.shape();
  const bool is_batch = left.ndim == 3;
  CHECK_OR_RETURN(left.ndim == 1 || (a.back() == b[is_batch] && (!is_batch || a[0] == b[0])))
      << Named(left.name) << " and " << Named(right.name)
      << " cannot be multiplied: their shapes are " << ToString(a) << " and " << ToString(b);
  return Ok();
}

Maybe<Tensor> WidenedIfFloat(const Tensor& tensor) {
  return IsFloat(tensor.dtype()) ? Widened(tensor) : tensor;
}

// Returns beta * input + alpha * multiply(left, right), rounded once.
Maybe<Tensor> AddProduct(const Tensor& input, const Factor& left, const Factor& right,
                         Maybe<Tensor> (*multiply)(const Tensor&, const Tensor&),
                         const Scalar& beta, const Scalar& alpha, Destination destination) {
  JUST(CheckFactors(input, left, right));
  JUST(CheckFactor(beta, input.dtype(), "beta"));
  JUST(CheckFactor(alpha, input.dtype(), "alpha"));
  const Tensor wide = JUST(WidenedIfFloat(left.tensor));
  Tensor total = JUST(multiply(wide, JUST(WidenedIfFloat(right.tensor))));
  JUST_MSG(CheckBroadcastsTo(input.shape(), total.shape()), AboutParameter("input"));
  if (!alpha.IsTheInteger(1))
    total = JUST(functional::MulInPlace(
        total, total.dtype() == DType::kBool ? Scalar(alpha.As<int64_t>() != 0) : alpha));
  const auto [real, imag] = beta.As<Complex<double>>();
  const Tensor addend = real != 0 || imag != 0
                            ? input
                            : JUST(functional::MaskedFill(
                                  input, JUST(functional::NewOnes(input, {}, DType::kBool)), 0));
  total = JUST(total.is_global() ? functional::Add(total, addend, beta)
                                 : functional::AddInPlace(total, addend, beta));
  return Delivered(JUST(functional::ToDType(total, input.dtype())), destination);
}

Maybe<Tensor> SumOfBatchProducts(const Tensor& left, const Tensor& right) {
  // One long product needs a copy of `left`. Where the separate products are smaller than that,
  // they are added up instead, unless each would be rounded to 16 bits.
  if (SizeOf(left.dtype()) >= 4 && right.shape()[2] < left.shape()[2] &&
      left.shape()[0] == right.shape()[0] && left.shape()[2] == right.shape()[1])
    return functional::ReduceSum(JUST(functional::MatMul(left, right)), {0}, /*keepdim=*/false,
                                 left.dtype());
  return functional::TensorDot(left, right, {0, 2}, {0, 1});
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
  return JUST(AddProduct(input, {mat1, "mat1", 2}, {mat2, "mat2", 2}, functional::MatMul, beta,
                         alpha, destination));
}

Maybe<Tensor> AddMv(const Tensor& input, const Tensor& mat, const Tensor& vec, Scalar beta,
                    Scalar alpha, Destination destination) {
  return JUST(AddProduct(input, {mat, "mat", 2}, {vec, "vec", 1}, functional::MatMul, beta, alpha,
                         destination));
}

Maybe<Tensor> BAddBmm(const Tensor& input, const Tensor& batch1, const Tensor& batch2, Scalar beta,
                      Scalar alpha, Destination destination) {
  return JUST(AddProduct(input, {batch1, "batch1", 3}, {batch2, "batch2", 3}, functional::MatMul,
                         beta, alpha, destination));
}

Maybe<Tensor> AddBmm(const Tensor& input, const Tensor& batch1, const Tensor& batch2, Scalar beta,
                     Scalar alpha, Destination destination) {
  return JUST(AddProduct(input, {batch1, "batch1", 3}, {batch2, "batch2", 3}, SumOfBatchProducts,
                         beta, alpha, destination));
}

Maybe<Tensor> AddR(const Tensor& input, const Tensor& vec1, const Tensor& vec2, Scalar beta,
                   Scalar alpha, Destination destination) {
  return JUST(AddProduct(input, {vec1, "vec1", 1}, {vec2, "vec2", 1}, functional::Outer, beta,
                         alpha, destination));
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

Maybe<Tensor> TensorDot(const Tensor& a, const Tensor& b, Int32List dims_a, Int32List dims_b) {
  JUST(CheckSameDType(a, b, "b"));
  JUST(CheckSameDevice(a, b, "b"));
  CHECK_EQ_OR_RETURN(dims_a.size(), dims_b.size())
      << Named("dims_a", "dims") << " must name as many dimensions of each tensor, but names "
      << dims_a.size() << " and " << dims_b.size();
  std::array<Tensor, 2> factors = {a, b};
  const std::array dims = {dims_a, dims_b};
  for (const int side : {0, 1}) {
    if (dims_a.empty()) break;
    JUST(CheckRank(factors[side], side == 0 ? "a" : "b", 1));
    JUST(WrapDims(dims[side], factors[side].ndim()));
  }
  int64_t inner = 1;
  for (size_t i = 0; i < dims_a.size(); ++i) {
    const int64_t size_a = a.shape()[JUST(WrapDim(dims_a[i], a.ndim()))];
    const int64_t size_b = b.shape()[JUST(WrapDim(dims_b[i], b.ndim()))];
    CHECK_OR_RETURN(size_a == size_b || size_a == 1 || size_b == 1)
        << "dimension " << dims_a[i] << " of " << Named("a") << " has size " << size_a
        << ", but dimension " << dims_b[i] << " of " << Named("b") << " has size " << size_b;
    inner *= size_a == size_b ? size_a : 1;
    if (size_a == size_b) continue;
    // A dimension that is paired with one of size 1 is only summed.
    const int side = size_a == 1 ? 1 : 0;
    factors[side] =
        JUST(functional::ReduceSum(factors[side], {dims[side][i]}, /*keepdim=*/true, a.dtype()));
  }
  Shape shape;
  PerDim<int32_t> leading(dims_a.size());
  std::iota(leading.begin(), leading.end(), 0);
  for (const int side : {0, 1}) {
    const Tensor moved = JUST(functional::MoveDim(factors[side], dims[side], leading));
    const Int64List kept = Int64List(moved.shape()).subspan(leading.size());
    shape.insert(shape.end(), kept.begin(), kept.end());
    const int64_t outer = JUST(CountElements(kept));
    factors[side] = JUST(functional::Reshape(moved, {inner, outer}));
  }
  const Tensor product =
      JUST(functional::MatMul(JUST(functional::ReverseDims(factors[0])), factors[1]));
  return JUST_MSG(functional::Reshape(product, shape), AboutParameter("a"));
}

Maybe<Tensor> VectorCross(const Tensor& input, const Tensor& other, int32_t dim) {
  JUST(CheckRank(input, "input", 1));
  JUST(CheckRank(other, "other", input.ndim(), input.ndim()));
  JUST(CheckSameDType(input, other, "other"));
  JUST(CheckSameDevice(input, other, "other"));
  const int d = JUST(WrapDim(dim, input.ndim()));
  CHECK_OR_RETURN(input.shape()[d] == 3 && other.shape()[d] == 3)
      << Named("input") << " and " << Named("other") << " must have size 3 along " << Named("dim")
      << ", but their shapes are " << ToString(input.shape()) << " and " << ToString(other.shape());
  CHECK_OR_RETURN(input.dtype() != DType::kBool)
      << Error::NotImplementedError() << Named("input") << " must hold numbers, but got bool";
  const Shape shape = JUST(BroadcastShapes(input.shape(), other.shape()));
  Tensor output = JUST(Tensor::Empty(shape, input.dtype(), input.device()));
  for (int k = 0; k < 3; ++k) {
    const auto part = [&](const Tensor& vectors, int after) {
      return functional::Select(vectors, d, (k + after) % 3);
    };
    const Tensor target = JUST(part(output, 0));
    const Operand a1 = JUST(part(input, 1));
    const Operand b2 = JUST(part(other, 2));
    const Operand a2 = JUST(part(input, 2));
    const Operand b1 = JUST(part(other, 1));
    JUST(Map(kernels::map::kDifferenceOfProducts, {input.dtype(), WidestLike(input.dtype())},
             {&a1, &b2, &a2, &b1}, Destination(target)));
  }
  return output;
}

Maybe<Tensor> Cross(const Tensor& input, const Tensor& other, std::optional<int32_t> dim) {
  const auto first = std::ranges::find(input.shape(), 3);
  CHECK_OR_RETURN(dim.has_value() || first != input.shape().end())
      << Named("input") << " must have a dimension of size 3, but has shape "
      << ToString(input.shape());
  return JUST(functional::VectorCross(input, other, dim.value_or(first - input.shape().begin())));
}

Maybe<Tensor> VecDot(const Tensor& x, const Tensor& y, int32_t dim) {
  JUST(CheckSameDType(x, y, "y"));
  const Tensor terms = JUST(functional::Mul(
      JUST(functional::Conj(
          SizeOf(x.dtype()) == 2 && IsFloat(x.dtype()) ? JUST(functional::ToFloat32(x)) : x)),
      y));
  return JUST(functional::ToDType(JUST(functional::ReduceSum(terms, {dim})), x.dtype()));
}

}  // namespace oneflow::functional::impl
