// SIMD versions, for float and double, of the elementwise ops that the compiler cannot vectorize.
#if defined(ONEFLOW_USER_KERNELS_ELEMENTWISE_VECTOR_FORMS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEFLOW_USER_KERNELS_ELEMENTWISE_VECTOR_FORMS_INL_H_
#undef ONEFLOW_USER_KERNELS_ELEMENTWISE_VECTOR_FORMS_INL_H_
#else
#define ONEFLOW_USER_KERNELS_ELEMENTWISE_VECTOR_FORMS_INL_H_
#endif

#include "oneflow/user/kernels/elementwise/ops/selection.h"
#include "oneflow/user/kernels/elementwise/ops/transcendental.h"
#include "oneflow/user/kernels/simd/load-inl.h"
#include "oneflow/user/kernels/simd/math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace oneflow::kernels::HWY_NAMESPACE {

template <typename Op>
struct VectorForm {};

template <typename Op, typename T>
concept HasVectorForm = std::floating_point<T> && VectorForm<Op>::kIsDefined;

struct Defined {
  static constexpr bool kIsDefined = true;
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
#endif

}  // namespace oneflow::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // ONEFLOW_USER_KERNELS_ELEMENTWISE_VECTOR_FORMS_INL_H_
