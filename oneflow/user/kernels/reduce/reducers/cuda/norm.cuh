// The GPU version of TwoNorm that reduces each batch in float32 (see CudaReducerFor in batch.cuh).
// norm-inl.h includes it.
#ifndef ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_CUDA_NORM_CUH_
#define ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_CUDA_NORM_CUH_

#include "oneflow/user/kernels/reduce/reducers/cuda/squares.cuh"

namespace oneflow::kernels::cuda_reduce {

template <typename T>
struct BatchTwoNorm : one_lane::TwoNorm<T> {
  using Narrow = Parts<float, 1>;
  static constexpr bool kTakesBatches = true;

  template <typename Elements>
  static __device__ __forceinline__ bool LiftBatch(const Elements& batch, Narrow& narrow) {
    Squares squares;
    batch.ForEach(0, [&](float x) { squares.Add(x); });
    narrow = {{squares.sum}};
    return squares.IsAccurate();
  }

  using one_lane::TwoNorm<T>::Finish;
  static __device__ __forceinline__ T Finish(const Narrow& squares) {
    return ElementCast<T>(std::sqrt(squares[0]));
  }
};

template <Float32OrHalf T>
struct CudaReducerFor<one_lane::TwoNorm<T>> {
  using Type = BatchTwoNorm<T>;
};

}  // namespace oneflow::kernels::cuda_reduce

#endif  // ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_CUDA_NORM_CUH_
