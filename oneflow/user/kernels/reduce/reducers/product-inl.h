// The reducers for products of integers, floats and complex numbers.

#if defined(ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_PRODUCT_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_PRODUCT_INL_H_
#undef ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_PRODUCT_INL_H_
#else
#define ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_PRODUCT_INL_H_
#endif

#include "oneflow/user/kernels/reduce/reducers/reducer-inl.h"
#include "oneflow/user/kernels/simd/math-inl.h"

OF_BEFORE_LANES();
namespace oneflow::kernels::OF_LANES {

// The product wraps on overflow.
struct IntegerProduct : Reducer {
  static constexpr int kCost = 2;

  using Input = int64_t;
  using Lane = int64_t;
  using Wide = int64_t;

  template <typename U>
  static OF_HOST_DEVICE Parts<U, 1> Identity() {
    return {{1}};
  }

  template <typename V>
  static OF_HOST_DEVICE Parts<V, 1> Lift(V x) {
    return {{x}};
  }

  template <typename V>
  static OF_HOST_DEVICE Parts<V, 1> Merge(const Parts<V, 1>& a, const Parts<V, 1>& b) {
    return {{Reinterpret<int64_t>(Mul(Reinterpret<uint64_t>(a[0]), Reinterpret<uint64_t>(b[0])))}};
  }

  static OF_HOST_DEVICE int64_t Finish(const Parts<Wide, 1>& product) { return product[0]; }
};

// The product is part[0] * 2^part[1]. Without the separate exponent, one lane could overflow while
// another underflows, giving NaN for a product that is in range.
template <typename T>
struct FloatProduct : Reducer {
  static constexpr int kParts = 2;
  // This keeps chains short enough that a product of float32 values stays within float64's range.
  static constexpr bool kRounds = true;
  static constexpr int kCost = 2;

  using Input = T;
  using Lane = double;
  using Wide = double;

  template <typename U>
  static OF_HOST_DEVICE Parts<U, 2> Identity() {
    return {{1, 0}};
  }

  template <typename V>
  static OF_HOST_DEVICE Parts<V, 2> Lift(V x) {
    if constexpr (std::same_as<T, double>) return SplitOffExponent(x);
    return {{x, Splat<V>(0)}};
  }

  template <typename V>
  static OF_HOST_DEVICE Parts<V, 2> Fold(const Parts<V, 2>& chain, V x) {
    if constexpr (std::same_as<T, double>) return Times(chain, Lift(x));
    return {{Mul(chain[0], x), chain[1]}};
  }

  template <typename V>
  static OF_HOST_DEVICE Parts<V, 2> Merge(const Parts<V, 2>& a, const Parts<V, 2>& b) {
    return Times(Normalized(a), Normalized(b));
  }

  template <typename V>
  static OF_HOST_DEVICE Parts<V, 2> Settle(const Parts<V, 2>& product) {
    return {{ApplyExponent(product[0], product[1]), Splat<V>(0)}};
  }

  static OF_HOST_DEVICE T Finish(const Parts<Wide, 2>& product) {
    return MakeElement<T>(product[0]);
  }

  template <typename V>
  static OF_HOST_DEVICE Parts<V, 2> Times(const Parts<V, 2>& a, const Parts<V, 2>& b) {
    return {{Mul(a[0], b[0]), Add(a[1], b[1])}};
  }

  template <typename V>
  static OF_HOST_DEVICE Parts<V, 2> Normalized(const Parts<V, 2>& a) {
    const Parts<V, 2> split = SplitOffExponent(a[0]);
    return {{split[0], Add(a[1], split[1])}};
  }
};

template <typename T>
struct ComplexProduct : Reducer {
  static constexpr int kParts = 2;
  static constexpr int kCost = 2;

  using Input = T;
  using Lane = double;
  using Wide = double;

  template <typename U>
  static OF_HOST_DEVICE Parts<U, 2> Identity() {
    return {{1, 0}};
  }

  template <typename V>
  static OF_HOST_DEVICE Parts<V, 2> Lift(const Parts<V, 2>& z) {
    return z;
  }

  template <typename V>
  static OF_HOST_DEVICE Parts<V, 2> Merge(const Parts<V, 2>& a, const Parts<V, 2>& b) {
    return {{Sub(Mul(a[0], b[0]), Mul(a[1], b[1])), Add(Mul(a[0], b[1]), Mul(a[1], b[0]))}};
  }

  static OF_HOST_DEVICE T Finish(const Parts<Wide, 2>& product) {
    return MakeElement<T>(product[0], product[1]);
  }
};

// Integers must be read as int64.
OF_REDUCTION(Product);

struct ProductFamily {
  template <typename T, typename Engine>
  static Maybe<void> Run(const ReduceCall& call) {
    if constexpr (ComplexElement<T>) {
      return Engine::template Run<ComplexProduct<T>>(call);
    } else if constexpr (FloatElement<T>) {
      return Engine::template Run<FloatProduct<T>>(call);
    } else if constexpr (std::same_as<T, int64_t>) {
      return Engine::template Run<IntegerProduct>(call);
    } else {
      return NoReducerFor(call);
    }
  }
};

}  // namespace oneflow::kernels::OF_LANES
OF_AFTER_LANES();

#ifndef HWY_NAMESPACE
#include "oneflow/user/kernels/reduce/reducers/cuda/product.cuh"
#endif

#endif  // ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_PRODUCT_INL_H_
