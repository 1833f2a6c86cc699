#include <numbers>

#include "functional/create.yaml.h"
#include "functional/random.yaml.h"
#include "oneflow/user/kernels/generate/generate.h"

namespace oneflow::functional::impl {
namespace {

// A dense tensor as real numbers: a complex one gives each part as an element.
Maybe<Tensor> RealParts(const Tensor& dense) {
  CHECK_OR_RETURN(!IsIntegerOrBool(dense.dtype()))
      << Error::NotImplementedError()
      << "this distribution needs a floating-point or complex dtype, but got " << dense.dtype();
  if (IsFloat(dense.dtype())) return dense;
  return dense.View({2 * dense.numel()}, {1}, RealDType(dense.dtype()));
}

Maybe<Tensor> FillUniform(const Tensor& output) {
  const Tensor parts = JUST(RealParts(output));
  JUST(kernels::Generate(kernels::Uniform{kernels::NextRandomStream()}, parts));
  return output;
}

Maybe<Tensor> FillNormal(const Tensor& output) {
  const Tensor parts = JUST(RealParts(output));
  const double deviation = IsComplex(output.dtype()) ? 1 / std::numbers::sqrt2 : 1;
  JUST(kernels::Generate(kernels::Normal{kernels::NextRandomStream(), deviation}, parts));
  return output;
}

// The dtype holds every integer from the first to the second.
std::pair<int64_t, int64_t> ExactIntegers(DType dtype) {
  return VisitDType(dtype, []<typename T>() -> std::pair<int64_t, int64_t> {
    if constexpr (std::integral<T>) {
      return {std::numeric_limits<T>::min(), std::numeric_limits<T>::max()};
    } else if constexpr (FloatElement<T>) {
      return {-(int64_t{1} << kDigits<T>), int64_t{1} << kDigits<T>};
    } else if constexpr (ComplexElement<T>) {
      return ExactIntegers(kDTypeOf<decltype(T::real)>);
    } else {
      return {0, 1};
    }
  });
}

Maybe<Tensor> FillIntegers(const Tensor& output, int64_t low, int64_t high) {
  CHECK_LT_OR_RETURN(low, high) << "low must be less than high, but got " << low << " and " << high;
  const auto [least, most] = ExactIntegers(output.dtype());
  CHECK_OR_RETURN(least <= low && high - 1 <= most)
      << output.dtype() << " holds the integers in [" << least << ", " << most
      << "], but low and high ask for [" << low << ", " << high - 1 << "]";
  const uint64_t range = static_cast<uint64_t>(high) - static_cast<uint64_t>(low);
  JUST(kernels::Generate(kernels::UniformInteger{kernels::NextRandomStream(), low, range}, output));
  return output;
}

}  // namespace

Maybe<void> ManualSeed(uint64_t seed) {
  kernels::SetSeed(seed);
  return Ok();
}

Maybe<Tensor> Rand(Int64List size, std::optional<DType> dtype, std::optional<Device> device) {
  const Tensor output = JUST(functional::Empty(size, dtype, device));
  return JUST(FillUniform(output));
}

Maybe<Tensor> Randn(Int64List size, std::optional<DType> dtype, std::optional<Device> device) {
  const Tensor output = JUST(functional::Empty(size, dtype, device));
  return JUST(FillNormal(output));
}

Maybe<Tensor> RandintFromZero(int64_t high, Int64List size, std::optional<DType> dtype,
                              std::optional<Device> device) {
  return JUST(functional::Randint(0, high, size, dtype, device));
}

Maybe<Tensor> Randint(int64_t low, int64_t high, Int64List size, std::optional<DType> dtype,
                      std::optional<Device> device) {
  const Tensor output = JUST(functional::Empty(size, dtype.value_or(DType::kInt64), device));
  return JUST(FillIntegers(output, low, high));
}

Maybe<Tensor> RandLike(const Tensor& input, std::optional<DType> dtype,
                       std::optional<Device> device) {
  const Tensor output = JUST(functional::EmptyLike(input, dtype, device));
  return JUST(FillUniform(output));
}

Maybe<Tensor> RandnLike(const Tensor& input, std::optional<DType> dtype,
                        std::optional<Device> device) {
  const Tensor output = JUST(functional::EmptyLike(input, dtype, device));
  return JUST(FillNormal(output));
}

Maybe<Tensor> RandintLikeFromZero(const Tensor& input, int64_t high, std::optional<DType> dtype,
                                  std::optional<Device> device) {
  return JUST(functional::RandintLike(input, 0, high, dtype, device));
}

Maybe<Tensor> RandintLike(const Tensor& input, int64_t low, int64_t high,
                          std::optional<DType> dtype, std::optional<Device> device) {
  const Tensor output = JUST(functional::EmptyLike(input, dtype, device));
  return JUST(FillIntegers(output, low, high));
}

}  // namespace oneflow::functional::impl
