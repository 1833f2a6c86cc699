// A fixed-point number that is wide enough to add floats without any rounding (Kulisch's long
// accumulator).

#ifndef ONEFLOW_USER_KERNELS_REDUCE_EXACT_LONG_ACCUMULATOR_H_
#define ONEFLOW_USER_KERNELS_REDUCE_EXACT_LONG_ACCUMULATOR_H_

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

#include "oneflow/core/common/element.h"
#include "oneflow/core/common/host_device.h"

namespace oneflow::kernels {

// A view of kWords integers, `stride` apart, which are all 0 for the empty sum. Most of them hold
// one 32-bit limb of the sum, lowest first, and have room for carries. So adding the words of two
// accumulators adds their sums, in any order.
template <FloatElement T>
class LongAccumulator {
  using Float = std::conditional_t<std::same_as<T, double>, double, float>;
  using Limits = std::numeric_limits<Float>;

  static constexpr int kLimbBits = 32;
  static constexpr int64_t kLimbMask = 0xFFFFFFFF;
  // The first limb counts in units of 2^kUnit, half of the least subnormal number. A float whose
  // biased exponent is e then has its last place at bit e.
  static constexpr int kUnit = Limits::min_exponent - Limits::digits - 1;
  // There are enough limbs for 2^63 of the largest number.
  static constexpr int kLimbs = (Limits::max_exponent - kUnit + 63) / kLimbBits + 1;
  // The last three words count the elements that are not finite.
  static constexpr int kNans = kLimbs;
  static constexpr int kInfinities = kLimbs + 1;  // Positive, and then negative.

 public:
  static constexpr int kWords = kLimbs + 3;
  // Carry must be called after at most this many calls of Add.
  static constexpr int64_t kMaxAdds = int64_t{1} << 30;

  OF_HOST_DEVICE explicit LongAccumulator(int64_t* words, int64_t stride = 1)
      : words_(words), stride_(stride) {}

  OF_HOST_DEVICE void Add(T element) const {
    constexpr int kFractionBits = Limits::digits - 1;
    constexpr int kTopExponent = 2 * Limits::max_exponent - 1;
    const auto value = ElementCast<Float>(element);
    const int64_t bits = std::bit_cast<SignedOfSize<sizeof(Float)>>(value);
    const int64_t sign = bits >> 63;
    const int64_t exponent = (bits >> kFractionBits) & kTopExponent;
    const int64_t fraction = bits & ((int64_t{1} << kFractionBits) - 1);
    if (exponent == kTopExponent) [[unlikely]] {
      ++At(fraction != 0 ? kNans : kInfinities - sign);
      return;
    }
    const int64_t limb = exponent >> 5;
    if constexpr (std::same_as<Float, float>) {
      // Counted in this limb's unit, the value is an integer of at most 55 bits.
      const auto per_unit = std::bit_cast<double>((1023 - kUnit - limb * kLimbBits) << 52);
      const auto units = static_cast<int64_t>(value * per_unit);
      At(limb) += units & kLimbMask;
      At(limb + 1) += units >> kLimbBits;
    } else {
      const int64_t size = exponent != 0 ? fraction | int64_t{1} << kFractionBits : 2 * fraction;
      const int64_t significand = (size ^ sign) - sign;
      const int64_t shift = exponent & (kLimbBits - 1);
      const int64_t rest = significand >> (kLimbBits - shift);
      At(limb) += (significand << shift) & kLimbMask;
      At(limb + 1) += rest & kLimbMask;
      At(limb + 2) += rest >> kLimbBits;
    }
  }

  // Propagates the carries. Afterward every limb is in [0, 2^32) but the last, which has the sign.
  OF_HOST_DEVICE void Carry() const {
    int64_t carry = 0;
    for (int limb = 0; limb + 1 < kLimbs; ++limb) {
      carry += At(limb);
      At(limb) = carry & kLimbMask;
      carry >>= kLimbBits;
    }
    At(kLimbs - 1) += carry;
  }

  int64_t nans() const { return At(kNans); }

  // Returns the sum of the elements that are not NaN, divided by `divisor` and rounded once to
  // nearest even. The result is a value of T, or else beyond T's range. It overwrites the words.
  double RoundedQuotient(int64_t divisor) const {
    constexpr double kInfinity = std::numeric_limits<double>::infinity();
    const bool has_positive = At(kInfinities) != 0;
    const bool has_negative = At(kInfinities + 1) != 0;
    if (divisor == 0 || (has_positive && has_negative))
      return std::numeric_limits<double>::quiet_NaN();
    if (has_positive || has_negative) return has_positive ? kInfinity : -kInfinity;
    Carry();
    if (At(kLimbs - 1) >= 0) return DivideMagnitude(divisor);
    for (int limb = 0; limb < kLimbs; ++limb) At(limb) = -At(limb);
    Carry();
    return -DivideMagnitude(divisor);
  }

 private:
  OF_HOST_DEVICE int64_t& At(int64_t word) const { return words_[word * stride_]; }

  // Long division, from the top, until the quotient has a few more bits than T.
  double DivideMagnitude(uint64_t divisor) const {
    int limb = kLimbs - 1;
    while (limb >= 0 && At(limb) == 0) --limb;
    if (limb < 0) return 0;
    uint64_t quotient = 0;
    uint64_t remainder = 0;
    uint64_t unread = At(limb);
    int unread_bits = kLimbBits;
    while (quotient >> (kDigits<T> + 1) == 0) {
      if (unread_bits == 0) {
        unread = --limb >= 0 ? At(limb) : 0;
        unread_bits = kLimbBits;
      }
      const int step =
          std::min({unread_bits, std::countl_zero(divisor), std::countl_zero(quotient) - 1});
      unread_bits -= step;
      remainder = remainder << step | unread >> unread_bits;
      unread &= (uint64_t{1} << unread_bits) - 1;
      quotient = quotient << step | remainder / divisor;
      remainder %= divisor;
    }
    bool has_more = remainder != 0 || unread != 0;
    for (int lower = 0; lower < limb; ++lower) has_more = has_more || At(lower) != 0;
    // The extra bits put the last one below the rounding position, where it can only break a tie.
    return Round(quotient | (has_more ? 1 : 0), kUnit + limb * kLimbBits + unread_bits);
  }

  // Rounds bits * 2^exponent to T's precision. `bits` must have more digits than T, and be < 2^63.
  static double Round(uint64_t bits, int exponent) {
    constexpr int kMinExponent = std::same_as<T, Float16> ? -13 : Limits::min_exponent;
    const int dropped = std::max(64 - std::countl_zero(bits), kMinExponent - exponent) - kDigits<T>;
    if (dropped >= 64) return 0;
    const uint64_t below_half = (uint64_t{1} << (dropped - 1)) - 1;
    const uint64_t kept = (bits + below_half + (bits >> dropped & 1)) >> dropped;
    return std::ldexp(static_cast<double>(kept), exponent + dropped);
  }

  int64_t* words_;
  int64_t stride_;
};

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_REDUCE_EXACT_LONG_ACCUMULATOR_H_
