#include "functional/common/checks.h"
#include "functional/convert.yaml.h"
#include "functional/inspect.yaml.h"
#include "functional/view.yaml.h"
#include "oneflow/core/global/state.h"

namespace oneflow::functional::impl {
namespace {

Maybe<int64_t> ValueAlong(Int64List values, int32_t dim) {
  CHECK_OR_RETURN(!values.empty()) << Error::IndexError() << Named("dim", "Dimension")
                                   << " specified as " << dim << " but tensor has no dimensions";
  return values[JUST(WrapDim(dim, static_cast<int>(values.size())))];
}

}  // namespace

Maybe<int64_t> Dim(const Tensor& input) { return input.ndim(); }
Maybe<int64_t> Ndim(const Tensor& input) { return input.ndim(); }
Maybe<int64_t> Numel(const Tensor& input) { return input.numel(); }
Maybe<int64_t> ElementSize(const Tensor& input) { return SizeOf(input.dtype()); }
Maybe<int64_t> DataAddress(const Tensor& input) { return reinterpret_cast<intptr_t>(input.data()); }
Maybe<Strides> AllStrides(const Tensor& input) { return input.strides(); }
Maybe<bool> IsRowMajor(const Tensor& input) {
  return input.is_global() ? input.global().is_row_major : input.is_contiguous();
}
Maybe<bool> IsContiguousAs(const Tensor& input, std::string_view memory_format) {
  const int ndim = JUST(RankOfMemoryFormat(memory_format));
  if (ndim == 0) return JUST(functional::IsRowMajor(input));
  // A global tensor has no strides of its own.
  if (input.ndim() != ndim || input.is_global()) return false;
  return JUST(functional::MoveDim(input.Alias(), {1}, {-1})).is_contiguous();
}
Maybe<bool> IsOnCuda(const Tensor& input) { return input.device().is_cuda(); }
Maybe<bool> HasFloatDType(const Tensor& input) { return IsFloat(input.dtype()); }
Maybe<bool> HasComplexDType(const Tensor& input) { return IsComplex(input.dtype()); }

Maybe<int64_t> SizeAlong(const Tensor& input, int32_t dim) {
  return JUST(ValueAlong(input.shape(), dim));
}

Maybe<int64_t> StrideAlong(const Tensor& input, int32_t dim) {
  return JUST(ValueAlong(input.strides(), dim));
}

Maybe<Scalar> Item(const Tensor& input) {
  CHECK_EQ_OR_RETURN(input.numel(), 1) << "a Tensor with " << input.numel()
                                       << " elements cannot be converted to Scalar" << About(input);
  const Tensor on_host = JUST(functional::ToCpu(input));
  return Scalar::Load(on_host.data(), on_host.dtype());
}

}  // namespace oneflow::functional::impl
