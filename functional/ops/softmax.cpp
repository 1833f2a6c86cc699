#include "oneflow/user/kernels/softmax/softmax.h"
#include "functional/common/checks.h"
#include "functional/common/reduction_builder.h"
#include "functional/convert.yaml.h"
#include "functional/softmax.yaml.h"

namespace oneflow::functional::impl {
namespace {

using kernels::Reduction;

Maybe<Tensor> Shares(bool takes_log, const Tensor& original, Int32List dim, DType dtype) {
  const DimSet dims = JUST(WrapDims(dim, original.ndim()));
  JUST(CheckFloat(dtype));
  const Tensor input = JUST(functional::ToDType(original, dtype));
  Tensor output = JUST(Tensor::Empty(input.shape(), dtype, input.device()));
  JUST(kernels::Softmax(takes_log, input, dims, output));
  return output;
}

}  // namespace

Maybe<Tensor> LogSumExp(const Tensor& input, OptionalInt32List dim, bool keepdim) {
  const DimSet dims = JUST(WrapDims(dim, input.ndim()));
  const DType dtype = IsIntegerOrBool(input.dtype()) ? DefaultFloat() : input.dtype();
  const DType read_as = IsComplex(dtype) ? DType::kComplex128 : dtype;
  return JUST(
      ReductionBuilder(input, dims, keepdim).ReadAs(read_as).First(Reduction::kLogSumExp, dtype));
}

Maybe<Tensor> Softmax(const Tensor& input, Int32List dim, std::optional<DType> dtype) {
  return JUST(Shares(/*takes_log=*/false, input, dim, dtype.value_or(input.dtype())));
}

Maybe<Tensor> LogSoftmax(const Tensor& input, Int32List dim, std::optional<DType> dtype) {
  return JUST(Shares(/*takes_log=*/true, input, dim, dtype.value_or(input.dtype())));
}

}  // namespace oneflow::functional::impl
