#include <algorithm>
#include <limits>

#include "functional/autograd/formula_helpers.h"
#include "functional/common/checks.h"
#include "functional/common/matrices.h"
#include "functional/functional.h"
#include "functional/ops/decompositions_grad.h"

namespace oneflow::functional::impl {
namespace {

namespace lapack = kernels::lapack;

Maybe<void> CheckSystem(const Tensor& a, const Tensor& b, bool left) {
  JUST(CheckSameDType(a, b, "B"));
  JUST(CheckSameDevice(a, b, "B"));
  JUST(CheckRank(b, "B", 2));
  CHECK_EQ_OR_RETURN(left ? RowCount(b) : ColumnCount(b), RowCount(a))
      << Named("B") << " must have " << RowCount(a) << (left ? " rows" : " columns") << ", like "
      << Named("A") << ", but has shape " << ToString(b.shape());
  return Ok();
}

// Like SolveMatrices, but the batches broadcast. One matrix `a` is decomposed only once.
Maybe<Tensor> SolveBroadcast(const Tensor& a, const Tensor& b, std::string_view form) {
  const int64_t n = RowCount(a);
  if (a.ndim() == 2 && b.ndim() > 2) {
    const Tensor columns = JUST(functional::MoveDim(b, {-2}, {0}));
    return functional::MoveDim(
        JUST(functional::Reshape(
            JUST(functional::SolveMatrices(a, JUST(functional::Flatten(columns, 1)), form))[0],
            columns.shape())),
        {0}, {-2});
  }
  const Shape batch = JUST_MSG(BroadcastShapes(BatchShapeOf(a), BatchShapeOf(b)),
                               Named("A") << " and " << Named("B") << " do not match");
  return JUST(functional::SolveMatrices(
      JUST(functional::Expand(a, WithMatrix(batch, n, n))),
      JUST(functional::Expand(b, WithMatrix(batch, n, ColumnCount(b)))), form))[0];
}

Maybe<Tensor> SolveTriangles(const Tensor& a, const Tensor& b, bool upper, bool is_unit) {
  // LAPACK only reads the matrix, and sees one in row-major order as its transpose.
  const Tensor turned = JUST(functional::TransposeMatrices(a));
  const auto solve = [&](const Tensor& work, const Tensor& x, bool transposes) -> lapack::Outcome {
    if (x.numel() == 0) return std::optional<int64_t>();
    return lapack::SolveTriangular(work, x, upper, is_unit, transposes);
  };
  if (a.device().is_cpu() && (a.is_contiguous() || turned.is_contiguous()) &&
      RowCount(a) <= lapack::kMaxOrder) {
    const Tensor x = JUST(RightSideForLapack(b));
    const bool has_failed =
        JUST(solve(a.is_contiguous() ? a : turned, x, a.is_contiguous())).has_value();
    // A NaN or an infinity in the triangle leaves one of those, or a 0, in the solution.
    const bool is_finite = (0 < x.numel() && x.numel() < a.numel() / 2 && JUST(HasFiniteSum(x)) &&
                            JUST(IsAllTrue(x))) ||
                           JUST(HasFiniteSum(a));
    if (!has_failed && is_finite) return FromLapack(x, a.device());
  }
  const Tensor work = JUST(ForLapack(upper ? JUST(functional::Triu(a, is_unit ? 1 : 0))
                                           : JUST(functional::Tril(a, is_unit ? -1 : 0)),
                                     "A"));
  const Tensor x = JUST(RightSideForLapack(b));
  JUST(CheckSolved(solve(work, x, /*transposes=*/false), a, "A", "is singular"));
  return FromLapack(x, a.device());
}

// Returns the singular vectors and values as {u, s, vh}. For a Hermitian matrix they come from its
// eigenvalues, and s may be negative.
Maybe<std::array<Tensor, 3>> SpectralFactors(const Tensor& a, bool hermitian) {
  if (!hermitian) return functional::Svd(a, /*full_matrices=*/false);
  const auto [values, vectors] = JUST(functional::Eigh(a));
  const Tensor adjoint = JUST(functional::AdjointMatrices(vectors));
  return std::array{vectors, values, adjoint};
}

// Returns which of `values` are above the tolerances.
Maybe<Tensor> IsSignificant(const Tensor& a, const Tensor& values,
                            const std::optional<Operand>& atol,
                            const std::optional<Operand>& rtol) {
  const auto for_each_matrix = [&](const Operand& tolerance, const char* name) -> Maybe<Tensor> {
    CHECK_OR_RETURN(!IsComplex(tolerance.dtype()))
        << Named(name) << " must be real, but is complex";
    if (tolerance.number() != nullptr)
      return functional::NewFull(values, {1}, *tolerance.number(), DType::kFloat64);
    JUST(CheckSameDevice(a, *tolerance.tensor(), name));
    JUST_MSG(CheckBroadcastsTo(tolerance.tensor()->shape(), BatchShapeOf(a)),
             Named(name) << " must have an element for each matrix");
    return functional::Unsqueeze(JUST(functional::ToFloat64(*tolerance.tensor())), -1);
  };
  const double precision = values.dtype() == DType::kFloat32
                               ? std::numeric_limits<float>::epsilon()
                               : std::numeric_limits<double>::epsilon();
  const Tensor absolute = JUST(for_each_matrix(atol.value_or(0), "atol"));
  const Tensor relative =
      rtol.has_value()
          ? JUST(for_each_matrix(*rtol, "rtol"))
          : JUST(functional::Mul(
                JUST(functional::ToFloat64(JUST(functional::LessEqual(absolute, 0)))),
                precision * static_cast<double>(std::max(RowCount(a), ColumnCount(a)))));
  const Tensor sizes = JUST(functional::Abs(values));
  if (sizes.numel() == 0) return functional::ToBool(sizes);
  const Tensor cutoff = JUST(functional::Maximum(
      absolute,
      JUST(functional::Mul(relative, JUST(functional::ReduceMax(sizes, {-1}, /*keepdim=*/true))))));
  return functional::Greater(sizes, JUST(functional::ClampMin(cutoff, 0)));
}

Maybe<Tensor> InverseOf(const Tensor& u, const Tensor& s, const Tensor& vh,
                        const Tensor& is_significant) {
  const Tensor inverses =
      JUST(functional::Where(is_significant, JUST(functional::Reciprocal(s)), 0));
  return Recomposed(JUST(functional::AdjointMatrices(vh)), inverses,
                    JUST(functional::AdjointMatrices(u)));
}

// Returns the sum of each column's squares.
Maybe<Tensor> SquaredLengths(const Tensor& columns) {
  return functional::Square(JUST(functional::VectorNorm(columns, 2, {-2})));
}

struct Fit {
  Tensor solution;
  Tensor residuals;
  Tensor is_significant;
  Tensor values;
};

// Returns the pseudoinverse of `factor`, which has the singular values of `a`, as the solution.
Maybe<Fit> Inverted(const Tensor& a, const Tensor& factor, std::optional<double> rcond) {
  const auto [u, values, vh] = JUST(functional::Svd(factor, /*full_matrices=*/false));
  const Tensor is_significant = JUST(IsSignificant(a, values, std::nullopt, rcond));
  const Tensor inverse = JUST(InverseOf(u, values, vh, is_significant));
  const Tensor none = JUST(functional::NewEmpty(values, {0}));
  return Fit{inverse, none, is_significant, values};
}

Maybe<Tensor> MissedBy(const Tensor& a, const Tensor& x, const Tensor& b) {
  return functional::Sub(b, JUST(functional::MatMul(a, x)));
}

// In both ways of fitting, one step of refinement makes up for the rounding of the factors.
Maybe<Fit> FitByInverse(const Tensor& a, const Tensor& b, std::optional<double> rcond) {
  Fit fit = JUST(Inverted(a, a, rcond));
  const Tensor x = JUST(functional::MatMul(fit.solution, b));
  fit.solution =
      JUST(functional::Add(x, JUST(functional::MatMul(fit.solution, JUST(MissedBy(a, x, b))))));
  if (RowCount(a) > ColumnCount(a))
    fit.residuals = JUST(SquaredLengths(JUST(MissedBy(a, fit.solution, b))));
  return fit;
}

// For a tall `a`. It returns nothing where the numbers are near the ends of their range.
Maybe<std::optional<Fit>> FitByQr(const Tensor& a, const Tensor& b, std::optional<double> rcond) {
  const int64_t n = ColumnCount(a);
  const Tensor work = JUST(ForLapack(a, "A"));
  const Tensor scales =
      JUST(Tensor::Empty(WithVector(BatchShapeOf(a), n), a.dtype(), Device::Cpu()));
  if (JUST(lapack::Triangularize(work, scales)).has_value()) return std::optional<Fit>();
  const auto top = [&](const Tensor& matrices) -> Maybe<Tensor> {
    return FromLapack(JUST(functional::Narrow(matrices, -1, 0, n)), a.device());
  };
  const auto rotated = [&](const Tensor& sides) -> Maybe<Tensor> {
    Tensor copy = JUST(RightSideForLapack(sides));
    JUST(CheckSolved(lapack::MultiplyByAdjointQ(work, scales, copy), a, "A",
                     "has lost its factors"));
    return copy;
  };
  Fit fit = JUST(Inverted(a, JUST(functional::Triu(JUST(top(work)))), rcond));
  const Tensor x = JUST(functional::MatMul(fit.solution, JUST(top(JUST(rotated(b))))));
  const Tensor misses = JUST(rotated(JUST(MissedBy(a, x, b))));
  if (!JUST(HasFiniteSum(misses))) return std::optional<Fit>();
  fit.solution =
      JUST(functional::Add(x, JUST(functional::MatMul(fit.solution, JUST(top(misses))))));
  const Tensor rest = JUST(functional::Narrow(misses, -1, n, RowCount(a) - n));
  fit.residuals = JUST(
      functional::To(JUST(SquaredLengths(JUST(functional::TransposeMatrices(rest)))), a.device()));
  return std::optional(fit);
}

}  // namespace

Maybe<std::array<Tensor, 3>> SolveMatrices(const Tensor& a, const Tensor& b,
                                           std::string_view form) {
  JUST(CheckSquareMatrices(a, "A"));
  JUST(CheckSystem(a, b, /*left=*/true));
  CHECK_OR_RETURN(BatchShapeOf(a) == BatchShapeOf(b))
      << Named("B") << " must have the batch dimensions of A";
  const bool upper = form == "upper" || form == "unit upper";
  const bool is_triangular = upper || form == "lower" || form == "unit lower";
  CHECK_OR_RETURN(is_triangular || form == "general")
      << Named("form") << " is unknown: '" << form << "'";
  if (is_triangular) {
    const Tensor x = JUST(SolveTriangles(a, b, upper, form.starts_with("unit")));
    const Tensor no_factors = JUST(functional::NewEmpty(a, {0}, DType::kUInt8));
    const Tensor no_swaps = JUST(functional::NewEmpty(a, {0}, DType::kInt32));
    return std::array{x, no_factors, no_swaps};
  }
  const Tensor work = JUST(ForLapack(a, "A"));
  const Tensor x = JUST(RightSideForLapack(b));
  const Tensor swaps = JUST(
      functional::Zeros(WithVector(BatchShapeOf(a), RowCount(a)), DType::kInt32, Device::Cpu()));
  if (x.numel() > 0) JUST(CheckSolved(lapack::Solve(work, x, &swaps), a, "A", "is singular"));
  const Tensor solution = JUST(FromLapack(x, a.device()));
  const Tensor factors = JUST(functional::To(
      JUST(work.View({work.numel() * SizeOf(work.dtype())}, {1}, DType::kUInt8)), a.device()));
  const Tensor moved_swaps = JUST(functional::To(swaps, a.device()));
  return std::array{solution, factors, moved_swaps};
}

Maybe<Tensor> Solve(const Tensor& a, const Tensor& b, bool left) {
  JUST(CheckSquareMatrices(a, "A"));
  if (b.ndim() == 1 || b.shape() == WithVector(BatchShapeOf(a), RowCount(a))) {
    CHECK_OR_RETURN(left) << Named("B") << " must hold matrices if " << Named("left")
                          << " is false, but has shape " << ToString(b.shape());
    const Tensor columns = JUST(functional::Unsqueeze(b, -1));
    JUST(CheckSystem(a, columns, left));
    return JUST(functional::Squeeze(JUST(SolveBroadcast(a, columns, "general")), {-1}));
  }
  JUST(CheckSystem(a, b, left));
  if (left) return JUST(SolveBroadcast(a, b, "general"));
  return JUST(functional::TransposeMatrices(JUST(SolveBroadcast(
      JUST(functional::TransposeMatrices(a)), JUST(functional::TransposeMatrices(b)), "general"))));
}

Maybe<Tensor> SolveTriangular(const Tensor& a, const Tensor& b, bool upper, bool left,
                              bool unitriangular) {
  JUST(CheckSquareMatrices(a, "A"));
  JUST(CheckSystem(a, b, left));
  const std::string form =
      absl::StrCat(unitriangular ? "unit " : "", upper == left ? "upper" : "lower");
  if (left) return JUST(SolveBroadcast(a, b, form));
  return JUST(functional::TransposeMatrices(JUST(SolveBroadcast(
      JUST(functional::TransposeMatrices(a)), JUST(functional::TransposeMatrices(b)), form))));
}

Maybe<Tensor> CholeskySolve(const Tensor& input, const Tensor& input2, bool upper) {
  JUST(CheckSquareMatrices(input2, "input2"));
  const Tensor adjoint = JUST(functional::AdjointMatrices(input2));
  const Tensor half =
      JUST_MSG(functional::SolveTriangular(upper ? adjoint : input2, input, /*upper=*/false),
               "solving with " << Named("input2") << " as A and " << Named("input") << " as B");
  return JUST(functional::SolveTriangular(upper ? input2 : adjoint, half, /*upper=*/true));
}

Maybe<Tensor> CholeskyInverse(const Tensor& input, bool upper) {
  JUST(CheckSquareMatrices(input, "input"));
  // LAPACK's own routine would ignore the imaginary parts on the diagonal.
  if (IsComplex(input.dtype()))
    return JUST(
        functional::CholeskySolve(JUST(IdentityLike(input, RowCount(input))), input, upper));
  const Tensor work = JUST(ForLapack(
      JUST(functional::Tril(upper ? JUST(functional::AdjointMatrices(input)) : input)), "input"));
  if (input.numel() > 0)
    JUST(CheckSolved(lapack::CholeskyInverse(work), input, "input", "is singular"));
  // In row-major order, `work` is the upper triangle.
  const Tensor below = JUST(functional::TransposeMatrices(JUST(functional::Triu(work, 1))));
  return JUST(functional::To(JUST(functional::AddInPlace(work, below)), input.device()));
}

Maybe<Tensor> Inv(const Tensor& a) {
  JUST(CheckSquareMatrices(a, "A"));
  const Tensor work = JUST(ForLapack(a, "A"));
  const Tensor x = JUST(IdentitiesForLapack(a, RowCount(a), RowCount(a)));
  if (a.numel() > 0) JUST(CheckSolved(lapack::Solve(work, x), a, "A", "is singular"));
  return JUST(FromLapack(x, a.device()));
}

Maybe<Tensor> Inverse(const Tensor& input) { return JUST(functional::Inv(input)); }

Maybe<Tensor> PInv(const Tensor& a, const std::optional<Operand>& atol,
                   const std::optional<Operand>& rtol, bool hermitian) {
  const auto [u, s, vh] = JUST(SpectralFactors(a, hermitian));
  return JUST(InverseOf(u, s, vh, JUST(IsSignificant(a, s, atol, rtol))));
}

Maybe<Tensor> PInvWithCutoff(const Tensor& a, const Operand& rcond, bool hermitian) {
  return JUST_MSG(functional::PInv(a, std::nullopt, rcond, hermitian), AboutParameter("rcond"));
}

Maybe<Tensor> PInverse(const Tensor& input, double rcond) {
  JUST(CheckMatrices(input, "input"));
  return JUST(functional::PInv(input, std::nullopt, rcond));
}

Maybe<Tensor> MatrixRank(const Tensor& a, const std::optional<Operand>& atol,
                         const std::optional<Operand>& rtol, bool hermitian) {
  const Tensor values =
      hermitian ? JUST(functional::HermitianEigenvalues(a)) : JUST(functional::SingularValues(a));
  return JUST(functional::CountNonzero(JUST(IsSignificant(a, values, atol, rtol)), {-1}));
}

Maybe<Tensor> MatrixRankWithCutoff(const Tensor& a, const Operand& tol, bool hermitian) {
  return JUST_MSG(functional::MatrixRank(a, tol, 0, hermitian), AboutParameter("tol"));
}

Maybe<std::array<Tensor, 4>> LeastSquares(const Tensor& a, const Tensor& b,
                                          std::optional<double> rcond) {
  JUST(CheckMatrices(a, "A"));
  JUST(CheckSystem(a, b, /*left=*/true));
  JUST_MSG(BroadcastShapes(BatchShapeOf(a), BatchShapeOf(b)),
           Named("A") << " and " << Named("B") << " do not match");
  std::optional<Fit> fit;
  if (RowCount(a) > ColumnCount(a) && a.numel() > 0 && b.numel() > 0 &&
      BatchShapeOf(a) == BatchShapeOf(b) && RowCount(b) * ColumnCount(b) <= lapack::kMaxElements)
    fit = JUST(FitByQr(a, b, rcond));
  if (!fit.has_value()) fit = JUST(FitByInverse(a, b, rcond));
  const Tensor rank = JUST(functional::CountNonzero(fit->is_significant, {-1}));
  return std::array{fit->solution, fit->residuals, rank, fit->values};
}

Maybe<std::array<Tensor, 4>> LstSq(const Tensor& a, const Tensor& b, std::optional<double> rcond,
                                   std::optional<std::string_view> driver) {
  JUST(CheckMatrices(a, "A"));
  const std::string_view name = driver.value_or("gelsy");
  const bool gives_everything = name == "gelsd" || name == "gelss";
  CHECK_OR_RETURN(gives_everything || name == "gelsy" || name == "gels")
      << Named("driver") << " must be 'gels', 'gelsy', 'gelsd' or 'gelss', but got '" << name
      << "'";
  const bool has_vectors = b.ndim() == a.ndim() - 1;
  const Tensor sides = has_vectors ? JUST(functional::Unsqueeze(b, -1)) : b;
  const auto [x, squares, rank, values] =
      JUST(functional::LeastSquares(a, sides, rcond.value_or(-1) >= 0 ? rcond : std::nullopt));
  const Tensor none = JUST(functional::NewEmpty(values, {0}));
  const bool has_residuals =
      name != "gelsy" && RowCount(a) > ColumnCount(a) &&
      JUST(functional::AllEqual(rank, JUST(functional::FullLike(rank, ColumnCount(a)))));
  const Tensor residuals = has_residuals ? squares : none;
  const Tensor solution = has_vectors ? JUST(functional::Squeeze(x, {-1})) : x;
  const Tensor ranks = name == "gels" ? JUST(functional::NewEmpty(rank, {0})) : rank;
  return std::array{solution, residuals, ranks, gives_everything ? values : none};
}

Maybe<Tensor> MatrixPower(const Tensor& a, int64_t n) {
  JUST(CheckSquare(a, "A"));
  if (n == 0) {
    // As a function of `a`, so that its gradient is 0.
    return JUST(functional::Add(
        JUST(functional::Where(JUST(functional::NewZeros(a, {}, DType::kBool)), a, false)),
        JUST(IdentityLike(a, RowCount(a)))));
  }
  Tensor square = n < 0 ? JUST(functional::Inv(a)) : JUST(functional::Clone(a));
  std::optional<Tensor> product;
  for (int64_t rest = n; rest != 0; rest /= 2) {
    if (rest != n) square = JUST(functional::MatMul(square, square));
    if (rest % 2 != 0)
      product = product.has_value() ? JUST(functional::MatMul(*product, square)) : square;
  }
  return *product;
}

Maybe<Tensor> MatrixPowerOf(const Tensor& input, int64_t n) {
  JUST(CheckSquare(input, "input"));
  return JUST_MSG(functional::MatrixPower(input, n), AboutParameter("input"));
}

}  // namespace oneflow::functional::impl
