#include "oneflow/user/kernels/reduce/reduce.h"

#include "functional/elementwise.yaml.h"
#include "functional/operands.h"
#include "functional/reduce.yaml.h"
#include "functional/reduction.h"

namespace oneflow::functional::impl {
namespace {

using kernels::Reduction;

Maybe<Tensor> Extremum(Reduction reduction, const Tensor& input, OptionalInt32List dim,
                       bool keepdim) {
  const DimSet dims = JUST(WrapDims(dim, input.ndim()));
  JUST(CheckOrdered(input.dtype()));
  JUST(CheckNotEmptyAlong(input.shape(), dim, dims));
  Tensor output = JUST(EmptyReduced(input, dims, keepdim, input.dtype()));
  JUST(kernels::Reduce({reduction, input, dims, {&output}}));
  return output;
}

Maybe<std::array<Tensor, 2>> ExtremumAndIndex(Reduction reduction, const Tensor& input,
                                              OptionalInt32List dim, bool keepdim) {
  const DimSet dims = JUST(WrapDims(dim, input.ndim()));
  JUST(CheckOrdered(input.dtype()));
  JUST(CheckNotEmptyAlong(input.shape(), dim, dims));
  const Tensor values = JUST(EmptyReduced(input, dims, keepdim, input.dtype()));
  const Tensor indices = JUST(EmptyReduced(input, dims, keepdim, DType::kInt64));
  JUST(kernels::Reduce({reduction, input, dims, {&values, &indices}}));
  return std::array{values, indices};
}

}  // namespace

Maybe<Tensor> ReduceSum(const Tensor& input, OptionalInt32List dim, bool keepdim,
                        std::optional<DType> dtype) {
  const DimSet dims = JUST(WrapDims(dim, input.ndim()));
  const DType result_dtype =
      dtype.value_or(IsIntegerOrBool(input.dtype()) ? DType::kInt64 : input.dtype());
  // Integers wrap alike whether they are converted before the sum or after.
  const bool converts_after =
      IsIntegerOrBool(input.dtype()) && CategoryOf(result_dtype) == DTypeCategory::kInteger;
  Tensor output = JUST(EmptyReduced(input, dims, keepdim, result_dtype));
  JUST(kernels::Reduce(
      {Reduction::kSum, input, dims, {&output}, converts_after ? input.dtype() : result_dtype}));
  return output;
}

Maybe<Tensor> ReduceMax(const Tensor& input, OptionalInt32List dim, bool keepdim) {
  return JUST(Extremum(Reduction::kMax, input, dim, keepdim));
}

Maybe<Tensor> ReduceMin(const Tensor& input, OptionalInt32List dim, bool keepdim) {
  return JUST(Extremum(Reduction::kMin, input, dim, keepdim));
}

Maybe<Tensor> MaxOfAll(const Tensor& input) { return JUST(functional::ReduceMax(input)); }

Maybe<Tensor> MinOfAll(const Tensor& input) { return JUST(functional::ReduceMin(input)); }

Maybe<std::array<Tensor, 2>> MaxAlong(const Tensor& input, OptionalInt32List dim, bool keepdim) {
  return JUST(ExtremumAndIndex(Reduction::kArgMax, input, dim, keepdim));
}

Maybe<std::array<Tensor, 2>> MinAlong(const Tensor& input, OptionalInt32List dim, bool keepdim) {
  return JUST(ExtremumAndIndex(Reduction::kArgMin, input, dim, keepdim));
}

Maybe<Tensor> MaxOfTwo(const Tensor& input, const Tensor& other) {
  return JUST(functional::Maximum(input, other));
}

Maybe<Tensor> MinOfTwo(const Tensor& input, const Tensor& other) {
  return JUST(functional::Minimum(input, other));
}

}  // namespace oneflow::functional::impl
