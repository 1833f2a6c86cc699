// The sequences that Generate writes, on any device. `At(pair)` returns the elements 2 * pair and 2
// * pair + 1, because one Philox call and the Box-Muller transform each yield two values.

#ifndef ONEFLOW_USER_KERNELS_GENERATE_SEQUENCES_H_
#define ONEFLOW_USER_KERNELS_GENERATE_SEQUENCES_H_

#include <array>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <numbers>
#include <type_traits>
#include <variant>

#include "oneflow/core/common/dtype.h"
#include "oneflow/core/common/element.h"
#include "oneflow/user/kernels/generate/philox.h"

namespace oneflow::kernels {

template <typename T>
using Pair = std::array<T, 2>;

// Repeats one element, given as its bytes.
struct Constant {
  template <typename T>
  OF_HOST_DEVICE Pair<T> At(int64_t /*pair*/) const {
    T value;
    __builtin_memcpy(&value, bytes, sizeof(T));
    return {value, value};
  }

  unsigned char bytes[sizeof(Complex<double>)];
};

// The arithmetic progression start, start + step, ..., as in arange.
template <typename Number>
struct Progression {
  template <typename T>
  OF_HOST_DEVICE Pair<T> At(int64_t pair) const {
    return {ElementCast<T>(Term(2 * pair)), ElementCast<T>(Term(2 * pair + 1))};
  }

  OF_HOST_DEVICE Number Term(int64_t index) const {
    // The product may overflow where the term does not.
    using Wrapping = std::conditional_t<std::integral<Number>, uint64_t, Number>;
    return static_cast<Number>(static_cast<Wrapping>(start) +
                               static_cast<Wrapping>(index) * static_cast<Wrapping>(step));
  }

  Number start;
  Number step;
};

// `count` evenly spaced values, as in linspace. The second half is computed from the end, so that
// both endpoints are exact.
struct EvenSteps {
  template <typename T>
  OF_HOST_DEVICE Pair<T> At(int64_t pair) const {
    return {ElementCast<T>(Term(2 * pair)), ElementCast<T>(Term(2 * pair + 1))};
  }

  OF_HOST_DEVICE Complex<double> Term(int64_t index) const {
    const bool is_early = index < (count + 1) / 2;
    const Complex<double> from = is_early ? start : end;
    const auto steps = static_cast<double>(is_early ? index : index - (count - 1));
    return steps == 0
               ? from
               : Complex<double>{from.real + steps * step.real, from.imag + steps * step.imag};
  }

  Complex<double> start;
  Complex<double> end;
  Complex<double> step;
  int64_t count;
};

// Like EvenSteps between two integers, but exact. Each value is rounded toward 0.
struct EvenIntegerSteps {
  template <typename T>
  OF_HOST_DEVICE Pair<T> At(int64_t pair) const {
    return {static_cast<T>(Term(2 * pair)), static_cast<T>(Term(2 * pair + 1))};
  }

  OF_HOST_DEVICE int64_t Term(int64_t index) const {
    const bool rises = start <= end;
    const auto from = static_cast<uint64_t>(start);
    const auto to = static_cast<uint64_t>(end);
    const auto count = static_cast<uint64_t>(gaps);
    const uint64_t span = rises ? to - from : from - to;
    // The product `rest * index` may wrap around, but its difference from a close estimate is
    // exact.
    const uint64_t rest = span % count;
    const auto estimate = static_cast<uint64_t>(
        static_cast<double>(rest) * static_cast<double>(index) / static_cast<double>(gaps));
    const auto error = static_cast<int64_t>(rest * index - estimate * count);
    const uint64_t whole = span / count * index + estimate + (error / gaps - (error % gaps < 0));
    const auto term = static_cast<int64_t>(rises ? from + whole : from - whole);
    if (error % gaps == 0) return term;
    return rises ? term + (term < 0) : term - (term > 0);
  }

  int64_t start;
  int64_t end;
  int64_t gaps;  // At least 1.
};

// The random bits for one op call, identified by the seed and the number of the call.
struct RandomStream {
  OF_HOST_DEVICE Pair<uint64_t> At(int64_t pair) const {
    const auto words = Philox(seed, static_cast<uint64_t>(pair), call);
    return {uint64_t{words[0]} << 32 | words[1], uint64_t{words[2]} << 32 | words[3]};
  }

  uint64_t seed;
  uint64_t call;
};

// A random sequence has `From(draws)` in place of `At(pair)`. It makes a pair of elements from
// kDraws consecutive values of its stream.
template <int kDraws>
using Draws = std::array<Pair<uint64_t>, kDraws>;

namespace detail {

// The type in which a random T is computed.
template <typename T>
using RealFor = std::conditional_t<std::same_as<T, double>, double, float>;

// Maps random bits to [0, 1), on a grid that T represents exactly, so rounding cannot reach 1.
template <typename T>
OF_HOST_DEVICE T ToUnitInterval(uint64_t bits) {
  using Real = RealFor<T>;
  return ElementCast<T>(static_cast<Real>(static_cast<int64_t>(bits >> (64 - kDigits<T>))) /
                        static_cast<Real>(uint64_t{1} << kDigits<T>));
}

// Maps random bits to (0, 1). Small values keep their full precision, so a logarithm has a long
// tail.
template <typename Real>
OF_HOST_DEVICE Real ToOpenUnitInterval(uint64_t bits) {
  constexpr Real kBelowOne = 1 - Real{1} / static_cast<Real>(uint64_t{1} << kDigits<Real>);
  const Real unit = static_cast<Real>(static_cast<int64_t>(bits >> 1 | 1)) * Real{0x1p-63};
  return unit < kBelowOne ? unit : kBelowOne;
}

}  // namespace detail

// Uniform in [low, high). The output must be real floating-point, with both bounds finite in it.
struct Uniform {
  static constexpr int kDraws = 1;

  template <typename T>
  OF_HOST_DEVICE Pair<T> From(const Draws<1>& draws) const {
    const auto& bits = draws[0];
    return {Term<T>(bits[0]), Term<T>(bits[1])};
  }

  template <typename T>
  OF_HOST_DEVICE T Term(uint64_t bits) const {
    const T unit = detail::ToUnitInterval<T>(bits);
    if (low == 0 && high == 1) return unit;
    const T value = ElementCast<T>(low + ElementCast<double>(unit) * (high - low));
    return ElementCast<double>(value) < high ? value : ElementCast<T>(low);
  }

  RandomStream stream;
  double low = 0;
  double high = 1;
};

// Normally distributed values, by the Box-Muller transform. The output must have a real
// floating-point dtype.
struct Normal {
  static constexpr int kDraws = 1;

  template <typename T>
  OF_HOST_DEVICE Pair<T> From(const Draws<1>& draws) const {
    using Real = detail::RealFor<T>;
    const Real angle = Angle<Real>(draws[0][1]);
    return Combine<T>(std::log(Unit<Real>(draws[0][0])), std::cos(angle), std::sin(angle));
  }

  // Small values keep full precision, so the tails exceed 9 sigma even in float32.
  template <typename Real>
  OF_HOST_DEVICE static Real Unit(uint64_t bits) {
    return static_cast<Real>(static_cast<int64_t>(bits >> 1 | 1)) * Real{0x1p-63};
  }

  template <typename Real>
  OF_HOST_DEVICE static Real Angle(uint64_t bits) {
    return static_cast<Real>(2 * std::numbers::pi) * detail::ToUnitInterval<Real>(bits);
  }

  template <typename T, typename Real>
  OF_HOST_DEVICE Pair<T> Combine(Real log_of_unit, Real cosine, Real sine) const {
    const Real radius = static_cast<Real>(deviation) * std::sqrt(-2 * log_of_unit);
    const auto center = static_cast<Real>(mean);
    return {ElementCast<T>(center + radius * cosine), ElementCast<T>(center + radius * sine)};
  }

  RandomStream stream;
  double deviation;
  double mean = 0;
};

// The exponentials of normally distributed values.
struct LogNormal {
  static constexpr int kDraws = 1;

  template <typename T>
  OF_HOST_DEVICE Pair<T> From(const Draws<1>& draws) const {
    using Real = detail::RealFor<T>;
    const Pair<Real> logs = Normal{stream, deviation, mean}.From<Real>(draws);
    return {ElementCast<T>(std::exp(logs[0])), ElementCast<T>(std::exp(logs[1]))};
  }

  RandomStream stream;
  double deviation;
  double mean;
};

// A distribution in which each value is a function of 64 random bits, `Law::Term<T>(bits)`.
template <typename Law>
struct Sampled {
  static constexpr int kDraws = 1;

  template <typename T>
  OF_HOST_DEVICE Pair<T> From(const Draws<1>& draws) const {
    return {law.template Term<T>(draws[0][0]), law.template Term<T>(draws[0][1])};
  }

  RandomStream stream;
  Law law;
};

struct Exponential {
  template <typename T>
  OF_HOST_DEVICE T Term(uint64_t bits) const {
    using Real = detail::RealFor<T>;
    return ElementCast<T>(static_cast<Real>(-mean) *
                          std::log(detail::ToOpenUnitInterval<Real>(bits)));
  }

  double mean;
};

// It is computed in float64, because the tangent is steep near its poles.
struct Cauchy {
  template <typename T>
  OF_HOST_DEVICE T Term(uint64_t bits) const {
    const double angle = std::numbers::pi * (detail::ToOpenUnitInterval<double>(bits) - 0.5);
    return ElementCast<T>(median + scale * std::tan(angle));
  }

  double median;
  double scale;
};

// The number of trials up to the first success, but at most `most`. The output is float32 or
// float64.
struct Geometric {
  template <typename T>
  OF_HOST_DEVICE T Term(uint64_t bits) const {
    const double trials =
        std::ceil(std::log(detail::ToOpenUnitInterval<double>(bits)) / log_of_failure);
    return static_cast<T>(trials < most ? trials : most);
  }

  double log_of_failure;  // log(1 - p)
  double most;
};

// True with probability threshold / 2^63. The output must be bool.
struct Bernoulli {
  template <typename T>
  OF_HOST_DEVICE T Term(uint64_t bits) const {
    return ElementCast<T>(bits >> 1 < threshold);
  }

  uint64_t threshold;
};

// Uniform integers in [low, low + range), where a range of 0 stands for 2^64. Each uses 128 random
// bits, so the bias is negligible.
struct UniformInteger {
  static constexpr int kDraws = 2;

  template <typename T>
  OF_HOST_DEVICE Pair<T> From(const Draws<2>& draws) const {
    return {ElementCast<T>(Term(draws[0])), ElementCast<T>(Term(draws[1]))};
  }

  OF_HOST_DEVICE int64_t Term(const Pair<uint64_t>& bits) const {
    if (range == 0) return static_cast<int64_t>(bits[0]);
    __extension__ using Wide = unsigned __int128;
    const Wide scaled = Wide{bits[0]} * range + (Wide{bits[1]} * range >> 64);
    return static_cast<int64_t>(static_cast<uint64_t>(low) + static_cast<uint64_t>(scaled >> 64));
  }

  RandomStream stream;
  int64_t low;
  uint64_t range;
};

using Sequence =
    std::variant<Constant, Progression<int64_t>, Progression<double>, EvenSteps, EvenIntegerSteps,
                 Uniform, Normal, UniformInteger, LogNormal, Sampled<Exponential>, Sampled<Cauchy>,
                 Sampled<Geometric>, Sampled<Bernoulli>>;

template <typename S>
concept IsRandom = S::kDraws > 0;

// Whether a sequence of kind S can fill a tensor of T.
template <typename S, typename T>
concept Makes = (std::same_as<S, EvenIntegerSteps>     ? std::integral<T>
                 : std::same_as<S, Sampled<Geometric>> ? std::floating_point<T>
                 : std::same_as<S, Sampled<Bernoulli>>
                     ? kDTypeOf<T> == DType::kBool
                     : FloatElement<T> || !IsRandom<S> || std::same_as<S, UniformInteger>);

template <typename T, typename S>
OF_HOST_DEVICE Pair<T> PairAt(const S& sequence, int64_t pair) {
  if constexpr (IsRandom<S>) {
    Draws<S::kDraws> draws;
    for (int k = 0; k < S::kDraws; ++k) draws[k] = sequence.stream.At(pair * S::kDraws + k);
    return sequence.template From<T>(draws);
  } else {
    return sequence.template At<T>(pair);
  }
}

// Stores the two elements of pair number `pair` in `data`, which has `count` elements.
template <typename T>
OF_HOST_DEVICE void StorePair(const Pair<T>& values, int64_t pair, T* data, int64_t count) {
  data[2 * pair] = values[0];
  if (2 * pair + 1 < count) data[2 * pair + 1] = values[1];
}

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_GENERATE_SEQUENCES_H_
