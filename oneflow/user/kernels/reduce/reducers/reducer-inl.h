// The interface of a reducer: a struct that defines one reduction for every device. Its functions
// are templates, which the CPU engine calls with SIMD vectors and the CUDA engine with scalars.
//
// A reduction has two levels of accumulator, each made of kParts numbers ("parts"). Elements are
// loaded as `Lane`s and accumulated into a short, cheap "chain". Each chain is then widened, part
// by part, to a "state" of `Wide`s. States are merged, and the last one is finished into the
// result. For example, a float32 sum has float32 chains and float64 states.
//
// A reducer derives from Reducer, and must define:
//
//   Input, Lane, Wide      The element, chain and state types. Wide is Lane or twice its size.
//   Identity<T>()          The accumulator of no elements, where T is Lane or Wide.
//   Lift(x)                The chain that holds only the element x.
//   Merge(a, b)            Combines two chains or two states. They may come in either order.
//   Finish(state)          The result, as an element of any dtype.
//
// It may also define:
//
//   Fold(chain, x)         Adds an element that comes after those in the chain. Define it if it is
//                          cheaper than Merge(chain, Lift(x)).
//   FinishSecond(state)    A second result, such as the index that goes with a maximum.
//   Settle(state)          An expensive step just before Finish, which the CPU runs vectorized.
//   IsDecided(chain)       A mask of the chains that no further element can change. The engine may
//                          then skip the rest of the row.
//   IsReliable(state)      For an Additive reducer whose arithmetic can go out of range: a mask of
//                          the states for which it has not. The engines compute the others again.
//   LiftSafely(x)          The Lift that they use then. It takes Wide lanes, and stays in range.
//   LiftFourVectors(from)  CPU only: a faster way to reduce four vectors of one row to one chain.
//   ReduceRow(from, n)     CPU only: a faster way to reduce a contiguous row to a state, for rows
//                          of at least kMinRowLength elements.
//
// reduce/reducers/cuda/batch.cuh describes how to give a reducer a faster version for GPUs.
//
// This header is public: see docs/reference/cpp-api.md.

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
  // Whether rounding error grows with the length of a chain. If so, the engines pass each element
  // through at most 16 merges before widening. Otherwise a chain may have up to 2^15 elements.
  static constexpr bool kRounds = false;
  // Whether the last part is an element's position, as for argmax. If so, Lift and Fold also take
  // the element's offset within its chain, and the engines convert it to a position when widening.
  static constexpr bool kPositional = false;
  // The time to reduce one lane, as a multiple of the time to read it from memory.
  static constexpr int kCost = 1;
};

// The base of a reducer whose parts are all sums. It provides Identity and Merge.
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

// Returns the error for an unsupported dtype. Functors are expected to reject such calls earlier.
inline Maybe<void> NoReducerFor(const ReduceCall& call) {
  RETURN_ERROR() << Error::NotImplementedError() << "this reduction is not defined for "
                 << call.read_as;
}

// Calls the family's Run for the dtype that the call reads. It is compiled for uint16, uint32 and
// uint64 only if the family declares kTakesWideUnsigned.
template <typename Family, typename Engine>
Maybe<void> VisitFamily(const ReduceCall& call) {
  return VisitDType(call.read_as, [&]<typename T>() {
    if constexpr (WideUnsignedElement<T> && !requires { Family::kTakesWideUnsigned; }) {
      return NoReducerFor(call);
    } else {
      return Family::template Run<T, Engine>(call);
    }
  });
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

template <typename R>
concept Retries = requires(State<R> state) { R::IsReliable(state); };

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

// Replaces any NaN with the canonical quiet NaN. Otherwise a NaN's bits would depend on the order
// of operands, which the compiler chooses.
template <std::floating_point T>
OF_HOST_DEVICE T WithPlainNan(T value) {
  return IsNaN(value) ? std::numeric_limits<T>::quiet_NaN() : value;
}

// Converts a result to the element type T, rounding once. A real T ignores `imag`.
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
