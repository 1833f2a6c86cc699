#include <algorithm>

#include "functional/autograd/formula_helpers.h"
#include "functional/common/checks.h"
#include "functional/common/elementwise.h"
#include "functional/common/matrices.h"
#include "functional/common/type_promotion.h"
#include "functional/functional.h"
#include "functional/ops/distances_grad.h"
#include "oneflow/core/common/dims.h"

namespace oneflow::functional::impl {
namespace {

// As in PyTorch, a matrix product is used for more rows than this.
constexpr int64_t kMaxRowsWithoutProduct = 25;
// The product gives |a|^2 + |b|^2 - 2 a.b. If that is a smaller share of its first two terms, too
// many digits have cancelled.
constexpr double kMinShareLeft = 1.0 / 16;
// It gives about this many distances at a time.
constexpr int64_t kDistancesAtOnce = 1 << 19;

// In these functions `a`, `b` and `output` are batches of matrices, and none is empty.
Maybe<void> WriteDirectDistances(const Tensor& a, const Tensor& b, double p, const Tensor& output) {
  const int64_t batch = std::max<int64_t>(1, kDifferencesAtOnce / b.numel());
  for (int64_t start = 0; start < a.shape()[1]; start += batch) {
    const int64_t size = std::min(batch, a.shape()[1] - start);
    const Tensor gaps = JUST(
        functional::Sub(JUST(functional::Unsqueeze(JUST(functional::Narrow(a, 1, start, size)), 2)),
                        JUST(functional::Unsqueeze(b, 1))));
    JUST(functional::CopyInPlace(JUST(functional::Narrow(output, 1, start, size)),
                                 JUST(functional::VectorNorm(gaps, p, {-1}))));
  }
  return Ok();
}

// Each row of `pairs` holds the coordinates of an element of `output`.
Maybe<void> WriteDistancesOfPairs(const Tensor& a, const Tensor& b, const Tensor& pairs,
                                  const Tensor& output) {
  const int64_t batch = std::max<int64_t>(1, kDifferencesAtOnce / a.shape()[2]);
  for (int64_t start = 0; start < pairs.shape()[0]; start += batch) {
    const TensorTuple at = JUST(functional::Unbind(
        JUST(functional::Narrow(pairs, 0, start, std::min(batch, pairs.shape()[0] - start))), 1));
    const auto rows_of = [&](const Tensor& matrices, const Tensor& rows) -> Maybe<Tensor> {
      return functional::IndexSelect(JUST(functional::Flatten(matrices, 0, 1)), 0,
                                     JUST(functional::Add(rows, at[0], matrices.shape()[1])));
    };
    const Tensor gaps = JUST(functional::Sub(JUST(rows_of(a, at[1])), JUST(rows_of(b, at[2]))));
    JUST(functional::IndexPutInPlace(output, at, JUST(functional::VectorNorm(gaps, 2, {-1}))));
  }
  return Ok();
}

Maybe<void> WriteEuclideanDistances(const Tensor& a, const Tensor& b, const Tensor& output) {
  const Tensor center = JUST(functional::NanToNum(
      JUST(functional::ReduceNanMean(b, {1}, /*keepdim=*/true)), 0.0, 0.0, 0.0));
  const Tensor columns = JUST(functional::TransposeMatrices(JUST(functional::Sub(b, center))));
  const Tensor column_squares =
      JUST(functional::Square(JUST(functional::VectorNorm(columns, 2, {1}, /*keepdim=*/true))));
  const int64_t batch = std::max<int64_t>(1, kDistancesAtOnce / (output.numel() / a.shape()[1]));
  for (int64_t start = 0; start < a.shape()[1]; start += batch) {
    const int64_t size = std::min(batch, a.shape()[1] - start);
    const Tensor own = JUST(functional::Contiguous(JUST(functional::Narrow(a, 1, start, size))));
    const Tensor rows = JUST(functional::Sub(own, center));
    const Tensor both = JUST(functional::Add(
        JUST(functional::Square(JUST(functional::VectorNorm(rows, 2, {2}, /*keepdim=*/true)))),
        column_squares));
    const Tensor squares = JUST(functional::Sub(both, JUST(functional::MatMul(rows, columns)), 2));
    // The smallest term keeps out the squares that have underflowed.
    JUST(functional::ClampMinInPlace(JUST(functional::MulInPlace(both, kMinShareLeft)),
                                     a.dtype() == DType::kFloat32 ? 1e-30 : 1e-290));
    const Tensor pairs =
        JUST(functional::Nonzero(JUST(functional::LogicalNot(JUST(functional::LogicalAnd(
            JUST(functional::Greater(squares, both)), JUST(functional::IsFinite(squares))))))));
    JUST(WriteDistancesOfPairs(own, b, pairs, JUST(functional::SqrtInPlace(squares))));
    JUST(functional::CopyInPlace(JUST(functional::Narrow(output, 1, start, size)), squares));
  }
  return Ok();
}

}  // namespace

Maybe<Tensor> Dist(const Tensor& input, const Tensor& other, double p) {
  const Operand a = input;
  const Operand b = other;
  const DType dtype = ResultDType({&a, &b});
  JUST(CheckFloatOrComplex(dtype));
  const Tensor gaps =
      JUST(functional::Sub(JUST(Widened(JUST(functional::ToDType(input, dtype)))), other));
  return JUST(functional::ToDType(JUST(functional::VectorNorm(gaps, p)), RealDType(dtype)));
}

Maybe<Tensor> Renorm(const Tensor& input, double p, int32_t dim, double maxnorm,
                     Destination destination) {
  JUST(CheckRank(input, "input", 2));
  JUST(CheckFloatOrComplex(input.dtype()));
  CHECK_GT_OR_RETURN(p, 0) << Named("p") << " must be positive, but got " << p;
  CHECK_GE_OR_RETURN(maxnorm, 0) << Named("maxnorm") << " must not be negative, but got "
                                 << maxnorm;
  const int d = JUST(WrapDim(dim, input.ndim()));
  if (input.numel() == 0) return JUST(Unchanged(input, destination));
  const Operand scale = JUST(Shrinking::Of(input, p, d, maxnorm)).scale;
  if (input.is_global())
    return JUST(
        Delivered(JUST(functional::ToDType(JUST(functional::Mul(input, scale)), input.dtype())),
                  destination));
  const Operand values = input;
  return JUST(Map(kernels::map::kMul, {input.dtype(), WidestLike(input.dtype())}, {&values, &scale},
                  destination));
}

Maybe<Tensor> CDist(const Tensor& x1, const Tensor& x2, double p, std::string_view compute_mode) {
  JUST(CheckRank(x1, "x1", 2));
  JUST(CheckRank(x2, "x2", 2));
  JUST(CheckFloat(x1.dtype()));
  JUST(CheckSameDType(x1, x2, "x2"));
  JUST(CheckSameDevice(x1, x2, "x2"));
  CHECK_GE_OR_RETURN(p, 0) << Named("p") << " must not be negative, but got " << p;
  const bool always = compute_mode == "use_mm_for_euclid_dist";
  const bool never = compute_mode == "donot_use_mm_for_euclid_dist";
  CHECK_OR_RETURN(always || never || compute_mode == "use_mm_for_euclid_dist_if_necessary")
      << Error::ValueError() << Named("compute_mode")
      << " must be 'use_mm_for_euclid_dist_if_necessary', 'use_mm_for_euclid_dist' or "
         "'donot_use_mm_for_euclid_dist', but got '"
      << compute_mode << "'";
  const int64_t width = x1.shape().back();
  CHECK_EQ_OR_RETURN(x2.shape().back(), width)
      << Named("x1") << " and " << Named("x2") << " must have rows of one length, but got shapes "
      << ToString(x1.shape()) << " and " << ToString(x2.shape());
  const Shape batch = JUST_MSG(BroadcastShapes(BatchShapeOf(x1), BatchShapeOf(x2)),
                               Named("x1") << " and " << Named("x2") << " do not match");
  Tensor output = JUST(functional::NewZeros(x1, WithMatrix(batch, RowCount(x1), RowCount(x2))));
  if (output.numel() == 0 || width == 0) return output;
  const auto stacked = [&](const Tensor& x) -> Maybe<Tensor> {
    return functional::Contiguous(JUST(functional::Reshape(
        JUST(functional::Expand(JUST(Widened(x)), WithMatrix(batch, RowCount(x), width))),
        {-1, RowCount(x), width})));
  };
  const Tensor a = JUST(stacked(x1));
  const Tensor b = JUST(stacked(x2));
  const Tensor distances = JUST(functional::View(output, {-1, RowCount(x1), RowCount(x2)}));
  const bool has_many = std::max(RowCount(x1), RowCount(x2)) > kMaxRowsWithoutProduct;
  JUST(p == 2 && !never && (always || has_many) ? WriteEuclideanDistances(a, b, distances)
                                                : WriteDirectDistances(a, b, p, distances));
  return output;
}

}  // namespace oneflow::functional::impl
