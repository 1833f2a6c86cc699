// A positional reducer whose position may be "none", and so is more than something to compare.
#if defined(FIRST_POSITIVE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef FIRST_POSITIVE_INL_H_
#undef FIRST_POSITIVE_INL_H_
#else
#define FIRST_POSITIVE_INL_H_
#endif

#include "oneflow/user/kernels/reduce/reducers/reducer-inl.h"

OF_BEFORE_LANES();
namespace oneflow::kernels::OF_LANES {

struct FirstPositive : Reducer {
  static constexpr bool kPositional = true;

  using Input = double;
  using Lane = double;
  using Wide = double;
  using Narrow = float;  // The engines must not mistake it for a name of theirs.

  template <typename U>
  static OF_HOST_DEVICE Parts<U, 1> Identity() {
    return {{kHighest<U>}};
  }

  template <typename V>
  static OF_HOST_DEVICE Parts<V, 1> Lift(V x, V offset) {
    return {{IfThenElse(Lt(Splat<V>(0), x), offset, Splat<V>(kHighest<Lane>))}};
  }

  template <typename V>
  static OF_HOST_DEVICE Parts<V, 1> Fold(const Parts<V, 1>& first, V x, V offset) {
    return Merge(first, Lift(x, offset));
  }

  template <typename V>
  static OF_HOST_DEVICE Parts<V, 1> Merge(const Parts<V, 1>& a, const Parts<V, 1>& b) {
    return {{Min(a[0], b[0])}};
  }

  static OF_HOST_DEVICE double Finish(const Parts<Wide, 1>& first) { return first[0]; }
};

struct FirstPositiveFamily {
  template <typename T, typename Engine>
  static Maybe<void> Run(const ReduceCall& call) {
    return Engine::template Run<FirstPositive>(call);
  }
};

}  // namespace oneflow::kernels::OF_LANES
OF_AFTER_LANES();

#endif  // FIRST_POSITIVE_INL_H_
