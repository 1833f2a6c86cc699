// Matrix multiplication on the CPU. Our thread pool calls OpenBLAS on tiles that depend only on the
// shapes, so results do not depend on the thread count, and no second pool competes with ours.
#include <pthread.h>

#include <algorithm>

#include "absl/cleanup/cleanup.h"
#include "oneflow/core/common/integer_math.h"
#include "oneflow/core/common/shared_library.h"
#include "oneflow/core/device/blocking_region.h"
#include "oneflow/core/device/cpu/thread_pool.h"
#include "oneflow/user/kernels/matmul/plan.h"

namespace oneflow::kernels::detail {
namespace {

// CBLAS's constants.
constexpr int kRowMajor = 101;
constexpr int kAsItIs = 111;
constexpr int kTransposed = 112;

// Each tile repacks its inputs, so tiles are halved only until there are enough for a large
// machine, or until the repacking would cost noticeable time.
constexpr int64_t kEnoughTiles = 64;
constexpr int64_t kMinTileEdge = 256;
// With fewer tiles than this, a tile is halved even if its edge falls below kMinTileEdge.
constexpr int64_t kFewTiles = 2;
// A core multiplies and adds about a pair of floats in the time that it reads one byte.
constexpr int64_t kMinTileWork = 2 * cpu::kMinWorkPerThread;
// OpenBLAS has buffers for only so many callers at once.
constexpr int kMaxThreads = 64;

template <typename T>
struct Routines {
  using Factor = std::conditional_t<ComplexElement<T>, const T*, T>;

  Maybe<void> Bind(const SharedLibrary& library, const std::string& prefix) {
    JUST(library.Bind(prefix + "gemm", gemm));
    return library.Bind(prefix + "gemv", gemv);
  }

  void (*gemm)(int order, int form_a, int form_b, int m, int n, int k, Factor alpha, const T* a,
               int lda, const T* b, int ldb, Factor beta, T* c, int ldc);
  void (*gemv)(int order, int form, int rows, int columns, Factor alpha, const T* a, int lda,
               const T* x, int incx, Factor beta, T* y, int incy);
};

struct OpenBlas : Routines<float>,
                  Routines<double>,
                  Routines<Complex<float>>,
                  Routines<Complex<double>> {
  static Maybe<OpenBlas> Load() {
    OpenBlas blas{};
    Maybe<SharedLibrary> opened = SharedLibrary::Open("libscipy_openblas.so");
    if (!opened.IsOk() && opened.error().kind() != ErrorKind::kRuntime)
      return std::move(opened).error();
    // The system's library may be NumPy's too, so its threads are left as they are.
    blas.has_own_threads = !opened.IsOk();
    if (blas.has_own_threads) opened = SharedLibrary::Open("libopenblas.so.0");
    const SharedLibrary library =
        JUST_MSG(std::move(opened),
                 "matrix products need OpenBLAS, which `pip install scipy-openblas32` provides");
    const std::string prefix = blas.has_own_threads ? "cblas_" : "scipy_cblas_";
    JUST(blas.Routines<float>::Bind(library, prefix + "s"));
    JUST(blas.Routines<double>::Bind(library, prefix + "d"));
    JUST(blas.Routines<Complex<float>>::Bind(library, prefix + "c"));
    JUST(blas.Routines<Complex<double>>::Bind(library, prefix + "z"));
    if (!blas.has_own_threads) {
      void (*set_threads)(int) = nullptr;
      JUST(library.Bind("scipy_openblas_set_num_threads", set_threads));
      set_threads(1);
    }
    return blas;
  }

  bool has_own_threads;
};

struct Tile {
  int64_t rows;
  int64_t columns;
};

Tile TileFor(const MatMulPlan& plan, int64_t batch) {
  Tile tile{plan.m, plan.n};
  for (int64_t count = batch; count < kEnoughTiles; count *= 2) {
    int64_t& edge = tile.rows >= tile.columns ? tile.rows : tile.columns;
    const int64_t half = RoundUp(CeilDiv(edge, 2), 16);
    const bool is_worth_it = cpu::TotalWork(tile.rows * tile.columns, plan.k) >= 2 * kMinTileWork;
    if (!is_worth_it || half >= edge || (half < kMinTileEdge && count >= kFewTiles)) break;
    edge = half;
  }
  return tile;
}

template <typename T>
void Multiply(const Routines<T>& blas, const MatMulPlan& plan, const T* a, const T* b, T* c, int m,
              int n) {
  static const T kOne = ElementCast<T>(1);
  static const T kZero{};
  const auto factor = [](const T& value) {
    if constexpr (ComplexElement<T>) {
      return &value;
    } else {
      return value;
    }
  };
  const auto form = [](bool is_transposed) { return is_transposed ? kTransposed : kAsItIs; };
  const auto k = static_cast<int>(plan.k);
  const auto lda = static_cast<int>(plan.a.leading);
  const auto ldb = static_cast<int>(plan.b.leading);
  if (plan.n == 1) {
    const bool turned = plan.a.is_transposed;
    std::fill_n(c, m, kZero);
    blas.gemv(kRowMajor, form(turned), turned ? k : m, turned ? m : k, factor(kOne), a, lda, b,
              static_cast<int>(plan.b.OffsetOf(1, 0)), factor(kOne), c, 1);
  } else if (plan.m == 1) {
    const bool turned = plan.b.is_transposed;
    std::fill_n(c, n, kZero);
    blas.gemv(kRowMajor, form(!turned), turned ? n : k, turned ? k : n, factor(kOne), b, ldb, a,
              static_cast<int>(plan.a.OffsetOf(0, 1)), factor(kOne), c, 1);
  } else {
    blas.gemm(kRowMajor, form(plan.a.is_transposed), form(plan.b.is_transposed), m, n, k,
              factor(kOne), a, lda, b, ldb, factor(kZero), c, static_cast<int>(plan.n));
  }
}

// A fork waits for running multiplications, because a lock in OpenBLAS would otherwise stay held in
// the child.
pthread_rwlock_t in_blas = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;

int HoldForksBack() {
  return pthread_atfork([] { pthread_rwlock_wrlock(&in_blas); },
                        [] { pthread_rwlock_unlock(&in_blas); },
                        [] { in_blas = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP; });
}

template <typename T>
void MultiplyTiles(const OpenBlas& blas, const MatMulPlan& plan) {
  const int64_t batch = CountSteps(plan.batch);
  const Tile tile = blas.has_own_threads ? Tile{plan.m, plan.n} : TileFor(plan, batch);
  const int64_t down = CeilDiv(plan.m, tile.rows);
  const int64_t across = CeilDiv(plan.n, tile.columns);
  const int64_t tiles = batch * down * across;
  const int64_t work = cpu::TotalWork(batch * plan.m * plan.n, plan.k);
  const int threads = blas.has_own_threads ? 1 : std::min(cpu::ThreadsFor(work), kMaxThreads);
  const int64_t tasks = cpu::TasksFor(work, threads);
  const BlockingRegion region(work >= cpu::kBlockingWork);
  cpu::ParallelForParts(
      tiles, tasks, threads, [&](int64_t begin, int64_t end, int /*thread_index*/) {
        // The lock is taken inside the task, so that it is never held while waiting for the GIL.
        pthread_rwlock_rdlock(&in_blas);
        const absl::Cleanup unlock = [] { pthread_rwlock_unlock(&in_blas); };
        for (int64_t index = begin; index < end; ++index) {
          const auto offsets = OffsetsAt(plan.batch, index / across / down);
          const int64_t row = index / across % down * tile.rows;
          const int64_t column = index % across * tile.columns;
          const auto at = [](const Matrix& matrix, int64_t offset, int64_t i, int64_t j) {
            return reinterpret_cast<T*>(matrix.data + offset) + matrix.OffsetOf(i, j);
          };
          Multiply<T>(blas, plan, at(plan.a, offsets[1], row, 0), at(plan.b, offsets[2], 0, column),
                      at(plan.output, offsets[0], row, column),
                      static_cast<int>(std::min(tile.rows, plan.m - row)),
                      static_cast<int>(std::min(tile.columns, plan.n - column)));
        }
      });
}

}  // namespace

Maybe<void> MultiplyWithOpenBlas(const MatMulPlan& plan) {
  const OpenBlas* const blas = JUST(LoadOnce<OpenBlas>());
  // Registered after the load, so that our fork handler runs before that of OpenBLAS.
  [[maybe_unused]] static const int once = HoldForksBack();
  VisitDType(plan.dtype, [&]<typename T>() {
    if constexpr (ops::Inexact<T>) MultiplyTiles<T>(*blas, plan);
  });
  return Ok();
}

}  // namespace oneflow::kernels::detail
