// A stand-in for the part of cuBLAS that we use. It refuses what the manual says that cuBLAS
// refuses.
#include <complex>

#include "ci/emulator/cuda_runtime.h"
#include "oneflow/core/common/scalar.h"
#include "oneflow/user/kernels/matmul/cublas_abi.h"

using namespace oneflow;
using namespace oneflow::cublas;

struct oneflow::cublas::Context {
  cudaStream_t stream = nullptr;
};

namespace {

DType DTypeOf(DataType type) {
  switch (type) {
    case kFloat16: return DType::kFloat16;
    case kBFloat16: return DType::kBFloat16;
    case kFloat32: return DType::kFloat32;
    case kFloat64: return DType::kFloat64;
    case kComplex64: return DType::kComplex64;
    case kComplex128: break;
  }
  return DType::kComplex128;
}

std::complex<double> Read(const void* data, int64_t index, DType dtype) {
  const auto [real, imag] =
      Scalar::Load(static_cast<const std::byte*>(data) + index * SizeOf(dtype), dtype)
          .As<Complex<double>>();
  return {real, imag};
}

}  // namespace

extern "C" {

Create cublasCreate_v2;
SetStream cublasSetStream_v2;
SetMathMode cublasSetMathMode;
GetStatusString cublasGetStatusString;
GemmStridedBatchedEx cublasGemmStridedBatchedEx;

Status cublasCreate_v2(Handle* handle) {
  *handle = new Context;
  return kSuccess;
}

Status cublasSetStream_v2(Handle handle, cudaStream_t stream) {
  handle->stream = stream;
  return kSuccess;
}

Status cublasSetMathMode(Handle /*handle*/, int /*mode*/) { return kSuccess; }

const char* cublasGetStatusString(Status /*status*/) { return "the emulator refused the call"; }

Status cublasGemmStridedBatchedEx(Handle handle, Operation form_a, Operation form_b, int m, int n,
                                  int k, const void* alpha, const void* a, DataType type_a, int lda,
                                  long long stride_a, const void* b, DataType type_b, int ldb,
                                  long long stride_b, const void* beta, void* c, DataType type_c,
                                  int ldc, long long stride_c, int batch, ComputeType compute,
                                  int /*algorithm*/) {
  const DType dtype = DTypeOf(type_a);
  const DType output_dtype = DTypeOf(type_c);
  const DType factor_dtype = PromoteTypes(dtype, DType::kFloat32);
  const auto is_aligned = [](const void* data, DType as) {
    return reinterpret_cast<uintptr_t>(data) % SizeOf(as) == 0;
  };
  if (!is_aligned(a, dtype) || !is_aligned(b, dtype) || !is_aligned(c, output_dtype) ||
      type_b != type_a || (output_dtype != dtype && output_dtype != factor_dtype) ||
      (compute == kCompute64) != (AlignOf(dtype) == 8) || std::min({m, n, k, batch}) < 1 ||
      lda < (form_a == kAsItIs ? m : k) || ldb < (form_b == kAsItIs ? k : n) || ldc < m ||
      std::min(stride_a, stride_b) < 0 || (batch > 1 && stride_c < int64_t{ldc} * n) ||
      Read(alpha, 0, factor_dtype) != 1.0 || Read(beta, 0, factor_dtype) != 0.0) {
    return kInvalidValue;
  }
  const auto multiply = [=] {
    for (int64_t index = 0; index < int64_t{batch} * m * n; ++index) {
      const int64_t row = index % m;
      const int64_t column = index / m % n;
      const int64_t matrix = index / m / n;
      std::complex<double> total;
      for (int64_t i = 0; i < k; ++i) {
        const auto left =
            Read(a, matrix * stride_a + (form_a == kAsItIs ? row + i * lda : i + row * lda), dtype);
        const auto right =
            Read(b, matrix * stride_b + (form_b == kAsItIs ? i + column * ldb : column + i * ldb),
                 dtype);
        total += IsComplex(dtype) ? left * right : left.real() * right.real();
      }
      Scalar(Complex<double>{total.real(), total.imag()})
          .Store(static_cast<std::byte*>(c) +
                     (matrix * stride_c + row + column * ldc) * SizeOf(output_dtype),
                 output_dtype);
    }
  };
  return emulator::Enqueue(handle->stream, multiply) == cudaSuccess ? kSuccess : kInvalidValue;
}

}  // extern "C"
