#include <cmath>
#include <limits>

#include "functional/common/checks.h"
#include "functional/common/reduction_builder.h"
#include "functional/functional.h"
#include "oneflow/user/kernels/scan/scan.h"

namespace oneflow::functional::impl {
namespace {

using kernels::Reduction;

// The reducers that skip NaNs read 16-bit floats as float32.
ReductionBuilder NanSkippingBuilder(const Tensor& input, DimSet dims, bool keepdim) {
  return ReductionBuilder(input, dims, keepdim)
      .ReadAs(PromoteTypes(input.dtype(), DType::kFloat32));
}

Maybe<Tensor> NanPositions(Reduction kind, const Tensor& input, OptionalInt32List dim,
                           bool keepdim) {
  const DimSet dims = JUST(WrapDims(dim, input.ndim()));
  JUST(CheckNotEmptyAlong(input.shape(), dims, ErrorKind::kIndex));
  Tensor positions = JUST(NanSkippingBuilder(input, dims, keepdim).First(kind, DType::kInt64));
  if (positions.numel() > 0 &&
      JUST(functional::Item(JUST(functional::ReduceMin(positions)))).As<int64_t>() < 0) {
    const int64_t first = JUST(functional::Item(JUST(functional::ArgMin(positions)))).As<int64_t>();
    RETURN_ERROR()
        << Error::ValueError() << Named("input")
        << " has a slice in which every element is NaN, so there is no index for element "
        << IndexText(first, positions.shape()) << " of the result";
  }
  return positions;
}

// `kind` is Reduction::kNanVariance or kNanDeviation.
Maybe<Tensor> NanDispersion(Reduction kind, const Tensor& input, OptionalInt32List dim,
                            double correction, bool keepdim) {
  JUST(CheckFloatOrComplex(input.dtype()));
  JUST(CheckNotNan(correction, "correction"));
  const DimSet dims = JUST(WrapDims(dim, input.ndim()));
  if (IsFloat(input.dtype()))
    return JUST(
        NanSkippingBuilder(input, dims, keepdim).With(correction).First(kind, input.dtype()));
  const Tensor is_nan = JUST(functional::IsNan(input));
  const auto of_part = [&](const Tensor& part) -> Maybe<Tensor> {
    return NanDispersion(
        kind, JUST(functional::Where(is_nan, std::numeric_limits<double>::quiet_NaN(), part)), dim,
        correction, keepdim);
  };
  const Tensor real = JUST(of_part(JUST(functional::RealPart(input))));
  const Tensor imaginary = JUST(of_part(JUST(functional::ImaginaryPart(input))));
  return kind == Reduction::kNanVariance ? functional::Add(real, imaginary)
                                         : functional::Hypot(real, imaginary);
}

}  // namespace

Maybe<Tensor> NanArgMax(const Tensor& input, OptionalInt32List dim, bool keepdim) {
  if (!IsFloat(input.dtype())) return JUST(functional::ArgMax(input, dim, keepdim));
  return JUST(NanPositions(Reduction::kNanArgMax, input, dim, keepdim));
}

Maybe<Tensor> NanArgMin(const Tensor& input, OptionalInt32List dim, bool keepdim) {
  if (!IsFloat(input.dtype())) return JUST(functional::ArgMin(input, dim, keepdim));
  return JUST(NanPositions(Reduction::kNanArgMin, input, dim, keepdim));
}

Maybe<Tensor> NanVarCorrected(const Tensor& input, OptionalInt32List dim,
                              std::optional<double> correction, bool keepdim) {
  return JUST(NanDispersion(Reduction::kNanVariance, input, dim, correction.value_or(1), keepdim));
}

Maybe<Tensor> NanVar(const Tensor& input, OptionalInt32List dim, bool unbiased, bool keepdim) {
  return functional::NanVarCorrected(input, dim, unbiased ? 1 : 0, keepdim);
}

Maybe<Tensor> NanVarOfAll(const Tensor& input, bool unbiased) {
  return functional::NanVar(input, std::nullopt, unbiased);
}

Maybe<Tensor> NanStdCorrected(const Tensor& input, OptionalInt32List dim,
                              std::optional<double> correction, bool keepdim) {
  return JUST(NanDispersion(Reduction::kNanDeviation, input, dim, correction.value_or(1), keepdim));
}

Maybe<Tensor> NanStd(const Tensor& input, OptionalInt32List dim, bool unbiased, bool keepdim) {
  return functional::NanStdCorrected(input, dim, unbiased ? 1 : 0, keepdim);
}

Maybe<Tensor> NanStdOfAll(const Tensor& input, bool unbiased) {
  return functional::NanStd(input, std::nullopt, unbiased);
}

Maybe<Tensor> NanProd(const Tensor& input, OptionalInt32List dim, bool keepdim,
                      std::optional<DType> dtype) {
  if (IsIntegerOrBool(input.dtype()))
    return JUST(functional::ReduceProd(input, dim, keepdim, dtype));
  const DType total = dtype.value_or(input.dtype());
  if (!IsFloat(total) || PromoteTypes(input.dtype(), total) != total)
    return JUST(functional::ReduceProd(
        JUST(functional::Where(JUST(functional::IsNan(input)), 1, input)), dim, keepdim, dtype));
  const DimSet dims = JUST(WrapDims(dim, input.ndim()));
  return JUST(NanSkippingBuilder(input, dims, keepdim).First(Reduction::kNanProduct, total));
}

Maybe<Tensor> NanCumSum(const Tensor& input, int32_t dim, std::optional<DType> dtype) {
  const int d = JUST(WrapDim(dim, input.ndim()));
  if (IsIntegerOrBool(input.dtype())) return JUST(functional::CumSum(input, dim, dtype));
  Tensor terms = IsComplex(input.dtype())
                     ? JUST(functional::Where(JUST(functional::IsNan(input)), 0, input))
                     : JUST(functional::NanToNum(input, 0.0, HUGE_VAL, -HUGE_VAL));
  if (dtype.value_or(input.dtype()) != input.dtype() || !terms.is_contiguous())
    return JUST(functional::CumSum(terms, dim, dtype));
  JUST(kernels::Scan(kernels::ScanOp::kSum, terms, d, terms));
  return terms;
}

Maybe<Tensor> CountPresent(const Tensor& input, OptionalInt32List dim, bool keepdim) {
  if (!IsFloat(input.dtype()))
    return JUST(functional::CountNonzero(JUST(functional::Equal(input, input)), dim, keepdim));
  const DimSet dims = JUST(WrapDims(dim, input.ndim()));
  return JUST(
      NanSkippingBuilder(input, dims, keepdim).Second(Reduction::kNanVariance, DType::kInt64));
}

}  // namespace oneflow::functional::impl
