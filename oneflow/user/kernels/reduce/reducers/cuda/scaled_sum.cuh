// The GPU versions of LogSumExp and AnyNorm that reduce each batch in float32 (see CudaReducerFor
// in batch.cuh). Each makes two passes over a batch: one to find the element with the largest term,
// and one to sum the terms. scaled_sum-inl.h includes this file.
#ifndef ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_CUDA_SCALED_SUM_CUH_
#define ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_CUDA_SCALED_SUM_CUH_

#include "oneflow/user/kernels/reduce/reducers/cuda/batch.cuh"

namespace oneflow::kernels::cuda_reduce {

// Returns e^x for x <= 0, using float32 functions. A sum may be rescaled by very many ratios near
// 1, so the error must shrink as x approaches 0.
__device__ __forceinline__ double RescalingRatio(float x) {
  const bool is_near_one = x > -0.5F;
  const double part = is_near_one ? std::expm1(x) : std::exp(x);
  return part + (is_near_one ? 1.0 : 0.0);
}

__device__ __forceinline__ Parts<float, 2> Narrowed(const Parts<double, 2>& state) {
  return {{static_cast<float>(state[0]), static_cast<float>(state[1])}};
}

// A NaN input propagates through the sum (the second part), whatever the maximum is.
template <typename T>
struct BatchLogSumExp : one_lane::LogSumExp<T> {
  using Base = one_lane::LogSumExp<T>;
  using Narrow = Parts<float, 2>;
  static constexpr bool kTakesBatches = true;

  template <typename Elements>
  static __device__ __forceinline__ bool LiftBatch(const Elements& batch, Narrow& narrow) {
    constexpr float kNothing = one_lane::kLowest<float>;
    float largest = kNothing;
    batch.ForEach(kNothing, [&](float x) { largest = std::fmax(largest, x); });
    float sum = 0;
    batch.ForEach(kNothing, [&](float x) { sum += std::exp(x == largest ? 0 : x - largest); });
    narrow = {{largest, sum}};
    return true;
  }

  using Base::Merge;
  static __device__ __forceinline__ Parts<double, 2> Merge(const Parts<double, 2>& a,
                                                           const Parts<double, 2>& b) {
    const auto x = static_cast<float>(a[0]);
    const auto y = static_cast<float>(b[0]);
    return one_lane::AddTerms(a, b, x < y, RescalingRatio(x == y ? 0 : -std::fabs(x - y)));
  }

  // Finish computes in float32 directly, so the base class's Settle step is removed.
  void Settle() const = delete;

  __device__ __forceinline__ float Finish(const Parts<double, 2>& state) const {
    return Finish(Narrowed(state));
  }
  __device__ __forceinline__ float FinishSecond(const Parts<double, 2>& state) const {
    return FinishSecond(Narrowed(state));
  }

  __device__ __forceinline__ float Finish(const Narrow& all) const {
    return one_lane::WithPlainNan(
        this->reduction == Reduction::kLogSumExp ? all[0] + std::log(all[1]) : all[0]);
  }

  // If the maximum is infinite, every softmax output is NaN.
  __device__ __forceinline__ float FinishSecond(const Narrow& all) const {
    const float total = this->reduction == Reduction::kSoftmax ? 1 / all[1] : std::log(all[1]);
    return one_lane::WithPlainNan(total + all[0] * 0);
  }
};

template <Float32OrHalf T>
struct CudaReducerFor<one_lane::LogSumExp<T>> {
  using Type = BatchLogSumExp<T>;
};

// Requires |p| >= 0.5 for the order p. A term that underflows float32 is then negligible, and
// taking the root does not magnify the terms' errors much.
template <bool kNegative>
struct BatchAnyNorm : one_lane::AnyNorm<float, kNegative> {
  using Base = one_lane::AnyNorm<float, kNegative>;
  using Narrow = Parts<float, 2>;
  static constexpr bool kTakesBatches = true;
  // Up to this sum, the root is as accurate in float32 as the terms are.
  static constexpr float kSmallSum = 256;

  // A finite exponent keeps a ratio of 1 from giving NaN.
  __device__ __forceinline__ float Exponent() const {
    return one_lane::Min(std::fabs(static_cast<float>(this->scalar)), 1e30F);
  }

  template <typename Elements>
  __device__ __forceinline__ bool LiftBatch(const Elements& batch, Narrow& narrow) const {
    constexpr float kNothing = kNegative ? one_lane::kHighest<float> : 0;
    float leader = kNothing;
    batch.ForEach(kNothing, [&](float x) {
      leader = kNegative ? std::fmin(leader, std::fabs(x)) : std::fmax(leader, std::fabs(x));
    });
    const float exponent = Exponent();
    float sum = 0;
    batch.ForEach(kNothing, [&](float x) {
      const float size = std::fabs(x);
      const float ratio = size == leader ? 1 : kNegative ? leader / size : size / leader;
      sum += std::exp2(exponent * std::log2(ratio));
    });
    narrow = {{leader, sum}};
    return true;
  }

  __device__ __forceinline__ Parts<double, 2> Merge(const Parts<double, 2>& a,
                                                    const Parts<double, 2>& b) const {
    const auto x = static_cast<float>(a[0]);
    const auto y = static_cast<float>(b[0]);
    const float less = one_lane::Min(x, y);
    const float more = one_lane::Max(x, y);
    const float log = x == y            ? 0
                      : less > more / 2 ? std::log1p((less - more) / more)
                                        : std::log(less / more);
    return one_lane::AddTerms(a, b, kNegative ? y < x : x < y, RescalingRatio(Exponent() * log));
  }

  __device__ __forceinline__ float Finish(const Narrow& all) const {
    if (IsNan(all[1])) return one_lane::WithPlainNan(all[1]);
    if (all[0] == 0 || all[0] == one_lane::kHighest<float>) return all[0];
    return all[0] * std::pow(all[1], 1 / (kNegative ? -Exponent() : Exponent()));
  }

  __device__ __forceinline__ float Finish(const Parts<double, 2>& state) const {
    const Narrow narrow = Narrowed(state);
    return narrow[1] > kSmallSum ? static_cast<float>(Base::Finish(state)) : Finish(narrow);
  }
};

template <bool kNegative>
struct CudaReducerFor<one_lane::AnyNorm<float, kNegative>> {
  using Type = BatchAnyNorm<kNegative>;
};

}  // namespace oneflow::kernels::cuda_reduce

#endif  // ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_CUDA_SCALED_SUM_CUH_
