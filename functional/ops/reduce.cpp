#include "functional/common/checks.h"
#include "functional/common/exact_reductions.h"
#include "functional/common/reduction_builder.h"
#include "functional/convert.yaml.h"
#include "functional/reduce.yaml.h"
#include "functional/selection.yaml.h"
#include "functional/view.yaml.h"

namespace oneflow::functional::impl {
namespace {

using kernels::Reduction;

// For the reductions that pick one of the elements. `unnamed` is PyTorch's error for an empty input
// and no `dim`.
Maybe<ReductionBuilder> ExtremumBuilder(const Tensor& input, OptionalInt32List dim, bool keepdim,
                                        ErrorKind unnamed = ErrorKind::kRuntime) {
  const DimSet dims = JUST(WrapDims(dim, input.ndim()));
  JUST(CheckOrdered(input.dtype()));
  const bool is_named = dim.has_value() && !dim->empty();
  JUST(CheckNotEmptyAlong(input.shape(), dims, is_named ? ErrorKind::kIndex : unnamed));
  return ReductionBuilder(input, dims, keepdim);
}

Maybe<Tensor> AsTruth(const Tensor& bytes) { return functional::ViewAsDType(bytes, DType::kBool); }

DType TruthDType(DType input) { return input == DType::kUInt8 ? input : DType::kBool; }

// `kind` is Reduction::kSum or kNanSum.
Maybe<Tensor> SumAs(Reduction kind, const Tensor& input, DimSet dims, bool keepdim, DType total) {
  if (JUST(kernels::SumsExactly(total))) return JUST(ExactSum(kind, input, dims, keepdim, total));
  return JUST(ReductionBuilder(input, dims, keepdim)
                  .ReadAs(TermDType(input.dtype(), total))
                  .First(kind, total));
}

}  // namespace

Maybe<Tensor> ReduceSum(const Tensor& input, OptionalInt32List dim, bool keepdim,
                        std::optional<DType> dtype) {
  const DimSet dims = JUST(WrapDims(dim, input.ndim()));
  return JUST(SumAs(Reduction::kSum, input, dims, keepdim, TotalDType(input.dtype(), dtype)));
}

Maybe<Tensor> ReduceNanSum(const Tensor& input, OptionalInt32List dim, bool keepdim,
                           std::optional<DType> dtype) {
  const DimSet dims = JUST(WrapDims(dim, input.ndim()));
  const DType total = TotalDType(input.dtype(), dtype);
  // As an integer a NaN is 0, but as a bool it is true.
  CHECK_OR_RETURN(total != DType::kBool || IsIntegerOrBool(input.dtype()))
      << Error::NotImplementedError() << Named("dtype") << " must be a number type for an input of "
      << input.dtype() << ", but got bool";
  return JUST(SumAs(Reduction::kNanSum, input, dims, keepdim, total));
}

Maybe<Tensor> ReduceProd(const Tensor& input, OptionalInt32List dim, bool keepdim,
                         std::optional<DType> dtype) {
  const DimSet dims = JUST(WrapDims(dim, input.ndim()));
  const DType total = TotalDType(input.dtype(), dtype);
  if (total == DType::kBool)
    return JUST(functional::ToBool(JUST(functional::ReduceAll(input, dim, keepdim))));
  return JUST(ReductionBuilder(input, dims, keepdim)
                  .ReadAs(IsIntegerOrBool(total) ? DType::kInt64 : total)
                  .First(Reduction::kProduct, total));
}

Maybe<Tensor> ReduceMax(const Tensor& input, OptionalInt32List dim, bool keepdim) {
  const ReductionBuilder builder = JUST(ExtremumBuilder(input, dim, keepdim));
  return JUST(builder.First(Reduction::kMax, input.dtype()));
}

Maybe<Tensor> ReduceMin(const Tensor& input, OptionalInt32List dim, bool keepdim) {
  const ReductionBuilder builder = JUST(ExtremumBuilder(input, dim, keepdim));
  return JUST(builder.First(Reduction::kMin, input.dtype()));
}

Maybe<Tensor> ReduceNanMax(const Tensor& input, OptionalInt32List dim, bool keepdim) {
  const ReductionBuilder builder = JUST(ExtremumBuilder(input, dim, keepdim));
  const Reduction kind = IsFloat(input.dtype()) ? Reduction::kNanMax : Reduction::kMax;
  return JUST(builder.First(kind, input.dtype()));
}

Maybe<Tensor> ReduceNanMin(const Tensor& input, OptionalInt32List dim, bool keepdim) {
  const ReductionBuilder builder = JUST(ExtremumBuilder(input, dim, keepdim));
  const Reduction kind = IsFloat(input.dtype()) ? Reduction::kNanMin : Reduction::kMin;
  return JUST(builder.First(kind, input.dtype()));
}

Maybe<std::array<Tensor, 2>> ReduceMinAndMax(const Tensor& input, OptionalInt32List dim,
                                             bool keepdim) {
  const ReductionBuilder builder = JUST(ExtremumBuilder(input, dim, keepdim));
  return JUST(builder.Both(Reduction::kMinAndMax, input.dtype(), input.dtype()));
}

Maybe<Tensor> ArgMax(const Tensor& input, OptionalInt32List dim, bool keepdim) {
  const ReductionBuilder builder = JUST(ExtremumBuilder(input, dim, keepdim, ErrorKind::kIndex));
  return JUST(builder.Second(Reduction::kArgMax, DType::kInt64));
}

Maybe<Tensor> ArgMin(const Tensor& input, OptionalInt32List dim, bool keepdim) {
  const ReductionBuilder builder = JUST(ExtremumBuilder(input, dim, keepdim, ErrorKind::kIndex));
  return JUST(builder.Second(Reduction::kArgMin, DType::kInt64));
}

Maybe<std::array<Tensor, 2>> MaxAlong(const Tensor& input, OptionalInt32List dim, bool keepdim) {
  const ReductionBuilder builder = JUST(ExtremumBuilder(input, dim, keepdim));
  return JUST(builder.Both(Reduction::kArgMax, input.dtype(), DType::kInt64));
}

Maybe<std::array<Tensor, 2>> MinAlong(const Tensor& input, OptionalInt32List dim, bool keepdim) {
  const ReductionBuilder builder = JUST(ExtremumBuilder(input, dim, keepdim));
  return JUST(builder.Both(Reduction::kArgMin, input.dtype(), DType::kInt64));
}

Maybe<Tensor> MaxOfAll(const Tensor& input) { return JUST(functional::ReduceMax(input)); }

Maybe<Tensor> MinOfAll(const Tensor& input) { return JUST(functional::ReduceMin(input)); }

Maybe<Tensor> MaxOfTwo(const Tensor& input, const Tensor& other) {
  return JUST(functional::Maximum(input, other));
}

Maybe<Tensor> MinOfTwo(const Tensor& input, const Tensor& other) {
  return JUST(functional::Minimum(input, other));
}

Maybe<Tensor> ReduceAny(const Tensor& input, OptionalInt32List dim, bool keepdim) {
  const DimSet dims = JUST(WrapDims(dim, input.ndim()));
  if (SizeOf(input.dtype()) > 1)
    return JUST(
        ReductionBuilder(input, dims, keepdim).First(Reduction::kCountNonzero, DType::kBool));
  const Tensor truth = JUST(AsTruth(input));
  return JUST(
      ReductionBuilder(truth, dims, keepdim).First(Reduction::kMax, TruthDType(input.dtype())));
}

Maybe<Tensor> ReduceAll(const Tensor& input, OptionalInt32List dim, bool keepdim) {
  const DimSet dims = JUST(WrapDims(dim, input.ndim()));
  if (SizeOf(input.dtype()) > 1)
    return JUST(
        ReductionBuilder(input, dims, keepdim).Second(Reduction::kCountNonzero, DType::kBool));
  const Tensor truth = JUST(AsTruth(input));
  return JUST(
      ReductionBuilder(truth, dims, keepdim).First(Reduction::kMin, TruthDType(input.dtype())));
}

Maybe<Tensor> CountNonzero(const Tensor& input, OptionalInt32List dim, bool keepdim) {
  if (SizeOf(input.dtype()) == 1)
    return JUST(functional::ReduceSum(JUST(AsTruth(input)), dim, keepdim));
  const DimSet dims = JUST(WrapDims(dim, input.ndim()));
  return JUST(
      ReductionBuilder(input, dims, keepdim).First(Reduction::kCountNonzero, DType::kInt64));
}

}  // namespace oneflow::functional::impl
