// The GPU version of ComplexLogSumExp, included by scaled_sum-inl.h. CUDA's sin and cos use local
// memory for the range reduction of large angles, which would give the kernel a stack frame.
#ifndef ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_CUDA_COMPLEX_LOGSUMEXP_CUH_
#define ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_CUDA_COMPLEX_LOGSUMEXP_CUH_

#include <numbers>

#include "oneflow/user/kernels/reduce/reducers/cuda/batch.cuh"

namespace oneflow::kernels::cuda_reduce {

// The bits of 1 / (2 pi), starting with the 64 zero bits before the binary point.
static __device__ const uint64_t kTurnsPerRadian[] = {
    0x0000000000000000, 0x28BE60DB9391054A, 0x7F09D5F47D4D3770, 0x36D8A5664F10E410,
    0x7F9458EAF7AEF158, 0x6DC91B8E909374B8, 0x01924BBA82746487, 0x3F877AC72C4A69CF,
    0xBA208D7D4BAED121, 0x3A671C09AD17DF90, 0x4E64758E60D4CE7D, 0x272117E2EF7E4A0E,
    0xC7FE25FFF7816603, 0xFBCBC462D6829B47, 0xDB4D9FB3C9F2C26D, 0xD3D18FD9A797FA8B,
    0x5D49EEB1FAF97C5E, 0xCF41CE7DE294A4BA, 0x9AFED7EC47E35742};

// Returns the angle in units of pi, modulo whole turns. This is Payne-Hanek range reduction: the
// bits of 1 / (2 pi) that would contribute only whole turns are skipped.
__device__ __forceinline__ double HalfTurns(double radians) {
  const double size = std::fabs(radians);
  if (!(4 < size && size < one_lane::kHighest<double>)) return radians * std::numbers::inv_pi;
  // The size is digits * 2^exponent.
  const auto bits = std::bit_cast<uint64_t>(size);
  const uint64_t digits = (bits & ((uint64_t{1} << 52) - 1)) | uint64_t{1} << 52;
  const int exponent = static_cast<int>(bits >> 52) - 1075;
  const uint64_t* const words = kTurnsPerRadian + ((exponent + 64) >> 6);
  const int shift = (exponent + 64) & 63;
  const auto window = [&](int k) { return words[k] << shift | words[k + 1] >> 1 >> (63 - shift); };
  const auto turn = static_cast<int64_t>(digits * window(0) + __umul64hi(digits, window(1)));
  return static_cast<double>(turn) * (radians < 0 ? -0x1p-63 : 0x1p-63);
}

struct ComplexLogSumExpOnCuda : one_lane::ComplexLogSumExp {
  static __device__ __forceinline__ Parts<double, 3> Lift(const Parts<double, 2>& z) {
    double sine = 0;
    double cosine = 0;
    sincospi(HalfTurns(IsNan(z[0]) ? z[0] : z[1]), &sine, &cosine);
    return {{z[0], cosine, sine}};
  }
};

template <>
struct CudaReducerFor<one_lane::ComplexLogSumExp> {
  using Type = ComplexLogSumExpOnCuda;
};

}  // namespace oneflow::kernels::cuda_reduce

#endif  // ONEFLOW_USER_KERNELS_REDUCE_REDUCERS_CUDA_COMPLEX_LOGSUMEXP_CUH_
