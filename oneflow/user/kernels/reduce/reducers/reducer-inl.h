// What a reducer is. It states one reduction's algebra once; the CPU engine runs it on vectors and
// the CUDA engine on single lanes.
//
// Elements are loaded as `Lane`s and folded into a chain, of kParts lanes. Chains are widened, part
// by part, to states of `Wide`s, which are merged and then finished. A reducer derives from Reducer
// and has:
//
//   Input, Lane, Wide      Wide is Lane or twice its size.
//   Identity<T>()          The Parts<T> of no elements, for T either Lane or Wide.
//   Lift(x)                The chain of one element.
//   Merge(a, b)            Joins two chains or two states, in either order.
//   Finish(state)          The result, as an element of any dtype.
//
// and may have:
//
//   Fold(chain, x)         Adds an element that comes after those in the chain, if that is cheaper
//                          than Merge(chain, Lift(x)).
//   FinishSecond(state)    Another result.
//   Settle(state)          Costly work to do on vectors of states, just before they are finished.
//   IsDecided(chain)       A mask of the chains that no other element can change. The rest of a row
//                          may then go unread.
//   LiftFourVectors(from)  On the CPU, a cheaper way to fold four vectors of one row into one.
//
// cuda/batch.cuh describes how a reducer may have a faster form for a GPU.

#if defined(ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_REDUCER_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_REDUCER_INL_H_
#undef ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_REDUCER_INL_H_
#else
#define ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_REDUCER_INL_H_
#endif

#include "oneflow/core/common/dtype.h"
#include "oneflow/user/kernels/reduce/plan.h"
#include "oneflow/user/kernels/simd/load-inl.h"

OF_BEFORE_LANES();
namespace oneflow::kernels::OF_LANES {

struct Reducer : ReduceParameters {
  static constexpr int kParts = 1;
  // Whether rounding errors grow along a chain. The engines then keep every element within 16
  // merges of the end of its chain. Otherwise a chain has up to 2^15 elements.
  static constexpr bool kRounds = false;
  // Whether the last part is a position. Lift and Fold then take each element's offset in its chain
  // as well, and the engines turn offsets into positions when they widen.
  static constexpr bool kPositional = false;
  // The time it takes per lane, as a multiple of the time to read one.
  static constexpr int kCost = 1;
};

// A reducer whose parts are all sums.
template <int kCount>
struct Additive : Reducer {
  static constexpr int kParts = kCount;

  template <typename T>
  static OF_HOST_DEVICE Parts<T, kParts> Identity() {
    return {};
  }

  template <typename V>
  static OF_HOST_DEVICE Parts<V, kParts> Merge(Parts<V, kParts> a, const Parts<V, kParts>& b) {
    OF_UNROLL
    for (int k = 0; k < kParts; ++k) a[k] = Add(a[k], b[k]);
    return a;
  }
};

template <typename R>
R MakeReducer(const ReduceParameters& parameters) {
  R reducer;
  static_cast<ReduceParameters&>(reducer) = parameters;
  return reducer;
}

// The functors let no such call through.
inline Maybe<void> NoReducerFor(const ReduceCall& call) {
  RETURN_ERROR() << Error::NotImplementedError() << "this reduction is not defined for "
                 << call.read_as;
}

template <typename R, typename V = typename R::Lane>
using Chain = Parts<V, R::kParts>;

template <typename R>
using State = Parts<typename R::Wide, R::kParts>;

template <typename R>
concept HasSecondResult =
    requires(const R& reducer, State<R> state) { reducer.FinishSecond(state); };

template <typename R>
concept Settles = requires(const R& reducer, State<R> state) { reducer.Settle(state); };

template <int kResult, typename R>
OF_HOST_DEVICE auto Result(const R& reducer, const State<R>& state) {
  if constexpr (kResult == 0) {
    return reducer.Finish(state);
  } else {
    return reducer.FinishSecond(state);
  }
}

template <typename R, typename X, typename V>
OF_HOST_DEVICE Chain<R, V> StartChain(const R& reducer, const X& x, V offset) {
  if constexpr (R::kPositional) {
    return reducer.Lift(x, offset);
  } else {
    return reducer.Lift(x);
  }
}

template <typename R, typename X, typename V>
OF_HOST_DEVICE Chain<R, V> ExtendChain(const R& reducer, const Chain<R, V>& chain, const X& x,
                                       V offset) {
  if constexpr (R::kPositional) {
    return reducer.Fold(chain, x, offset);
  } else if constexpr (requires { reducer.Fold(chain, x); }) {
    return reducer.Fold(chain, x);
  } else {
    return reducer.Merge(chain, reducer.Lift(x));
  }
}

// Which NaN an operation gives depends on the order of its operands, which compilers choose.
template <std::floating_point T>
OF_HOST_DEVICE T WithPlainNan(T value) {
  return IsNaN(value) ? std::numeric_limits<T>::quiet_NaN() : value;
}

// Rounds a result, once. A real element ignores `imag`.
template <typename T>
OF_HOST_DEVICE T MakeElement(double real, double imag = 0) {
  if constexpr (std::floating_point<T>) {
    return WithPlainNan(static_cast<T>(real));
  } else {
    return ElementCast<T>(Complex<double>{WithPlainNan(real), WithPlainNan(imag)});
  }
}

}  // namespace oneflow::kernels::OF_LANES
OF_AFTER_LANES();

#endif  // ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_REDUCER_INL_H_
