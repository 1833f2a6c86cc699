#if defined(ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_SUM_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_SUM_INL_H_
#undef ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_SUM_INL_H_
#else
#define ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_SUM_INL_H_
#endif

#include "oneflow/user/kernels/reduce/reducers/reducer-inl.h"

OF_BEFORE_LANES();
namespace oneflow::kernels::OF_LANES {

template <typename T>
struct Sum : Reducer {
  static constexpr bool kIsInteger = IsIntegerOrBool(kDTypeOf<T>);
  static constexpr int kParts = ComplexElement<T> ? 2 : 1;
  static constexpr bool kRounds = !kIsInteger;

  using Input = T;
  using Lane = std::conditional_t<kIsInteger, std::conditional_t<sizeof(T) <= 2, int32_t, int64_t>,
                                  std::conditional_t<alignof(T) <= 4, float, double>>;
  using Wide = std::conditional_t<kIsInteger, int64_t, double>;

  template <typename U>
  static OF_HOST_DEVICE Parts<U, kParts> Identity() {
    return {};
  }

  template <typename X>
  static OF_HOST_DEVICE auto Lift(const X& x) {
    if constexpr (ComplexElement<T>) {
      return x;
    } else {
      return Parts<X, 1>{{x}};
    }
  }

  template <typename V>
  static OF_HOST_DEVICE Parts<V, kParts> Merge(Parts<V, kParts> a, const Parts<V, kParts>& b) {
    OF_UNROLL
    for (int k = 0; k < kParts; ++k) a[k] = Add(a[k], b[k]);
    return a;
  }

  // Adding 0 makes a sum of negative zeros 0, whether or not an engine padded it.
  static OF_HOST_DEVICE auto Finish(const Parts<Wide, kParts>& sum) {
    if constexpr (kIsInteger) {
      return sum[0];
    } else if constexpr (ComplexElement<T>) {
      return ElementCast<T>(
          Complex<double>{WithPlainNan(sum[0] + 0.0), WithPlainNan(sum[1] + 0.0)});
    } else {
      return ElementCast<T>(WithPlainNan(sum[0] + 0.0));
    }
  }
};

struct SumFamily {
  template <typename T, typename Engine>
  static Maybe<void> Run(const ReduceCall& call) {
    return Engine::template Run<Sum<T>>(call);
  }
};

}  // namespace oneflow::kernels::OF_LANES
OF_AFTER_LANES();

#endif  // ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_SUM_INL_H_
