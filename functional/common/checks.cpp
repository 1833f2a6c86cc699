#include "functional/common/checks.h"

#include <cmath>

#include "absl/strings/str_join.h"

namespace oneflow::functional {

Maybe<void> CheckOrdered(DType dtype) {
  CHECK_OR_RETURN(!IsComplex(dtype))
      << Error::NotImplementedError()
      << "complex numbers have no order: expected a real dtype, but got " << Given(dtype);
  return Ok();
}

Maybe<void> CheckFloat(DType dtype) {
  CHECK_OR_RETURN(IsFloat(dtype)) << Error::NotImplementedError()
                                  << "expected a floating-point dtype, but got " << Given(dtype);
  return Ok();
}

Maybe<void> CheckFloatOrComplex(DType dtype, ErrorKind kind) {
  CHECK_OR_RETURN(!IsIntegerOrBool(dtype)) << Error(kind) << "expected a floating-point or complex "
                                           << Named("dtype") << ", but got " << Given(dtype);
  return Ok();
}

Maybe<void> CheckSameDevice(const Tensor& input, const Tensor& other, std::string_view name) {
  CHECK_EQ_OR_RETURN(input.is_global(), other.is_global())
      << "an op cannot mix global and local tensors, but " << Named(name) << " is " << other
      << About(other) << ", beside " << input
      << "; call to_global(placement, sbp) on the local one, or to_local() on the global one";
  CHECK_OR_RETURN(input.device() == other.device())
      << "Expected all tensors to be on the same device, but " << Named(name) << " is on "
      << Given(other.device()) << " and not on " << input.device();
  return Ok();
}

Maybe<void> CheckSameDType(const Tensor& input, const Tensor& other, std::string_view name) {
  CHECK_OR_RETURN(input.dtype() == other.dtype())
      << Named(name) << " must have the input's dtype, " << input.dtype() << ", but got "
      << Given(other.dtype());
  return Ok();
}

Maybe<void> CheckMask(const Tensor& mask, std::string_view name) {
  CHECK_OR_RETURN(mask.dtype() == DType::kBool)
      << Named(name) << " must be a bool tensor, but got " << mask.dtype();
  return Ok();
}

Maybe<void> CheckFactor(const Scalar& factor, DType dtype, const char* name) {
  if (factor.IsBeyondInt64() && IsIntegerOrBool(dtype)) JUST(factor.CheckFits(DType::kInt64));
  CHECK_OR_RETURN(factor.category() <= std::max(CategoryOf(dtype), DTypeCategory::kInteger))
      << Named(name) << " must be " << (IsFloat(dtype) ? "a real number" : "an integer")
      << " for a result of " << dtype << ", but got the "
      << (factor.category() == DTypeCategory::kFloat ? "float " : "complex number ") << factor;
  return Ok();
}

Maybe<void> CheckRank(const Tensor& tensor, const char* name, int least, int most) {
  CHECK_OR_RETURN(least <= tensor.ndim() && tensor.ndim() <= most)
      << Named(name) << " must have " << (most == kMaxDims ? "at least " : "") << least
      << (least < most && most < kMaxDims ? " to " + std::to_string(most) : "")
      << (most == 1 || (least == 1 && most == kMaxDims) ? " dimension" : " dimensions")
      << ", but has " << tensor.ndim();
  return Ok();
}

Maybe<int> RankOfMemoryFormat(std::string_view format) {
  if (format == "channels_last") return 4;
  if (format == "channels_last_3d") return 5;
  CHECK_OR_RETURN(format == "contiguous_format")
      << Named("memory_format")
      << " must be contiguous_format, channels_last or channels_last_3d, but got '" << format
      << "'";
  return 0;
}

Maybe<void> CheckNotNan(double value, const char* name) {
  CHECK_OR_RETURN(!std::isnan(value))
      << Error::ValueError() << Named(name) << " must be a number, but got nan";
  return Ok();
}

std::string IndexText(int64_t position, const Shape& shape) {
  Shape index = shape;
  for (size_t d = shape.size(); d-- > 0; position /= shape[d]) index[d] = position % shape[d];
  return absl::StrCat("[", absl::StrJoin(index, ", "), "]");
}

Maybe<void> CheckBroadcastsTo(const Shape& shape, const Shape& target) {
  const auto fits = [](int64_t size, int64_t wanted) { return size == 1 || size == wanted; };
  CHECK_OR_RETURN(shape.size() <= target.size() &&
                  std::equal(shape.rbegin(), shape.rend(), target.rbegin(), fits))
      << "shape " << GivenShape(shape) << " cannot be broadcast to the shape that is written, "
      << ToString(target);
  return Ok();
}

}  // namespace oneflow::functional
