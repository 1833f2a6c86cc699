// Declares the part of the cuBLAS API that we use, since a CUDA toolkit may lack its headers.
#ifndef ONEFLOW_USER_KERNELS_MATMUL_CUBLAS_ABI_H_
#define ONEFLOW_USER_KERNELS_MATMUL_CUBLAS_ABI_H_

#include <cuda_runtime.h>

namespace oneflow::cublas {

using Handle = struct Context*;

enum Status : int { kSuccess = 0, kAllocationFailed = 3, kInvalidValue = 7 };
enum Operation : int { kAsItIs = 0, kTransposed = 1 };
enum DataType : int {
  kFloat32 = 0,
  kFloat64 = 1,
  kFloat16 = 2,
  kComplex64 = 4,
  kComplex128 = 5,
  kBFloat16 = 14
};
enum ComputeType : int { kCompute32 = 68, kCompute64 = 70 };
inline constexpr int kDefaultAlgorithm = -1;
inline constexpr int kNoReducedPrecisionReduction = 16;

using Create = Status(Handle* handle);
using SetStream = Status(Handle handle, cudaStream_t stream);
using SetMathMode = Status(Handle handle, int mode);
using GetStatusString = const char*(Status status);
// The matrices are column-major, and the strides count elements.
using GemmStridedBatchedEx = Status(Handle handle, Operation form_a, Operation form_b, int m, int n,
                                    int k, const void* alpha, const void* a, DataType type_a,
                                    int lda, long long stride_a, const void* b, DataType type_b,
                                    int ldb, long long stride_b, const void* beta, void* c,
                                    DataType type_c, int ldc, long long stride_c, int batch,
                                    ComputeType compute, int algorithm);

}  // namespace oneflow::cublas

#endif  // ONEFLOW_USER_KERNELS_MATMUL_CUBLAS_ABI_H_
