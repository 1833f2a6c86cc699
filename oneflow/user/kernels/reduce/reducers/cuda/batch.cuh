// A "batch" is the elements that one thread holds in registers at a time (see grid.h). This file
// reduces a batch to a state. Every index into a batch must be a compile-time constant, or the
// compiler moves the batch to local memory.
#ifndef ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_CUDA_BATCH_CUH_
#define ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_CUDA_BATCH_CUH_

#include "oneflow/core/device/cuda/kernel.cuh"
#include "oneflow/user/kernels/reduce/reducers/reducer-inl.h"
#include "oneflow/user/kernels/simd/math-inl.h"

namespace oneflow::kernels::cuda_reduce {

using one_lane::Chain;
using one_lane::Parts;
using one_lane::State;

// kPacks packs of up to kLength elements. Elements beyond a pack's length are unspecified. The
// first pack is never empty.
template <typename T, int kPacks, int kLength>
struct Batch {
  __device__ __forceinline__ float count() const {
    int total = 0;
    OF_UNROLL
    for (const int length : lengths) total += length;
    return static_cast<float>(total);
  }

  __device__ __forceinline__ float first() const { return ElementCast<float>(elements[0][0]); }

  // Calls `visit(x)` with each element as a float. Unused slots may be visited too, as `padding`.
  template <typename Visit>
  __device__ __forceinline__ void ForEach(float padding, const Visit& visit) const {
    OF_UNROLL
    for (int j = 0; j < kPacks; ++j) {
      if (j > 0 && lengths[j] == 0) continue;
      OF_UNROLL
      for (int i = 0; i < kLength; ++i)
        visit(i == 0 || i < lengths[j] ? ElementCast<float>(elements[j][i]) : padding);
    }
  }

  T elements[kPacks][kLength];
  int lengths[kPacks];
  int64_t positions[kPacks];  // The position of each pack's first element.
};

// `Type` is the reducer that the CUDA engine runs in place of R.
//
// On most GPUs, float64 arithmetic is 64 times slower than float32. So this folder specializes this
// template for some reducers, with a version that reduces each batch in float32. That version
// derives from R, and adds:
//
//   kTakesBatches             true
//   Narrow                    The partial result of one batch, as Parts of floats.
//   LiftBatch(batch, narrow)  Computes it. Returns false if the elements need float64's range.
//   WidenBatch(narrow)        Converts it to a state. The default converts each part to double.
//   Finish(narrow)            The result, if the batch is the whole input. Likewise FinishSecond.
template <typename R>
struct CudaReducerFor {
  using Type = R;
};

template <typename R>
concept TakesBatches = requires { R::kTakesBatches; };

template <typename T>
concept Float32OrHalf = FloatElement<T> && sizeof(T) <= 4;

template <typename R, typename Narrow>
__device__ __forceinline__ State<R> Widen(const Narrow& narrow) {
  if constexpr (requires { R::WidenBatch(narrow); }) {
    return R::WidenBatch(narrow);
  } else {
    State<R> state;
    OF_UNROLL
    for (int k = 0; k < R::kParts; ++k) state[k] = static_cast<typename R::Wide>(narrow[k]);
    return state;
  }
}

template <bool kIsFull, typename R, typename T, int kLength>
__device__ __forceinline__ Chain<R> FoldPack(const R& reducer, const T (&elements)[kLength],
                                             int length) {
  using Lane = typename R::Lane;
  Chain<R> chain = StartChain(reducer, one_lane::ToLane<Lane>(elements[0]), Lane{0});
  OF_UNROLL
  for (int i = 1; i < kLength; ++i) {
    if (kIsFull || i < length)
      chain =
          ExtendChain(reducer, chain, one_lane::ToLane<Lane>(elements[i]), static_cast<Lane>(i));
  }
  return chain;
}

// Widens each pack before merging it, for a positional reducer that needs the true positions.
template <bool kIsFull, typename R, typename T, int kPacks, int kLength>
__device__ __forceinline__ State<R> WidenEachPack(const R& reducer,
                                                  const Batch<T, kPacks, kLength>& batch,
                                                  int64_t step) {
  using Wide = typename R::Wide;
  State<R> all = R::template Identity<Wide>();
  OF_UNROLL
  for (int j = 0; j < kPacks; ++j) {
    if (!kIsFull && batch.lengths[j] == 0) continue;
    State<R> next = Widen<R>(FoldPack<kIsFull>(reducer, batch.elements[j], batch.lengths[j]));
    Wide& position = next[R::kParts - 1];
    position = static_cast<Wide>(batch.positions[j]) + position * static_cast<Wide>(step);
    all = reducer.Merge(all, next);
  }
  return all;
}

template <bool kIsFull, typename R, typename T, int kPacks, int kLength>
__device__ __forceinline__ State<R> WidenOnce(const R& reducer,
                                              const Batch<T, kPacks, kLength>& batch,
                                              int64_t step) {
  constexpr int kLast = R::kParts - 1;
  Chain<R> all = FoldPack<kIsFull>(reducer, batch.elements[0], batch.lengths[0]);
  int64_t position = 0;
  if constexpr (R::kPositional) position = batch.positions[0] + static_cast<int>(all[kLast]) * step;
  OF_UNROLL
  for (int j = 1; j < kPacks; ++j) {
    if (!kIsFull && batch.lengths[j] == 0) continue;
    Chain<R> next = FoldPack<kIsFull>(reducer, batch.elements[j], batch.lengths[j]);
    if constexpr (R::kPositional) {
      // A Lane cannot hold a full position, so the reducer is told only which one comes first.
      const int64_t other = batch.positions[j] + static_cast<int>(next[kLast]) * step;
      all[kLast] = 1;
      next[kLast] = other < position ? 0 : 2;
      all = reducer.Merge(all, next);
      if (all[kLast] != 1) position = other;
    } else {
      all = reducer.Merge(all, next);
    }
  }
  State<R> state;
  OF_UNROLL
  for (int k = 0; k < R::kParts; ++k) state[k] = static_cast<typename R::Wide>(all[k]);
  if constexpr (R::kPositional) state[kLast] = static_cast<typename R::Wide>(position);
  return state;
}

// Reduces a batch to a state. Adjacent elements of a pack are `step` positions apart. kIsFull
// promises that every pack has its full length.
template <bool kIsFull, typename R, typename Elements>
__device__ __forceinline__ State<R> FoldBatch(const R& reducer, const Elements& batch,
                                              int64_t step) {
  if constexpr (R::kPositional && !requires { R::kOnlyComparesPositions; }) {
    return WidenEachPack<kIsFull>(reducer, batch, step);
  } else {
    return WidenOnce<kIsFull>(reducer, batch, step);
  }
}

}  // namespace oneflow::kernels::cuda_reduce

#endif  // ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_CUDA_BATCH_CUH_
