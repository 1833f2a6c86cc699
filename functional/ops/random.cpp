#include <cmath>
#include <numbers>

#include "functional/common/checks.h"
#include "functional/convert.yaml.h"
#include "functional/create.yaml.h"
#include "functional/random.yaml.h"
#include "functional/sort.yaml.h"
#include "oneflow/user/kernels/copy/copy.h"
#include "oneflow/user/kernels/generate/generate.h"

namespace oneflow::functional::impl {
namespace {

// Each part of a complex element is drawn as a real number.
Maybe<Tensor> Draw(const kernels::Sequence& distribution, const Tensor& output) {
  const bool is_dense = IsDense(output.shape(), output.strides());
  const Tensor dense = is_dense ? output : JUST(functional::EmptyLike(output));
  const int64_t parts = IsComplex(dense.dtype()) ? 2 : 1;
  JUST(kernels::Generate(distribution,
                         JUST(dense.View({parts * dense.numel()}, {1}, RealDType(dense.dtype())))));
  if (!is_dense) JUST(kernels::Copy(dense, output));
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
  CHECK_LT_OR_RETURN(low, high) << Named("low") << " must be less than " << Named("high")
                                << ", but got " << low << " and " << high;
  const auto [least, most] = ExactIntegers(output.dtype());
  CHECK_OR_RETURN(least <= low && high - 1 <= most)
      << output.dtype() << " holds the integers in [" << least << ", " << most
      << "], but low and high ask for [" << low << ", " << high - 1 << "]"
      << Named(low < least ? "low" : "high", "");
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
  return JUST(functional::UniformInPlace(output));
}

Maybe<Tensor> Randn(Int64List size, std::optional<DType> dtype, std::optional<Device> device) {
  const Tensor output = JUST(functional::Empty(size, dtype, device));
  return JUST(functional::NormalInPlace(output));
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
  return JUST(functional::UniformInPlace(output));
}

Maybe<Tensor> RandnLike(const Tensor& input, std::optional<DType> dtype,
                        std::optional<Device> device) {
  const Tensor output = JUST(functional::EmptyLike(input, dtype, device));
  return JUST(functional::NormalInPlace(output));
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

Maybe<Tensor> RandPerm(int64_t n, std::optional<DType> dtype, std::optional<Device> device) {
  CHECK_GE_OR_RETURN(n, 0) << Named("n") << " must be at least 0, but got " << n;
  const DType result_dtype = dtype.value_or(DType::kInt64);
  const int64_t most = ExactIntegers(result_dtype).second;
  CHECK_LE_OR_RETURN(n - 1, most) << result_dtype << " holds the integers up to " << most
                                  << ", but " << Named("n") << " asks for " << n - 1;
  // Keys of 64 bits all but never tie, so every order is as likely.
  using Limits = std::numeric_limits<int64_t>;
  const Tensor keys =
      JUST(functional::Randint(Limits::min(), Limits::max(), {n}, DType::kInt64, device));
  return JUST(functional::ToDType(JUST(functional::ArgSort(keys)), result_dtype));
}

Maybe<Tensor> NormalInPlace(const Tensor& input, double mean, double std) {
  JUST(CheckFloatOrComplex(input.dtype(), ErrorKind::kNotImplemented));
  CHECK_GE_OR_RETURN(std, 0) << Named("std") << " must be at least 0, but got " << std;
  const double deviation = IsComplex(input.dtype()) ? std * (1 / std::numbers::sqrt2) : std;
  return JUST(Draw(kernels::Normal{kernels::NextRandomStream(), deviation, mean}, input));
}

Maybe<Tensor> UniformInPlace(const Tensor& input, double a, double b) {
  JUST(CheckFloatOrComplex(input.dtype(), ErrorKind::kNotImplemented));
  CHECK_OR_RETURN(a <= b && std::isfinite(b - a))
      << Named("a") << " and " << Named("b")
      << " must be in order and a finite distance apart, but got " << a << " and " << b;
  JUST(Scalar(a).CheckFits(input.dtype()));
  JUST(Scalar(b).CheckFits(input.dtype()));
  return JUST(Draw(kernels::Uniform{kernels::NextRandomStream(), a, b}, input));
}

}  // namespace oneflow::functional::impl
