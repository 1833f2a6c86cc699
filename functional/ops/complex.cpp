#include <utility>

#include "functional/common/checks.h"
#include "functional/functional.h"
#include "oneflow/user/kernels/elementwise/registry.h"

namespace oneflow::functional::impl {
namespace {

Maybe<void> CheckParts(const Tensor& first, const char* first_name, const Tensor& second,
                       const char* second_name) {
  CHECK_OR_RETURN(first.dtype() == DType::kFloat32 || first.dtype() == DType::kFloat64)
      << Named(first_name) << " must be float32 or float64, but got " << first.dtype();
  JUST(CheckSameDType(first, second, second_name));
  return CheckSameDevice(first, second, second_name);
}

}  // namespace

Maybe<Tensor> MakeComplex(const Tensor& real, const Tensor& imag) {
  JUST(CheckParts(real, "real", imag, "imag"));
  Tensor output = JUST(Tensor::Empty(JUST(BroadcastShapes(real.shape(), imag.shape())),
                                     PromoteTypes(real.dtype(), DType::kComplex64), real.device()));
  JUST(functional::CopyInPlace(output, real));
  JUST(functional::CopyInPlace(JUST(functional::ImaginaryPart(output)), imag));
  return output;
}

Maybe<Tensor> Polar(const Tensor& abs, const Tensor& angle) {
  JUST(CheckParts(abs, "abs", angle, "angle"));
  Tensor output = JUST(Tensor::Empty(JUST(BroadcastShapes(abs.shape(), angle.shape())),
                                     PromoteTypes(abs.dtype(), DType::kComplex64), abs.device()));
  const auto write = [&](const Tensor& part, const Tensor& wave) {
    return kernels::Map(kernels::map::kMul, abs.dtype(), {&part, &abs, &wave});
  };
  JUST(write(JUST(functional::RealPart(output)), JUST(functional::Cos(angle))));
  JUST(write(JUST(functional::ImaginaryPart(output)), JUST(functional::Sin(angle))));
  return output;
}

Maybe<Tensor> ViewAsReal(const Tensor& input) {
  CHECK_OR_RETURN(IsComplex(input.dtype()))
      << Named("input") << " must be complex, but got " << input.dtype();
  const Tensor real = JUST(functional::RealPart(input));
  Shape shape = real.shape();
  Strides strides = real.strides();
  shape.push_back(2);
  strides.push_back(1);
  return JUST_MSG(real.View(std::move(shape), std::move(strides)), About(input));
}

Maybe<Tensor> ViewAsComplex(const Tensor& input) {
  JUST(CheckParts(input, "input", input, "input"));
  CHECK_OR_RETURN(input.ndim() > 0 && input.shape().back() == 2)
      << Named("input") << " must have a last dimension of size 2, but has shape "
      << ToString(input.shape());
  Shape shape(input.shape().begin(), input.shape().end() - 1);
  Strides strides;
  for (int d = 0; d < input.ndim(); ++d) {
    const int64_t stride = input.strides()[d];
    const bool is_last = d + 1 == input.ndim();
    CHECK_OR_RETURN(input.numel() == 0 || input.shape()[d] == 1 ||
                    (is_last ? stride == 1 : stride % 2 == 0))
        << Named("input") << " must have a last stride of 1, and even strides otherwise, but has "
        << ToString(input.strides()) << "; call contiguous() first";
    if (!is_last) strides.push_back(stride / 2);
  }
  return JUST(input.View(std::move(shape), std::move(strides),
                         PromoteTypes(input.dtype(), DType::kComplex64)));
}

Maybe<Tensor> ConjPhysical(const Tensor& input) { return JUST(functional::Conj(input)); }
Maybe<Tensor> ResolveConj(const Tensor& input) { return input; }

}  // namespace oneflow::functional::impl
