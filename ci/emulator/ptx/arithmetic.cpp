// The instructions that compute within one lane.
#include <cmath>
#include <limits>
#include <type_traits>

#include "ci/emulator/ptx/program.h"
#include "oneflow/core/common/element.h"

namespace emulator::ptx {
namespace {

// A handler that applies a function with no state, of these types, in each lane.
template <typename... Ts, typename Op>
Handler Map(Op /*op*/) {
  return [](const Instruction& instruction, const Frame& frame, uint32_t lanes) {
    [&]<size_t... k>(std::index_sequence<k...>) {
      Row& out = frame.Out(instruction.operands[0]);
      const std::array in = {frame.In(instruction.operands[k + 1]).data()...};
      const auto apply = [&](int lane) { out[lane] = BitsOf(Op()(As<Ts>(in[k][lane])...)); };
      if (lanes != kAllLanes) return ForEachLane(lanes, apply);
#pragma GCC ivdep
      for (int lane = 0; lane < kLanes; ++lane) apply(lane);
    }(std::index_sequence_for<Ts...>());
  };
}

// clang-format off
#define OF_OP(name, expression, ...) if (op == name) return Map<__VA_ARGS__>([] expression)

template <typename T>
Handler Comparison(std::string_view op) {
  OF_OP("eq", (T a, T b) { return a == b; }, T, T);
  OF_OP("ne", (T a, T b) { return a < b || a > b; }, T, T);
  if (op == "lt" || op == "lo") return Map<T, T>([](T a, T b) { return a < b; });
  if (op == "le" || op == "ls") return Map<T, T>([](T a, T b) { return a <= b; });
  if (op == "gt" || op == "hi") return Map<T, T>([](T a, T b) { return a > b; });
  if (op == "ge" || op == "hs") return Map<T, T>([](T a, T b) { return a >= b; });
  if constexpr (std::floating_point<T>) {
    OF_OP("equ", (T a, T b) { return !(a < b || a > b); }, T, T);
    OF_OP("neu", (T a, T b) { return a != b; }, T, T);
    OF_OP("ltu", (T a, T b) { return !(a >= b); }, T, T);
    OF_OP("leu", (T a, T b) { return !(a > b); }, T, T);
    OF_OP("gtu", (T a, T b) { return !(a <= b); }, T, T);
    OF_OP("geu", (T a, T b) { return !(a < b); }, T, T);
    OF_OP("nan", (T a, T b) { return std::isunordered(a, b); }, T, T);
    OF_OP("num", (T a, T b) { return !std::isunordered(a, b); }, T, T);
  }
  return nullptr;
}

// A GPU's approximate functions are exact here, but flush subnormal numbers as they do there.
template <typename T>
T Flushed(T x) { return std::fpclassify(x) == FP_SUBNORMAL ? std::copysign(T{0}, x) : x; }

// It passes over a NaN, and puts -0 below 0.
template <typename T>
T Larger(T a, T b) { return a == b ? (std::signbit(a) ? b : a) : std::fmax(a, b); }

template <std::floating_point T>
Handler Operation(std::string op, const Instruction& instruction) {
  if (instruction.Has("approx") && instruction.Has("ftz")) {
    OF_OP("ex2", (T a) { return Flushed(std::exp2(a)); }, T);
    OF_OP("rcp", (T a) { return Flushed(1 / Flushed(a)); }, T);
  }
  if (instruction.Has("NaN")) op += "NaN";
  if (instruction.Has("sat")) return nullptr;
  OF_OP("add", (T a, T b) { return a + b; }, T, T);
  OF_OP("sub", (T a, T b) { return a - b; }, T, T);
  OF_OP("mul", (T a, T b) { return a * b; }, T, T);
  OF_OP("div", (T a, T b) { return a / b; }, T, T);
  OF_OP("fma", (T a, T b, T c) { return std::fma(a, b, c); }, T, T, T);
  OF_OP("min", (T a, T b) { return -Larger(-a, -b); }, T, T);
  OF_OP("max", (T a, T b) { return Larger(a, b); }, T, T);
  OF_OP("minNaN", (T a, T b) { return std::isunordered(a, b) ? a + b : -Larger(-a, -b); }, T, T);
  OF_OP("maxNaN", (T a, T b) { return std::isunordered(a, b) ? a + b : Larger(a, b); }, T, T);
  OF_OP("copysign", (T a, T b) { return std::copysign(b, a); }, T, T);
  OF_OP("abs", (T a) { return std::fabs(a); }, T);
  OF_OP("neg", (T a) { return -a; }, T);
  OF_OP("rcp", (T a) { return 1 / a; }, T);
  OF_OP("sqrt", (T a) { return std::sqrt(a); }, T);
  OF_OP("rsqrt", (T a) { return 1 / std::sqrt(a); }, T);
  OF_OP("ex2", (T a) { return std::exp2(a); }, T);
  return nullptr;
}

template <std::integral T>
Handler Operation(std::string op, const Instruction& instruction) {
  using U = uint64_t;  // It wraps, and its low bits are T's.
  using Big = std::conditional_t<std::is_signed_v<T>, __int128_t, __uint128_t>;
  using Count = uint32_t;
  static constexpr Count kBits = 8 * sizeof(T);
  if (op == "mul" || op == "mad") op += instruction.words[1];
  if (instruction.Has("sat")) return nullptr;
  OF_OP("add", (U a, U b) { return T(a + b); }, U, U);
  OF_OP("sub", (U a, U b) { return T(a - b); }, U, U);
  OF_OP("mullo", (U a, U b) { return T(a * b); }, U, U);
  OF_OP("mulhi", (T a, T b) { return T(Big(a) * b >> kBits); }, T, T);
  OF_OP("mulwide", (T a, T b) { return U(a) * U(b); }, T, T);
  OF_OP("madlo", (U a, U b, U c) { return T(a * b + c); }, U, U, U);
  OF_OP("madwide", (T a, T b, U c) { return U(a) * U(b) + c; }, T, T, U);
  OF_OP("div", (T a, T b) { return b == 0 ? T(-1) : T(Big(a) / b); }, T, T);
  OF_OP("rem", (T a, T b) { return b == 0 ? T(-1) : T(Big(a) % b); }, T, T);
  OF_OP("min", (T a, T b) { return std::min(a, b); }, T, T);
  OF_OP("max", (T a, T b) { return std::max(a, b); }, T, T);
  OF_OP("abs", (T a) { return a > 0 ? a : T(0 - U(a)); }, T);
  OF_OP("neg", (U a) { return T(0 - a); }, U);
  OF_OP("shl", (U a, Count n) { return n < kBits ? T(a << n) : T(0); }, U, Count);
  OF_OP("shr", (T a, Count n) { return n < kBits ? T(a >> n) : T(a >> (kBits - 1) >> 1); }, T, Count);
  if constexpr (std::is_unsigned_v<T>) {
    OF_OP("popc", (T a) { return std::popcount(a); }, T);
    OF_OP("clz", (T a) { return std::countl_zero(a); }, T);
    OF_OP("bfi", (U a, U b, uint8_t at, uint8_t n) {
      const U field = at < kBits ? U((Big(1) << std::min<Count>(n, kBits)) - 1) << at : 0;
      return T((b & ~field) | (a << (at % kBits) & field));
    }, U, U, uint8_t, uint8_t);
  }
  if constexpr (std::same_as<T, uint32_t>) {
    if (instruction.words.size() == 2) {
      OF_OP("prmt", (T a, T b, T picks) {
        T r = 0;
        for (int i = 0; i < 4; ++i, picks >>= 4) {
          const auto byte = int8_t((U(b) << 32 | a) >> 8 * (picks & 7));
          r |= T(uint8_t((picks & 8) != 0 ? byte >> 7 : byte)) << 8 * i;
        }
        return r;
      }, T, T, T);
    }
  }
  return nullptr;
}

// These are the same for every type.
Handler BitOperation(std::string_view op, bool is_predicate) {
  using U = uint64_t;
  if (op == "not" && is_predicate) return Map<U>([](U a) { return a ^ 1; });
  OF_OP("not", (U a) { return ~a; }, U);
  OF_OP("and", (U a, U b) { return a & b; }, U, U);
  OF_OP("or", (U a, U b) { return a | b; }, U, U);
  OF_OP("xor", (U a, U b) { return a ^ b; }, U, U);
  OF_OP("selp", (U a, U b, U c) { return (c & 1) != 0 ? a : b; }, U, U, U);
  return nullptr;
}
// clang-format on

// add.cc and its kin, which pass a carry from one to the next.
template <typename T>
void AddWithCarry(const Instruction& instruction, const Frame& frame, uint32_t lanes) {
  const std::string& op = instruction.words[0];
  ForEachLane(lanes, [&](int lane) {
    const auto in = [&](int k) {
      return __uint128_t{As<T>(frame.In(instruction.operands[k])[lane])};
    };
    uint64_t& carry = frame.registers[kCarry][lane];
    const uint64_t incoming = op.size() == 4 ? carry : 0;
    __uint128_t sum = op[0] == 's' ? in(1) - in(2) - incoming : in(1) + in(2) + incoming;
    if (op[0] == 'm')
      sum = static_cast<T>(in(1) * in(2) >> (instruction.Has("hi") ? 8 * sizeof(T) : 0)) + in(3) +
            incoming;
    frame.Out(instruction.operands[0])[lane] = static_cast<T>(sum);
    if (instruction.Has("cc")) carry = sum >> 8 * sizeof(T) & 1;
  });
}

// One register, or the address of a variable; or several narrow registers to or from a wide one.
Handler Move(const Instruction& instruction) {
  if (instruction.operands.size() == 2) {
    return [](const Instruction& move, const Frame& frame, uint32_t lanes) {
      const Row& in = frame.In(move.operands[1]);
      Row& out = frame.Out(move.operands[0]);
      if (lanes == kAllLanes && move.offset == 0) {
        out = in;
      } else {
        ForEachLane(lanes, [&](int lane) { out[lane] = in[lane] + move.offset; });
      }
    };
  }
  return [](const Instruction& move, const Frame& frame, uint32_t lanes) {
    const auto parts = static_cast<int>(move.operands.size()) - 1;
    const int width = std::stoi(move.words.back().substr(1)) / parts;
    const uint64_t part_mask = (uint64_t{1} << width) - 1;
    const bool splits = move.text.find('{') < move.text.find(',');
    ForEachLane(lanes, [&](int lane) {
      uint64_t whole = splits ? frame.In(move.operands[parts])[lane] : 0;
      for (int k = 0; k < parts; ++k) {
        if (splits) frame.Out(move.operands[k])[lane] = whole >> k * width & part_mask;
        if (!splits) whole |= (frame.In(move.operands[k + 1])[lane] & part_mask) << k * width;
      }
      if (!splits) frame.Out(move.operands[0])[lane] = whole;
    });
  };
}

// As a GPU does it: the limits saturate, and a NaN gives 0, or for 64 bits the lowest.
template <typename To, typename From>
To FromWhole(From whole) {
  using Limits = std::numeric_limits<To>;
  if constexpr (std::integral<To>) {
    if (std::isnan(whole))
      return sizeof(To) == 8 || sizeof(From) == 8 ? To(To(1) << (8 * sizeof(To) - 1)) : 0;
    if (whole <= static_cast<From>(Limits::min())) return Limits::min();
    if (whole >= static_cast<From>(Limits::max())) return Limits::max();
  }
  return static_cast<To>(whole);
}

template <typename To, typename From>
Handler Conversion(const Instruction& instruction) {
  if constexpr (std::floating_point<From>) {
    const std::string_view op = instruction.words[1];
    // clang-format off
    OF_OP("rzi", (From a) { return FromWhole<To>(std::trunc(a)); }, From);
    OF_OP("rni", (From a) { return FromWhole<To>(std::nearbyint(a)); }, From);
    OF_OP("rmi", (From a) { return FromWhole<To>(std::floor(a)); }, From);
    OF_OP("rpi", (From a) { return FromWhole<To>(std::ceil(a)); }, From);
    OF_OP("sat", (From a) { return To(a > 1 ? 1 : a > 0 ? a : 0); }, From);
    // clang-format on
  }
  return instruction.Has("sat") ? nullptr : Map<From>([](From a) { return static_cast<To>(a); });
}

template <typename Half>
Handler Widening() {
  return Map<uint16_t>([](uint16_t bits) { return oneflow::ElementCast<float>(Half{bits}); });
}

}  // namespace

Handler DecodeArithmetic(const Instruction& instruction) {
  const std::vector<std::string>& words = instruction.words;
  const std::string& op = words[0];
  const std::string& type = words.back();
  if (op == "mov") return Move(instruction);
  if (op == "cvt") {
    const std::string& to = words[words.size() - 2];
    if (to == "f32" && type == "f16") return Widening<oneflow::Float16>();
    if (to == "f32" && type == "bf16") return Widening<oneflow::BFloat16>();
    return VisitType(to, [&]<typename To>() {
      return VisitType(type, [&]<typename From>() { return Conversion<To, From>(instruction); });
    });
  }
  if (instruction.Has("cc") || op == "addc" || op == "subc" || op == "madc")
    return type.ends_with("64") ? AddWithCarry<uint64_t> : AddWithCarry<uint32_t>;
  if (const Handler handler = BitOperation(op, type == "pred")) return handler;
  return VisitType(type, [&]<typename T>() -> Handler {
    if constexpr (sizeof(T) == 1) {
      return nullptr;
    } else if (op == "setp") {
      return instruction.operands.size() == 3 ? Comparison<T>(words[1]) : nullptr;
    } else {
      return Operation<T>(op, instruction);
    }
  });
}

}  // namespace emulator::ptx
