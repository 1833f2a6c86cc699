// The GPU version of FloatProduct that reduces each batch in float32 (see CudaReducerFor in
// batch.cuh). product-inl.h includes it.
#ifndef ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_CUDA_PRODUCT_CUH_
#define ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_CUDA_PRODUCT_CUH_

#include "oneflow/user/kernels/reduce/reducers/cuda/batch.cuh"

namespace oneflow::kernels::cuda_reduce {

// A batch's product is (high + low) * 2^exponent. `low` collects the rounding errors of `high`,
// which a fused multiply-add gives exactly, so the two have about 44 bits.
template <typename T>
struct BatchProduct : one_lane::FloatProduct<T> {
  using Narrow = Parts<float, 3>;
  static constexpr bool kTakesBatches = true;

  template <typename Elements>
  static __device__ __forceinline__ bool LiftBatch(const Elements& batch, Narrow& narrow) {
    float high = 1;
    float low = 0;
    int exponent = 0;
    bool is_ordinary = true;
    batch.ForEach(1, [&](float x) {
      const auto bits = std::bit_cast<uint32_t>(x);
      const auto biased = static_cast<int>(bits >> 23 & 0xFF);
      is_ordinary &= (0 < biased && biased < 0xFF) || x == 0;
      const float fraction = x == 0 ? x : std::bit_cast<float>((bits & 0x807FFFFFU) | 0x3F800000U);
      const float product = high * fraction;
      low = std::fma(low, fraction, std::fma(high, fraction, -product));
      high = product;
      exponent += biased - 127;
    });
    // For a zero product, `low` gets the same sign as `high`, so that their sum keeps that sign.
    narrow = {{high, high == 0 ? high : low, static_cast<float>(exponent)}};
    return is_ordinary;
  }

  static __device__ __forceinline__ Parts<double, 2> WidenBatch(const Narrow& batch) {
    return {{double{batch[0]} + double{batch[1]}, batch[2]}};
  }

  using one_lane::FloatProduct<T>::Finish;
  static __device__ __forceinline__ T Finish(const Narrow& batch) {
    return ElementCast<T>(std::ldexp(batch[0] + batch[1], static_cast<int>(batch[2])));
  }
};

template <Float32OrHalf T>
struct CudaReducerFor<one_lane::FloatProduct<T>> {
  using Type = BatchProduct<T>;
};

}  // namespace oneflow::kernels::cuda_reduce

#endif  // ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_CUDA_PRODUCT_CUH_
