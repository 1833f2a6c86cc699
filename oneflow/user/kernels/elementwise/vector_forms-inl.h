// SIMD versions, for float and double, of the elementwise ops that the compiler cannot vectorize.
#if defined(ONEFLOW_USER_KERNELS_ELEMENTWISE_VECTOR_FORMS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEFLOW_USER_KERNELS_ELEMENTWISE_VECTOR_FORMS_INL_H_
#undef ONEFLOW_USER_KERNELS_ELEMENTWISE_VECTOR_FORMS_INL_H_
#else
#define ONEFLOW_USER_KERNELS_ELEMENTWISE_VECTOR_FORMS_INL_H_
#endif

#include "oneflow/user/kernels/elementwise/ops/activations.h"
#include "oneflow/user/kernels/elementwise/ops/gradients.h"
#include "oneflow/user/kernels/elementwise/ops/logarithm.h"
#include "oneflow/user/kernels/elementwise/ops/selection.h"
#include "oneflow/user/kernels/elementwise/ops/transcendental.h"
#include "oneflow/user/kernels/simd/load-inl.h"
#include "oneflow/user/kernels/simd/math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace oneflow::kernels::HWY_NAMESPACE {

template <typename Op>
struct VectorForm {};

template <typename Op, typename T>
concept HasVectorForm = std::floating_point<T> && sizeof(T) >= VectorForm<Op>::kMinSize;

struct Defined {
  static constexpr size_t kMinSize = sizeof(float);
};

struct DefinedForDouble {
  static constexpr size_t kMinSize = sizeof(double);
};

template <>
struct VectorForm<ops::Clamp> : Defined {
  template <typename V>
  HWY_INLINE static V Apply(V x, V low, V high) {
    return ExtremeOrNan<false>(ExtremeOrNan<true>(x, low), high);
  }
};

// glibc's vector exp falls back to scalar code for large or infinite arguments, which are common in
// masked inputs.
template <>
struct VectorForm<ops::Exp> : Defined {
  template <typename V>
  HWY_INLINE static V Apply(V x) {
    return ExpOfAny(x);
  }
};

template <>
struct VectorForm<ops::Sigmoid> : Defined {
  template <typename V>
  HWY_INLINE static V Apply(V x) {
    const V one = Splat<V>(1);
    const V small = ExpOfAny(Neg(Abs(x)));
    return Div(IfThenElse(Lt(x, Splat<V>(0)), small, one), Add(one, small));
  }
};

#ifdef ONEFLOW_WITH_LIBMVEC
template <typename Op>
  requires Op::kHasLibmvec
struct VectorForm<Op> : Defined {
  template <typename V, typename... Others>
  HWY_INLINE static V Apply(V x, Others... others) {
    return V{Op::Libmvec(x.raw, others.raw...)};
  }
};

// libmvec misses the whole number at some powers of ten, so results near one are computed again.
template <>
struct VectorForm<ops::Log10> : Defined {
  template <typename V>
  HWY_INLINE static V Apply(V x) {
    const hn::DFromV<V> tag;
    const V quick{ops::Log10::Libmvec(x.raw)};
    const V miss = Abs(Sub(quick, hn::Round(quick)));
    const auto is_near = And(Lt(Splat<V>(0), miss), Lt(miss, Splat<V>(0x1p-15)));
    if (hn::AllFalse(tag, is_near)) return quick;
    hn::TFromV<V> lanes[hn::MaxLanes(tag)];
    hn::StoreU(x, tag, lanes);
    for (auto& lane : lanes) lane = std::log10(lane);
    return IfThenElse(is_near, hn::LoadU(tag, lanes), quick);
  }
};

// These follow the scalar forms in ops/.

template <>
struct VectorForm<ops::LogAddExp> : Defined {
  template <typename V>
  HWY_INLINE static V Apply(V a, V b, V rate) {
    const V gap = IfThenElse(Eq(a, b), Splat<V>(0), Abs(Sub(a, b)));
    const V rest = VectorForm<ops::Log1p>::Apply(ExpOfAny(Mul(Neg(gap), rate)));
    return Add(IfThenElse(Lt(a, b), b, a), Div(rest, rate));
  }
};

template <>
struct VectorForm<ops::XLogY> : Defined {
  template <typename V>
  HWY_INLINE static V Apply(V x, V y) {
    return IfThenElse(And(Eq(x, Splat<V>(0)), Eq(y, y)), Splat<V>(0),
                      Mul(x, VectorForm<ops::Log>::Apply(y)));
  }
};

template <typename V>
HWY_INLINE V TimesPower(V factor, V base, V exponent) {
  const V power = VectorForm<ops::Pow>::Apply(base, exponent);
  const auto is_extreme =
      Or(Lt(Abs(power), Splat<V>(0x1p-1022)), Eq(Abs(power), Splat<V>(HUGE_VAL)));
  if (hn::AllFalse(hn::DFromV<V>(), is_extreme)) return Mul(factor, power);
  const V root = VectorForm<ops::Pow>::Apply(Abs(base), Mul(exponent, Splat<V>(0.25)));
  return IfThenElse(is_extreme, Mul(Mul(Mul(Mul(factor, CopySign(root, power)), root), root), root),
                    Mul(factor, power));
}

template <>
struct VectorForm<ops::PowBaseGrad> : DefinedForDouble {
  template <typename V>
  HWY_INLINE static V Apply(V grad, V base, V exponent) {
    const V one = Splat<V>(1);
    const V zero = Splat<V>(0);
    const V infinity = Splat<V>(HUGE_VAL);
    const V number = IfThenElse(Eq(exponent, zero), one, base);
    const V product = Mul(grad, exponent);
    const auto is_late = Or(Lt(Abs(product), Splat<V>(0x1p-1022)), Eq(Abs(product), infinity));
    const V slope = Mul(TimesPower(IfThenElse(is_late, grad, product), number, Sub(exponent, one)),
                        IfThenElse(is_late, exponent, one));
    const V lost = Sub(exponent, Add(Sub(exponent, one), one));
    const auto is_far = And(And(Lt(zero, number), Lt(number, infinity)),
                            Or(Lt(number, Splat<V>(0x1p-4)), Lt(Splat<V>(0x1p4), number)));
    const auto is_off = And(is_far, And(Lt(zero, Abs(lost)), Lt(Abs(exponent), one)));
    if (hn::AllFalse(hn::DFromV<V>(), is_off)) return slope;
    return IfThenElse(is_off, Mul(slope, VectorForm<ops::Pow>::Apply(number, lost)), slope);
  }
};

template <>
struct VectorForm<ops::PowExponentGrad> : DefinedForDouble {
  template <typename V>
  HWY_INLINE static V Apply(V grad, V base, V exponent) {
    const V zero = Splat<V>(0);
    const V number = IfThenElse(And(Eq(base, zero), Le(zero, exponent)), Splat<V>(1), base);
    return TimesPower(Mul(grad, VectorForm<ops::Log>::Apply(number)), number, exponent);
  }
};

template <>
struct VectorForm<ops::NormGrad> : DefinedForDouble {
  template <typename V>
  HWY_INLINE static V Apply(V x, V grad, V norm, V order) {
    const V zero = Splat<V>(0);
    const V one = Splat<V>(1);
    const auto is_flat = Or(Eq(x, zero), Eq(norm, zero));
    return TimesPower(IfThenZeroElse(is_flat, IfThenElse(Lt(x, zero), Neg(grad), grad)),
                      IfThenElse(is_flat, one, Div(Abs(x), norm)), Sub(order, one));
  }
};

// Returns {distance, probability}, as in ops::Tail.
template <typename V>
HWY_INLINE Parts<V, 2> NormalTail(V x) {
  const V cap = Splat<V>(ops::kMaxTailDistance);
  const V a = IfThenElse(Lt(cap, Abs(x)), cap, Abs(x));
  return {{a, Mul(VectorForm<ops::Erfc>::Apply(Mul(a, Splat<V>(1 / std::numbers::sqrt2))),
                  Splat<V>(0.5))}};
}

template <>
struct VectorForm<ops::Gelu> : DefinedForDouble {
  template <typename V>
  HWY_INLINE static V Apply(V x) {
    const Parts<V, 2> tail = NormalTail(x);
    return Sub(IfThenElseZero(Lt(Splat<V>(0), x), x), Mul(tail[0], tail[1]));
  }
};

template <>
struct VectorForm<ops::GeluGrad> : DefinedForDouble {
  template <typename V>
  HWY_INLINE static V Apply(V grad, V x) {
    const Parts<V, 2> tail = NormalTail(x);
    const V bell = ExpOfNonPositive(Mul(Mul(tail[0], tail[0]), Splat<V>(-0.5)));
    const V below = Sub(
        tail[1], Mul(tail[0], Mul(bell, Splat<V>(std::numbers::inv_sqrtpi / std::numbers::sqrt2))));
    return Mul(grad, IfThenElse(Lt(Splat<V>(0), x), Sub(Splat<V>(1), below), below));
  }
};
#endif

}  // namespace oneflow::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // ONEFLOW_USER_KERNELS_ELEMENTWISE_VECTOR_FORMS_INL_H_
