// The ops that a compiler cannot vectorize, as functions of whole vectors of floats or doubles.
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

// glibc's leaves its vectors for every large or infinite argument, which masks are full of.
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

// The rest are glibc's vector functions, under the names that the x86-64 vector ABI gives them.
// Where there are none, the ops run an element at a time.
#ifdef ONEFLOW_WITH_LIBMVEC

#undef OF_FLOATS
#undef OF_DOUBLES
#if HWY_TARGET <= HWY_AVX3
#define OF_FLOATS "_ZGVeN16"
#define OF_DOUBLES "_ZGVeN8"
#elif HWY_TARGET == HWY_AVX2
#define OF_FLOATS "_ZGVdN8"
#define OF_DOUBLES "_ZGVdN4"
#else
#define OF_FLOATS "_ZGVbN4"
#define OF_DOUBLES "_ZGVbN2"
#endif

using RawFloats = decltype(Vector<float>::raw);
using RawDoubles = decltype(Vector<double>::raw);

#define OF_FROM_LIBMVEC(Op, symbol, ...)                      \
  namespace libmvec {                                         \
  namespace floats {                                          \
  using Raw = RawFloats;                                      \
  Raw Op(__VA_ARGS__) __asm__(OF_FLOATS symbol "f");          \
  }                                                           \
  namespace doubles {                                         \
  using Raw = RawDoubles;                                     \
  Raw Op(__VA_ARGS__) __asm__(OF_DOUBLES symbol);             \
  }                                                           \
  }                                                           \
  template <>                                                 \
  struct VectorForm<ops::Op> : Defined {                      \
    template <typename V, typename... Others>                 \
    HWY_INLINE static V Apply(V x, Others... others) {        \
      if constexpr (sizeof(LaneOf<V>) == 4) {                 \
        return V{libmvec::floats::Op(x.raw, others.raw...)};  \
      } else {                                                \
        return V{libmvec::doubles::Op(x.raw, others.raw...)}; \
      }                                                       \
    }                                                         \
  };
OF_FROM_LIBMVEC(Expm1, "v_expm1", Raw)
OF_FROM_LIBMVEC(Log, "v_log", Raw)
OF_FROM_LIBMVEC(Log1p, "v_log1p", Raw)
OF_FROM_LIBMVEC(Sin, "v_sin", Raw)
OF_FROM_LIBMVEC(Cos, "v_cos", Raw)
OF_FROM_LIBMVEC(Tanh, "v_tanh", Raw)
OF_FROM_LIBMVEC(Erf, "v_erf", Raw)
OF_FROM_LIBMVEC(Pow, "vv_pow", Raw, Raw)
#undef OF_FROM_LIBMVEC

#endif  // ONEFLOW_WITH_LIBMVEC

}  // namespace oneflow::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // ONEFLOW_USER_KERNELS_ELEMENTWISE_VECTOR_FORMS_INL_H_
