#include <cmath>

#include "functional/common/checks.h"
#include "functional/common/exact_reductions.h"
#include "functional/common/reduction_builder.h"
#include "functional/matrix_norms.yaml.h"
#include "functional/statistics.yaml.h"

namespace oneflow::functional::impl {
namespace {

using kernels::Reduction;
using Pair = std::array<Tensor, 2>;

Maybe<Tensor> Mean(Reduction kind, const Tensor& input, OptionalInt32List dim, bool keepdim,
                   DType dtype) {
  JUST(CheckFloatOrComplex(dtype));
  const DimSet dims = JUST(WrapDims(dim, input.ndim()));
  if (JUST(kernels::SumsExactly(dtype))) return JUST(ExactMean(kind, input, dims, keepdim, dtype));
  return JUST(ReductionBuilder(input, dims, keepdim).ReadAs(dtype).Second(kind, dtype));
}

Maybe<DimSet> VarianceDims(const Tensor& input, OptionalInt32List dim, double correction) {
  JUST(CheckFloatOrComplex(input.dtype()));
  JUST(CheckNotNan(correction, "correction"));
  return JUST(WrapDims(dim, input.ndim()));
}

// With no elements, nothing is rounded in either mode.
Maybe<bool> NeedsExactSums(const Tensor& input) {
  return JUST(kernels::SumsExactly(input.dtype())) && input.numel() > 0;
}

// In this function and the next, `kind` is Reduction::kVariance or kDeviation.
Maybe<Tensor> Dispersion(Reduction kind, const Tensor& input, OptionalInt32List dim,
                         double correction, bool keepdim) {
  const DimSet dims = JUST(VarianceDims(input, dim, correction));
  if (JUST(NeedsExactSums(input)))
    return JUST(ReproducibleVariance(kind, input, dims, keepdim, correction));
  return JUST(ReductionBuilder(input, dims, keepdim)
                  .With(correction)
                  .First(kind, RealDType(input.dtype())));
}

Maybe<Pair> DispersionAndMean(Reduction kind, const Tensor& input, OptionalInt32List dim,
                              double correction, bool keepdim) {
  const DimSet dims = JUST(VarianceDims(input, dim, correction));
  if (JUST(NeedsExactSums(input))) {
    const Tensor dispersion = JUST(ReproducibleVariance(kind, input, dims, keepdim, correction));
    const Tensor mean = JUST(ExactMean(Reduction::kSum, input, dims, keepdim, input.dtype()));
    return Pair{dispersion, mean};
  }
  return JUST(ReductionBuilder(input, dims, keepdim)
                  .With(correction)
                  .Both(kind, RealDType(input.dtype()), input.dtype()));
}

}  // namespace

Maybe<Tensor> ReduceMean(const Tensor& input, OptionalInt32List dim, bool keepdim,
                         std::optional<DType> dtype) {
  return JUST(Mean(Reduction::kSum, input, dim, keepdim, dtype.value_or(input.dtype())));
}

Maybe<Tensor> ReduceNanMean(const Tensor& input, OptionalInt32List dim, bool keepdim,
                            std::optional<DType> dtype) {
  return JUST(Mean(Reduction::kNanSum, input, dim, keepdim, dtype.value_or(input.dtype())));
}

Maybe<Tensor> VarCorrected(const Tensor& input, OptionalInt32List dim,
                           std::optional<double> correction, bool keepdim) {
  return JUST(Dispersion(Reduction::kVariance, input, dim, correction.value_or(1), keepdim));
}

Maybe<Tensor> StdCorrected(const Tensor& input, OptionalInt32List dim,
                           std::optional<double> correction, bool keepdim) {
  return JUST(Dispersion(Reduction::kDeviation, input, dim, correction.value_or(1), keepdim));
}

Maybe<Pair> VarMeanCorrected(const Tensor& input, OptionalInt32List dim,
                             std::optional<double> correction, bool keepdim) {
  return JUST(DispersionAndMean(Reduction::kVariance, input, dim, correction.value_or(1), keepdim));
}

Maybe<Pair> StdMeanCorrected(const Tensor& input, OptionalInt32List dim,
                             std::optional<double> correction, bool keepdim) {
  return JUST(
      DispersionAndMean(Reduction::kDeviation, input, dim, correction.value_or(1), keepdim));
}

#define OF_DEFINE_UNBIASED_FORMS(Name, Result)                                                  \
  Maybe<Result> Name(const Tensor& input, OptionalInt32List dim, bool unbiased, bool keepdim) { \
    return functional::Name##Corrected(input, dim, unbiased ? 1 : 0, keepdim);                  \
  }                                                                                             \
  Maybe<Result> Name##OfAll(const Tensor& input, bool unbiased) {                               \
    return functional::Name(input, std::nullopt, unbiased);                                     \
  }
OF_DEFINE_UNBIASED_FORMS(Var, Tensor)
OF_DEFINE_UNBIASED_FORMS(Std, Tensor)
OF_DEFINE_UNBIASED_FORMS(VarMean, Pair)
OF_DEFINE_UNBIASED_FORMS(StdMean, Pair)
#undef OF_DEFINE_UNBIASED_FORMS

Maybe<Tensor> VectorNorm(const Tensor& x, double ord, OptionalInt32List dim, bool keepdim,
                         std::optional<DType> dtype) {
  JUST(CheckFloatOrComplex(x.dtype()));
  const DType read_as = dtype.value_or(x.dtype());
  CHECK_OR_RETURN(CategoryOf(read_as) == CategoryOf(x.dtype()) &&
                  PromoteTypes(x.dtype(), read_as) == read_as)
      << Named("dtype") << " must be " << x.dtype() << " or a wider type of its kind, but got "
      << read_as;
  CHECK_OR_RETURN(!std::isnan(ord))
      << Error::ValueError() << "the order must be a number, but got " << Given(ord);
  const DimSet dims = JUST(WrapDims(dim, x.ndim()));
  if (ord < 0 || std::isinf(ord)) JUST(CheckNotEmptyAlong(x.shape(), dims, ErrorKind::kRuntime));

  if ((ord == 1 || ord == 2) && JUST(NeedsExactSums(x)))
    return JUST(ReproducibleNorm(ord, x, dims, keepdim, read_as));
  ReductionBuilder builder(x, dims, keepdim);
  const DType result = RealDType(read_as);
  if (ord == 0) return JUST(builder.First(Reduction::kCountNonzero, result));
  const kernels::NormMethod method = kernels::ChooseNorm(ord, read_as, x.device());
  return JUST(builder.With(ord).ReadAs(method.read_as).First(method.reduction, result));
}

Maybe<Tensor> Norm(const Tensor& input, std::optional<double> p, OptionalInt32List dim,
                   bool keepdim, std::optional<DType> dtype) {
  return JUST(functional::VectorNorm(input, p.value_or(2), dim, keepdim, dtype));
}

Maybe<Tensor> NamedNorm(const Tensor& input, std::string_view p, OptionalInt32List dim,
                        bool keepdim, std::optional<DType> dtype) {
  if (p == "nuc") {
    if (!dim.has_value()) JUST(CheckRank(input, "input", 2, 2));
    return JUST_MSG(functional::NamedMatrixNorm(input, p, dim, keepdim, dtype),
                    AboutParameter("input"));
  }
  CHECK_EQ_OR_RETURN(p, "fro") << Named("p") << " must be a number, 'fro' or 'nuc', but got '" << p
                               << "'";
  return JUST(functional::VectorNorm(input, 2, dim, keepdim, dtype));
}

}  // namespace oneflow::functional::impl
