// Runs plain loops with the widest vectors that the processor has, without Highway.
#ifndef ONEFLOW_USER_KERNELS_SIMD_VECTORIZED_H_
#define ONEFLOW_USER_KERNELS_SIMD_VECTORIZED_H_

#include "oneflow/core/device/cpu/simd_target.h"

namespace oneflow::kernels {

namespace detail {

#if defined(__x86_64__) && !defined(__CUDACC__)
template <typename Loops>
[[gnu::flatten, gnu::target("avx2,fma,avx512f,avx512vl,avx512dq,avx512bw")]] void RunWithAvx512(
    const Loops& loops) {
  loops();
}

template <typename Loops>
[[gnu::flatten, gnu::target("avx2,fma")]] void RunWithAvx2(const Loops& loops) {
  loops();
}
#endif

}  // namespace detail

// Calls `loops`. It is compiled once for each SIMD target, with all that it calls inlined, and the
// compiler vectorizes what it can. The results are the same on every target.
template <typename Loops>
void RunVectorized(const Loops& loops) {
#if defined(__x86_64__) && !defined(__CUDACC__)
  if (cpu::VectorBytes() == 64) return detail::RunWithAvx512(loops);
  if (cpu::VectorBytes() == 32) return detail::RunWithAvx2(loops);
#endif
  loops();
}

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_SIMD_VECTORIZED_H_
