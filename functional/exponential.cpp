#include "functional/convert.yaml.h"
#include "functional/exponential.yaml.h"
#include "functional/reduction.h"
#include "oneflow/user/kernels/softmax/softmax.h"

namespace oneflow::functional::impl {
namespace {

using kernels::Reduction;

Maybe<void> CheckFloat(DType dtype) {
  CHECK_OR_RETURN(IsFloat(dtype)) << Error::NotImplementedError()
                                  << "expected a floating-point dtype, but got " << dtype;
  return Ok();
}

Maybe<Tensor> Shares(Reduction kind, const Tensor& original, Int32List dim, DType dtype) {
  const DimSet dims = JUST(WrapDims(dim, original.ndim()));
  JUST(CheckFloat(dtype));
  const Tensor input = JUST(functional::ToDType(original, dtype));
  Tensor output = JUST(Tensor::Empty(input.shape(), dtype, input.device()));
  if (input.numel() == 0) return output;
  const DType wide = PromoteTypes(dtype, DType::kFloat32);
  const auto [largest, total] =
      JUST(Reducing(input, dims, /*keepdim=*/true).Both(kind, wide, wide));
  JUST(kernels::Normalise({kind == Reduction::kLogSoftmax, input, largest, total, output}));
  return output;
}

}  // namespace

Maybe<Tensor> LogSumExp(const Tensor& input, OptionalInt32List dim, bool keepdim) {
  const DimSet dims = JUST(WrapDims(dim, input.ndim()));
  const DType dtype = IsIntegerOrBool(input.dtype()) ? kDefaultFloat : input.dtype();
  JUST(CheckFloat(dtype));
  return JUST(Reducing(input, dims, keepdim).ReadAs(dtype).First(Reduction::kLogSumExp, dtype));
}

Maybe<Tensor> Softmax(const Tensor& input, Int32List dim, std::optional<DType> dtype) {
  return JUST(Shares(Reduction::kSoftmax, input, dim, dtype.value_or(input.dtype())));
}

Maybe<Tensor> LogSoftmax(const Tensor& input, Int32List dim, std::optional<DType> dtype) {
  return JUST(Shares(Reduction::kLogSoftmax, input, dim, dtype.value_or(input.dtype())));
}

}  // namespace oneflow::functional::impl
