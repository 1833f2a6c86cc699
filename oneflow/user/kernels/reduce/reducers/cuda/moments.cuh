// The GPU version of Moments that reduces each batch in float32 (see CudaReducerFor in batch.cuh).
// moments-inl.h includes it.
#ifndef ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_CUDA_MOMENTS_CUH_
#define ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_CUDA_MOMENTS_CUH_

#include "oneflow/user/kernels/reduce/reducers/cuda/squares.cuh"

namespace oneflow::kernels::cuda_reduce {

// A batch is in registers, so two passes are cheap. The first finds the mean, to use as the pivot.
template <typename T>
struct BatchMoments : one_lane::Moments<T> {
  using Base = one_lane::Moments<T>;
  using Narrow = Parts<float, Base::kParts>;
  static constexpr bool kTakesBatches = true;

  template <typename Elements>
  static __device__ __forceinline__ bool LiftBatch(const Elements& batch, Narrow& narrow) {
    const float first = batch.first();
    float lead = 0;
    batch.ForEach(first, [&](float x) { lead += x - first; });
    const float pivot = first + lead / batch.count();
    float distances = 0;
    Squares squares;
    batch.ForEach(pivot, [&](float x) {
      distances += x - pivot;
      squares.Add(x - pivot);
    });
    narrow = {{pivot, distances, squares.sum, batch.count()}};
    return squares.IsAccurate();
  }

  using Base::Finish;
  __device__ __forceinline__ T Finish(const Narrow& batch) const {
    const auto divisor = static_cast<float>(this->count - this->scalar);
    // With any other divisor, the variance might exceed float32's range although its root does not.
    if (!(1 <= divisor && divisor <= 0x1p24F)) return Base::Finish(Widen<Base>(batch));
    const float shift = batch[Base::kSum] / batch[Base::kCount];
    const float squares = one_lane::Max(batch[Base::kSquares] - batch[Base::kSum] * shift, 0.0F);
    const float variance = squares / divisor;
    return ElementCast<T>(one_lane::WithPlainNan(
        this->reduction == Reduction::kDeviation ? std::sqrt(variance) : variance));
  }

  using Base::FinishSecond;
  __device__ __forceinline__ T FinishSecond(const Narrow& batch) const {
    return ElementCast<T>(batch[0] + batch[Base::kSum] / batch[Base::kCount]);
  }
};

template <Float32OrHalf T>
struct CudaReducerFor<one_lane::Moments<T>> {
  using Type = BatchMoments<T>;
};

}  // namespace oneflow::kernels::cuda_reduce

#endif  // ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_CUDA_MOMENTS_CUH_
