#include "oneflow/user/kernels/linalg/lapack.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <utility>

#include "oneflow/core/device/blocking_region.h"
#include "oneflow/core/device/cpu/thread_pool.h"
#include "oneflow/user/kernels/matmul/openblas_library.h"
#include "oneflow/user/kernels/simd/vectorized.h"

namespace oneflow::kernels::lapack {
namespace {

// LAPACKE's constants.
constexpr int kColumnMajor = 102;
constexpr int kOutOfWorkMemory = -1010;
// A call takes about as long as reading this many bytes, and this many more for each of m n k.
constexpr int64_t kWorkPerCall = 16 << 10;
constexpr int64_t kWorkPerStep = 4;
// Each element of a right side adds this much, as well as its steps.
constexpr int64_t kWorkPerSideElement = 64;
// Up to this many right sides, a triangular solve is quicker for each alone, as it packs nothing.
constexpr int kMaxSeparateSides = 3;
// A matrix with one side this many times the other is reduced to a triangle before its SVD.
constexpr int kMinElongation = 4;

template <typename T>
struct RealTypeOf {
  using Type = T;
};
template <typename T>
struct RealTypeOf<Complex<T>> {
  using Type = T;
};

// LAPACKE's routines for one dtype.
template <typename T>
struct Routines {
  using Real = typename RealTypeOf<T>::Type;

  static Maybe<Routines> Load() {
    const detail::OpenBlas* const blas = JUST(LoadOnce<detail::OpenBlas>());
    CHECK_OR_RETURN(!blas->has_own_threads)
        << "linear algebra needs LAPACK, which `pip install scipy-openblas32` provides";
    constexpr bool kIsComplex = ComplexElement<T>;
    const std::string prefix =
        std::string("scipy_LAPACKE_") + (kIsComplex ? "cz" : "sd")[sizeof(Real) == 8 ? 1 : 0];
    const auto bind = [&](const char* name, auto& function) {
      return blas->library->Bind(prefix + name, function);
    };
    Routines routines{};
    JUST(bind("gesdd", routines.gesdd));
    JUST(bind(kIsComplex ? "heevd" : "syevd", routines.syevd));
    JUST(kIsComplex ? bind("geev", routines.complex_geev) : bind("geev", routines.real_geev));
    JUST(bind("geqrf", routines.geqrf));
    JUST(bind(kIsComplex ? "ungqr" : "orgqr", routines.orgqr));
    JUST(bind("gelqf", routines.gelqf));
    JUST(bind(kIsComplex ? "unmqr_work" : "ormqr_work", routines.ormqr));
    JUST(bind(kIsComplex ? "unmlq_work" : "ormlq_work", routines.ormlq));
    JUST(bind("potrf", routines.potrf));
    JUST(bind("potri", routines.potri));
    JUST(bind("getrf", routines.getrf));
    JUST(bind("getrs_work", routines.getrs));
    JUST(bind("trtrs_work", routines.trtrs));
    return routines;
  }

  int (*gesdd)(int layout, char job, int m, int n, T* a, int lda, Real* s, T* u, int ldu, T* vt,
               int ldvt);
  int (*syevd)(int layout, char job, char uplo, int n, T* a, int lda, Real* w);
  int (*real_geev)(int layout, char jobvl, char jobvr, int n, T* a, int lda, T* wr, T* wi, T* vl,
                   int ldvl, T* vr, int ldvr);
  int (*complex_geev)(int layout, char jobvl, char jobvr, int n, T* a, int lda, T* w, T* vl,
                      int ldvl, T* vr, int ldvr);
  int (*geqrf)(int layout, int m, int n, T* a, int lda, T* tau);
  int (*orgqr)(int layout, int m, int n, int k, T* a, int lda, const T* tau);
  decltype(geqrf) gelqf;
  int (*ormqr)(int layout, char side, char trans, int m, int n, int k, const T* a, int lda,
               const T* tau, T* c, int ldc, T* work, int lwork);
  decltype(ormqr) ormlq;
  int (*potrf)(int layout, char uplo, int n, T* a, int lda);
  int (*potri)(int layout, char uplo, int n, T* a, int lda);
  int (*getrf)(int layout, int m, int n, T* a, int lda, int* pivots);
  int (*getrs)(int layout, char trans, int n, int nrhs, const T* a, int lda, const int* pivots,
               T* b, int ldb);
  int (*trtrs)(int layout, char uplo, char trans, char diag, int n, int nrhs, const T* a, int lda,
               T* b, int ldb);
};

int RowsOf(const Tensor& a) { return static_cast<int>(a.shape().back()); }
int ColumnsOf(const Tensor& a) { return static_cast<int>(a.shape()[a.ndim() - 2]); }

// One matrix of a batch, and the calling thread's scratch memory.
template <typename T>
struct Matrix {
  // Returns this matrix's part of another tensor of the batch.
  template <typename U = T>
  U* Of(const Tensor* tensor) const {
    return tensor == nullptr ? nullptr : tensor->data<U>() + index * (tensor->numel() / count);
  }

  const Routines<T>& lapack;
  T* a;
  int64_t index;
  int64_t count;
  T* scratch;
};

// Calls `body(matrix)`, which returns LAPACK's `info`, for each matrix in parallel. `sides` is the
// number of right sides that each has.
template <typename T, typename Body>
Outcome ForEachMatrixOf(const Tensor& a, int64_t scratch_elements, const Body& body,
                        int64_t sides) {
  const Routines<T>* const lapack = JUST(LoadOnce<Routines<T>>());
  const int64_t area = int64_t{RowsOf(a)} * ColumnsOf(a);
  const int64_t count = a.numel() / area;
  const int64_t work =
      cpu::TotalWork(count, kWorkPerCall + kWorkPerSideElement * sides * RowsOf(a) +
                                kWorkPerStep * area * (std::min(RowsOf(a), ColumnsOf(a)) + sides));
  const detail::BlasAdmission admission(
      static_cast<int>(std::min<int64_t>(cpu::ThreadsFor(work), count)));
  const Tensor scratch =
      JUST(Tensor::Empty({admission.threads(), scratch_elements}, a.dtype(), a.device()));
  const Tensor infos = JUST(Tensor::Empty({count}, DType::kInt32, a.device()));
  const BlockingRegion region(work >= cpu::kBlockingWork);
  cpu::Interruption interruption;
  cpu::ParallelForParts(
      count, cpu::TasksFor(work, admission.threads()), admission.threads(),
      [&](int64_t begin, int64_t end, int thread_index) {
        const detail::BlasAdmission::Lock lock(admission);
        for (int64_t i = begin; i < end; ++i) {
          infos.data<int32_t>()[i] =
              body(Matrix<T>{*lapack, a.data<T>() + i * area, i, count,
                             scratch.data<T>() + thread_index * scratch_elements});
        }
      },
      &interruption);
  JUST(std::move(interruption).Outcome());
  for (int64_t i = 0; i < count; ++i) {
    const int info = infos.data<int32_t>()[i];
    CHECK_NE_OR_RETURN(info, kOutOfWorkMemory)
        << Error::OutOfMemoryError() << "out of host memory for LAPACK's workspace";
    // A negative number means that an overflow on the way has left a NaN.
    if (info != 0) return std::optional(i);
  }
  return std::optional<int64_t>();
}

template <typename Body>
Outcome ForEachMatrix(const Tensor& a, int64_t scratch_elements, const Body& body,
                      int64_t sides = 0) {
  switch (a.dtype()) {
    case DType::kFloat32: return ForEachMatrixOf<float>(a, scratch_elements, body, sides);
    case DType::kFloat64: return ForEachMatrixOf<double>(a, scratch_elements, body, sides);
    case DType::kComplex64:
      return ForEachMatrixOf<Complex<float>>(a, scratch_elements, body, sides);
    default: return ForEachMatrixOf<Complex<double>>(a, scratch_elements, body, sides);
  }
}

// For a real matrix, LAPACK packs each conjugate pair of eigenvectors into two real columns.
template <typename T>
void UnpackEigenvectors(int64_t n, const T* imaginary, const T* packed, Complex<T>* vectors) {
  for (int64_t j = 0; j < n; ++j) {
    const T* const column = packed + j * n;
    for (int64_t i = 0; i < n; ++i) {
      vectors[j * n + i] = imaginary[j] > 0   ? Complex<T>{column[i], column[i + n]}
                           : imaginary[j] < 0 ? Complex<T>{column[i - n], -column[i]}
                                              : Complex<T>{column[i], 0};
    }
  }
}

// Whether the largest element is far enough from the ends of the range to need no scaling.
template <typename T>
bool IsWellScaled(const T* a, int64_t count) {
  using Real = typename RealTypeOf<T>::Type;
  const Real least =
      std::sqrt(std::numeric_limits<Real>::min()) / std::numeric_limits<Real>::epsilon();
  const auto* const parts = reinterpret_cast<const Real*>(a);
  int has_least = 0;
  int has_too_large = 0;
  RunVectorized([&] {
    int any = 0;
    int any_too_large = 0;
    for (int64_t i = 0; i < count * (ComplexElement<T> ? 2 : 1); ++i) {
      any |= static_cast<int>(std::fabs(parts[i]) >= least);
      any_too_large |= static_cast<int>(std::fabs(parts[i]) > 1 / least);
    }
    has_least = any;
    has_too_large = any_too_large;
  });
  return has_least != 0 && has_too_large == 0;
}

// The workspace with which ormqr and ormlq work in blocks, on this many vectors.
int ReflectionWorkspace(int64_t vectors) {
  return static_cast<int>(std::min(64 * (vectors + 65), kMaxElements));
}

// gesdd takes these steps too, but first spends longer than all of them on finding the scale.
// The scratch memory holds the reflections' factors, the triangle and the workspace.
template <typename T, typename Real>
int SvdOfElongated(const Matrix<T>& x, int m, int n, Real* values, T* u, T* vh, int vectors) {
  const bool is_tall = m > n;
  const int k = std::min(m, n);
  T* const triangle = x.scratch + k;
  T* const work = triangle + int64_t{k} * k;
  const auto factor = is_tall ? x.lapack.geqrf : x.lapack.gelqf;
  if (const int info = factor(kColumnMajor, m, n, x.a, m, x.scratch); info != 0) return info;
  for (int64_t j = 0; j < k; ++j) {
    for (int64_t i = 0; i < k; ++i)
      triangle[j * k + i] = (is_tall ? i <= j : i >= j) ? x.a[j * m + i] : T{};
  }
  const int rows_of_vh = is_tall ? k : std::max(vectors, 1);
  const int info = x.lapack.gesdd(kColumnMajor, u == nullptr ? 'N' : 'S', k, k, triangle, k, values,
                                  u, m, vh, rows_of_vh);
  if (info != 0 || u == nullptr) return info;
  const int size = ReflectionWorkspace(vectors);
  return is_tall ? x.lapack.ormqr(kColumnMajor, 'L', 'N', m, vectors, k, x.a, m, x.scratch, u, m,
                                  work, size)
                 : x.lapack.ormlq(kColumnMajor, 'R', 'N', vectors, n, k, x.a, m, x.scratch, vh,
                                  vectors, work, size);
}

}  // namespace

Outcome Svd(const Tensor& a, const Tensor& values, const Tensor* u, const Tensor* vh) {
  const int m = RowsOf(a);
  const int n = ColumnsOf(a);
  const int64_t k = std::min(m, n);
  const char job = u == nullptr ? 'N' : ColumnsOf(*u) == m && RowsOf(*vh) == n ? 'A' : 'S';
  const bool is_elongated = std::max(m, n) >= kMinElongation * k;
  const int vectors = u == nullptr ? 0 : std::max(ColumnsOf(*u), RowsOf(*vh));
  const int64_t scratch = is_elongated ? k * (k + 1) + ReflectionWorkspace(vectors) : 0;
  return ForEachMatrix(a, scratch, [&]<typename T>(const Matrix<T>& x) {
    auto* const own = x.template Of<typename Routines<T>::Real>(&values);
    if (is_elongated && IsWellScaled(x.a, int64_t{m} * n))
      return SvdOfElongated(x, m, n, own, x.Of(u), x.Of(vh), vectors);
    return x.lapack.gesdd(kColumnMajor, job, m, n, x.a, m, own, x.Of(u), m, x.Of(vh),
                          vh == nullptr ? 1 : RowsOf(*vh));
  });
}

Outcome Triangularize(const Tensor& a, const Tensor& scales) {
  const int m = RowsOf(a);
  const int n = ColumnsOf(a);
  return ForEachMatrix(a, 0, [&](const auto& x) {
    return IsWellScaled(x.a, int64_t{m} * n)
               ? x.lapack.geqrf(kColumnMajor, m, n, x.a, m, x.Of(&scales))
               : -1;
  });
}

Outcome MultiplyByAdjointQ(const Tensor& a, const Tensor& scales, const Tensor& b) {
  const int m = RowsOf(a);
  const int size = ReflectionWorkspace(ColumnsOf(b));
  const auto multiply = [&]<typename T>(const Matrix<T>& x) {
    return x.lapack.ormqr(kColumnMajor, 'L', ComplexElement<T> ? 'C' : 'T', m, ColumnsOf(b),
                          ColumnsOf(a), x.a, m, x.Of(&scales), x.Of(&b), m, x.scratch, size);
  };
  return ForEachMatrix(a, size, multiply, ColumnsOf(b));
}

Outcome Eigh(const Tensor& a, bool upper, const Tensor& values, bool wants_vectors) {
  const int n = RowsOf(a);
  return ForEachMatrix(a, 0, [&]<typename T>(const Matrix<T>& x) {
    return x.lapack.syevd(kColumnMajor, wants_vectors ? 'V' : 'N', upper ? 'U' : 'L', n, x.a, n,
                          x.template Of<typename Routines<T>::Real>(&values));
  });
}

Outcome Eig(const Tensor& a, const Tensor& values, const Tensor& vectors) {
  const int n = RowsOf(a);
  const int64_t scratch = IsComplex(a.dtype()) ? 0 : int64_t{n} * (n + 2);
  return ForEachMatrix(a, scratch, [&]<typename T>(const Matrix<T>& x) {
    if constexpr (ComplexElement<T>) {
      return x.lapack.complex_geev(kColumnMajor, 'N', 'V', n, x.a, n, x.Of(&values), nullptr, 1,
                                   x.Of(&vectors), n);
    } else {
      T* const real = x.scratch;
      T* const imaginary = real + n;
      T* const packed = imaginary + n;
      const int info = x.lapack.real_geev(kColumnMajor, 'N', 'V', n, x.a, n, real, imaginary,
                                          nullptr, 1, packed, n);
      if (info != 0) return info;
      for (int i = 0; i < n; ++i) x.template Of<Complex<T>>(&values)[i] = {real[i], imaginary[i]};
      UnpackEigenvectors(n, imaginary, packed, x.template Of<Complex<T>>(&vectors));
      return 0;
    }
  });
}

Outcome Qr(const Tensor& a, const Tensor& q) {
  const int m = RowsOf(a);
  const int k = std::min(m, ColumnsOf(a));
  return ForEachMatrix(a, k, [&]<typename T>(const Matrix<T>& x) {
    if (const int info = x.lapack.geqrf(kColumnMajor, m, ColumnsOf(a), x.a, m, x.scratch);
        info != 0)
      return info;
    std::fill_n(std::copy_n(x.a, int64_t{m} * k, x.Of(&q)), int64_t{m} * (ColumnsOf(q) - k), T{});
    return x.lapack.orgqr(kColumnMajor, m, ColumnsOf(q), k, x.Of(&q), m, x.scratch);
  });
}

Outcome Cholesky(const Tensor& a) {
  const int n = RowsOf(a);
  return ForEachMatrix(a, 0,
                       [&](const auto& x) { return x.lapack.potrf(kColumnMajor, 'L', n, x.a, n); });
}

Outcome Solve(const Tensor& a, const Tensor& b, const Tensor* swaps) {
  const int n = RowsOf(a);
  return ForEachMatrix(
      a, n,
      [&](const auto& x) {
        int* const own =
            swaps != nullptr ? x.template Of<int>(swaps) : reinterpret_cast<int*>(x.scratch);
        if (const int info = x.lapack.getrf(kColumnMajor, n, n, x.a, n, own); info != 0)
          return info;
        return x.lapack.getrs(kColumnMajor, 'N', n, ColumnsOf(b), x.a, n, own, x.Of(&b), n);
      },
      ColumnsOf(b));
}

Outcome SolveAdjoint(const Tensor& a, const Tensor& swaps, const Tensor& b) {
  const int n = RowsOf(a);
  return ForEachMatrix(
      a, 0,
      [&](const auto& x) {
        const int* const own = x.template Of<int>(&swaps);
        if (std::any_of(own, own + n, [n](int row) { return row < 1 || row > n; })) return -1;
        return x.lapack.getrs(kColumnMajor, 'C', n, ColumnsOf(b), x.a, n, own, x.Of(&b), n);
      },
      ColumnsOf(b));
}

Outcome SolveTriangular(const Tensor& a, const Tensor& b, bool upper, bool has_unit_diagonal,
                        bool transposes) {
  const int n = RowsOf(a);
  return ForEachMatrix(
      a, 0,
      [&](const auto& x) {
        const int step = ColumnsOf(b) <= kMaxSeparateSides ? 1 : ColumnsOf(b);
        int info = 0;
        for (int64_t side = 0; side < ColumnsOf(b) && info == 0; side += step)
          info = x.lapack.trtrs(kColumnMajor, upper != transposes ? 'U' : 'L',
                                transposes ? 'T' : 'N', has_unit_diagonal ? 'U' : 'N', n, step, x.a,
                                n, x.Of(&b) + side * n, n);
        return info;
      },
      ColumnsOf(b));
}

Outcome CholeskyInverse(const Tensor& a) {
  const int n = RowsOf(a);
  return ForEachMatrix(a, 0,
                       [&](const auto& x) { return x.lapack.potri(kColumnMajor, 'L', n, x.a, n); });
}

Outcome SignedPivots(const Tensor& a, const Tensor& pivots) {
  const int n = RowsOf(a);
  return ForEachMatrix(a, n, [&]<typename T>(const Matrix<T>& x) {
    int* const swaps = reinterpret_cast<int*>(x.scratch);
    if (const int info = x.lapack.getrf(kColumnMajor, n, n, x.a, n, swaps); info < 0) return info;
    for (int i = 0; i < n; ++i) {
      T pivot = x.a[int64_t{i} * (n + 1)];
      if (swaps[i] != i + 1) {
        if constexpr (ComplexElement<T>) {
          pivot = {-pivot.real, -pivot.imag};
        } else {
          pivot = -pivot;
        }
      }
      x.Of(&pivots)[i] = pivot;
    }
    return 0;
  });
}

}  // namespace oneflow::kernels::lapack
