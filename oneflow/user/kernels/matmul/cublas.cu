// Matrix multiplication on a GPU, with cuBLAS.
#include <map>
#include <mutex>

#include "oneflow/core/common/scalar.h"
#include "oneflow/core/device/cuda/libraries.h"
#include "oneflow/user/kernels/iteration/positions.cuh"
#include "oneflow/user/kernels/matmul/cublas_abi.h"
#include "oneflow/user/kernels/matmul/plan.h"

namespace oneflow::kernels {
namespace {

// cuBLAS may map the batch to a grid's z dimension, which has this limit.
constexpr int64_t kMaxBatch = 65535;

struct Cublas {
  static Maybe<Cublas> Load() {
    const SharedLibrary library = JUST_MSG(
        cuda::OpenLibrary(absl::StrCat("libcublas.so.", CUDART_VERSION / 1000)),
        "matrix products on a GPU need cuBLAS, which `pip install nvidia-cublas` provides");
    Cublas blas{};
    JUST(library.Bind("cublasCreate_v2", blas.create));
    JUST(library.Bind("cublasSetStream_v2", blas.set_stream));
    JUST(library.Bind("cublasSetMathMode", blas.set_math_mode));
    JUST(library.Bind("cublasGetStatusString", blas.get_status_string));
    JUST(library.Bind("cublasGemmStridedBatchedEx", blas.gemm));
    return blas;
  }

  cublas::Create* create;
  cublas::SetStream* set_stream;
  cublas::SetMathMode* set_math_mode;
  cublas::GetStatusString* get_status_string;
  cublas::GemmStridedBatchedEx* gemm;
};

#define CHECK_CUBLAS_OR_RETURN(blas, ...)                                              \
  for (const cublas::Status of_status = (__VA_ARGS__); of_status != cublas::kSuccess;) \
  return Error(of_status == cublas::kAllocationFailed ? ErrorKind::kOutOfMemory        \
                                                      : ErrorKind::kRuntime)           \
             .At(OF_STACK_FRAME(#__VA_ARGS__))                                         \
         << "cuBLAS error: " << (blas).get_status_string(of_status)

// Each stream has its own cuBLAS handle, since a handle has a single workspace. A session is never
// destroyed, and is used by one thread at a time.
struct Session {
  std::mutex mutex;
  cublas::Handle handle = nullptr;
};

Session& SessionOf(int device, cudaStream_t stream) {
  static std::mutex mutex;
  static auto& sessions = *new std::map<std::pair<int, cudaStream_t>, Session>;
  const std::lock_guard lock(mutex);
  return sessions[{device, stream}];
}

// A new stream may reuse the address of a destroyed one, so the stream is set on every call.
Maybe<void> MakeReady(const Cublas& blas, Session& session, cudaStream_t stream) {
  if (session.handle == nullptr) {
    cublas::Handle handle = nullptr;
    CHECK_CUBLAS_OR_RETURN(blas, blas.create(&handle));
    session.handle = handle;
  }
  CHECK_CUBLAS_OR_RETURN(blas, blas.set_stream(session.handle, stream));
  CHECK_CUBLAS_OR_RETURN(blas,
                         blas.set_math_mode(session.handle, cublas::kNoReducedPrecisionReduction));
  return Ok();
}

cublas::DataType TypeOf(DType dtype) {
  switch (dtype) {
    case DType::kFloat16: return cublas::kFloat16;
    case DType::kBFloat16: return cublas::kBFloat16;
    case DType::kFloat32: return cublas::kFloat32;
    case DType::kFloat64: return cublas::kFloat64;
    case DType::kComplex64: return cublas::kComplex64;
    default: return cublas::kComplex128;
  }
}

}  // namespace

OF_INSTANTIATE_ON_CUDA(detail::MultiplyOne<int64_t>);
OF_INSTANTIATE_ON_CUDA(detail::MultiplyOne<double>);
OF_INSTANTIATE_ON_CUDA(detail::MultiplyOne<Complex<double>>);

Maybe<void> detail::MultiplyWithCublas(const MatMulPlan& plan) {
  const cuda::DeviceScope scope = JUST(cuda::DeviceScope::Enter(plan.device.index()));
  const Cublas& blas = *JUST(LoadOnce<Cublas>());
  Session& session = SessionOf(plan.device.index(), scope.stream());
  const std::lock_guard lock(session.mutex);
  JUST(MakeReady(blas, session, scope.stream()));

  const DType factor_dtype = PromoteTypes(plan.dtype, DType::kFloat32);
  alignas(16) Complex<double> one{};
  alignas(16) const Complex<double> zero{};
  Scalar(1).Store(&one, factor_dtype);
  const cublas::DataType type = TypeOf(plan.dtype);
  const auto compute =
      RealDType(factor_dtype) == DType::kFloat32 ? cublas::kCompute32 : cublas::kCompute64;
  const auto form = [](const Matrix& matrix) {
    return matrix.is_transposed ? cublas::kTransposed : cublas::kAsItIs;
  };
  const auto narrow = [](int64_t size) { return static_cast<int>(size); };

  const Axis<3> inner = plan.batch[0];
  const auto stride = [&](int k) {
    return inner.strides[k] / SizeOf(k == 0 ? plan.output_dtype : plan.dtype);
  };
  Axes<3> calls = plan.batch;
  calls[0] = Pieces(inner, kMaxBatch);
  for (int64_t call = 0; call < CountSteps(calls); ++call) {
    const auto offsets = OffsetsAt(calls, call);
    const int64_t batch = std::min(kMaxBatch, inner.size - call % calls[0].size * kMaxBatch);
    // cuBLAS is column-major, so it sees each matrix transposed, and computes (a b)^T = b^T a^T.
    CHECK_CUBLAS_OR_RETURN(
        blas,
        blas.gemm(session.handle, form(plan.b), form(plan.a), narrow(plan.n), narrow(plan.m),
                  narrow(plan.k), &one, plan.b.data + offsets[2], type, narrow(plan.b.leading),
                  stride(2), plan.a.data + offsets[1], type, narrow(plan.a.leading), stride(1),
                  &zero, plan.output.data + offsets[0], TypeOf(plan.output_dtype), narrow(plan.n),
                  stride(0), narrow(batch), compute, cublas::kDefaultAlgorithm));
  }
  return Ok();
}

}  // namespace oneflow::kernels
