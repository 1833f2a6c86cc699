// Macros for code that is compiled for both the CPU and CUDA.

#ifndef ONEFLOW_CORE_COMMON_HOST_DEVICE_H_
#define ONEFLOW_CORE_COMMON_HOST_DEVICE_H_

// Marks a small function that CPU and CUDA kernels share. It is always inlined, so that it is
// compiled for the SIMD target of its caller.
#ifdef __CUDACC__
#define OF_HOST_DEVICE __host__ __device__ __forceinline__
#else
#define OF_HOST_DEVICE inline __attribute__((always_inline))
#endif

// Marks a function that CPU and CUDA kernels share but never inline, as it is large or rarely run.
#ifdef __CUDACC__
#define OF_HOST_DEVICE_CALL __host__ __device__ __attribute__((noinline))
#else
#define OF_HOST_DEVICE_CALL __attribute__((noinline))
#endif

// Unrolls the next loop, whose count is a small constant, so that its arrays stay in registers.
#if defined(__CUDA_ARCH__)
#define OF_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define OF_UNROLL
#else
#define OF_UNROLL _Pragma("GCC unroll 16")
#endif

#endif  // ONEFLOW_CORE_COMMON_HOST_DEVICE_H_
