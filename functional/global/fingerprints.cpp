#include "functional/global/fingerprints.h"

#include <cmath>
#include <functional>

#include "functional/convert.yaml.h"

namespace oneflow::global {

void MixNumber(Fingerprint& fingerprint, const Scalar& number) {
  // A number beyond int64 is mixed in twice, to tell it from the negative one with the same bits.
  if (number.IsBeyondInt64()) fingerprint.Mix(number.As<uint64_t>());
  if (number.category() <= DTypeCategory::kInteger) return fingerprint.Mix(number.As<int64_t>());
  const auto [real, imag] = number.As<Complex<double>>();
  if (imag == 0 && std::fabs(real) < 0x1p63 && real == std::trunc(real) &&
      !(real == 0 && std::signbit(real)))
    return fingerprint.Mix(static_cast<int64_t>(real));
  for (const double part : {real, imag})
    fingerprint.Mix(std::isnan(part) ? 1 : std::bit_cast<uint64_t>(part));
}

Maybe<void> MixElements(Fingerprint& fingerprint, const Tensor& local) {
  const Tensor dense = JUST(functional::Contiguous(JUST(functional::ToCpu(local.Alias()))));
  MixArgument(fingerprint, dense.dtype());
  MixArgument(fingerprint, dense.shape());
  fingerprint.Mix(std::hash<std::string_view>()(
      {dense.data<char>(), static_cast<size_t>(dense.numel() * SizeOf(dense.dtype()))}));
  return Ok();
}

}  // namespace oneflow::global
