// Matrix multiplication on the CPU. Our thread pool calls OpenBLAS on tiles that depend only on the
// shapes, so results do not depend on the thread count, and no second pool competes with ours.
#include <algorithm>

#include "oneflow/core/common/integer_math.h"
#include "oneflow/core/device/blocking_region.h"
#include "oneflow/core/device/cpu/thread_pool.h"
#include "oneflow/user/kernels/matmul/openblas_library.h"
#include "oneflow/user/kernels/matmul/plan.h"

namespace oneflow::kernels::detail {
namespace {

// Each tile repacks its inputs, so tiles are halved only until there are enough for a large
// machine, or until the repacking would cost noticeable time.
constexpr int64_t kEnoughTiles = 64;
constexpr int64_t kMinTileEdge = 256;
// With fewer tiles than this, a tile is halved even if its edge falls below kMinTileEdge.
constexpr int64_t kFewTiles = 2;
// A core multiplies and adds about a pair of floats in the time that it reads one byte.
constexpr int64_t kMinTileWork = 2 * cpu::kMinWorkPerThread;
// A call cannot be interrupted, so a tile's sum is split into parts of about this many
// multiplications of floats, a tenth of a second. A part with fewer terms than kMinDepth would be
// inefficient.
constexpr int64_t kMaxCallWork = int64_t{4} << 30;
constexpr int64_t kMinDepth = 256;
// OpenBLAS has buffers for only so many callers at once.
constexpr int kMaxThreads = 64;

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

// Sets `c` to the product, or adds the product to it.
template <typename T>
void Multiply(const Routines<T>& blas, const MatMulPlan& plan, const T* a, const T* b, T* c, int m,
              int n, int k, bool adds) {
  const T one = ElementCast<T>(1);
  const T zero{};
  const auto factor = [](const T& value) {
    if constexpr (ComplexElement<T>) {
      return &value;
    } else {
      return value;
    }
  };
  const auto form = [](bool is_transposed) { return is_transposed ? kTransposed : kAsItIs; };
  const auto lda = static_cast<int>(plan.a.leading);
  const auto ldb = static_cast<int>(plan.b.leading);
  if (plan.n == 1) {
    const bool turned = plan.a.is_transposed;
    if (!adds) std::fill_n(c, m, zero);
    blas.gemv(kRowMajor, form(turned), turned ? k : m, turned ? m : k, factor(one), a, lda, b,
              static_cast<int>(plan.b.OffsetOf(1, 0)), factor(one), c, 1);
  } else if (plan.m == 1) {
    const bool turned = plan.b.is_transposed;
    if (!adds) std::fill_n(c, n, zero);
    blas.gemv(kRowMajor, form(!turned), turned ? n : k, turned ? k : n, factor(one), b, ldb, a,
              static_cast<int>(plan.a.OffsetOf(0, 1)), factor(one), c, 1);
  } else {
    blas.gemm(kRowMajor, form(plan.a.is_transposed), form(plan.b.is_transposed), m, n, k,
              factor(one), a, lda, b, ldb, factor(adds ? one : zero), c, static_cast<int>(plan.n));
  }
}

// The fixed cost of a call of OpenBLAS, in multiplications.
constexpr int64_t kCallWork = 1024;

template <typename T>
Maybe<void> MultiplyTiles(const OpenBlas& blas, const MatMulPlan& plan) {
  const int64_t batch = CountSteps(plan.batch);
  const Tile tile = blas.has_own_threads ? Tile{plan.m, plan.n} : TileFor(plan, batch);
  const int64_t down = CeilDiv(plan.m, tile.rows);
  const int64_t across = CeilDiv(plan.n, tile.columns);
  const int64_t tiles = batch * down * across;
  const int64_t work =
      std::max(cpu::TotalWork(batch * plan.m * plan.n, plan.k), cpu::TotalWork(batch, kCallWork));
  constexpr int64_t kCost = sizeof(T) / sizeof(float) * (ComplexElement<T> ? 2 : 1);
  const int64_t depth =
      std::max(kMaxCallWork / kCost / (tile.rows * tile.columns) / kMinDepth, int64_t{1}) *
      kMinDepth;
  const BlasAdmission admission(
      blas.has_own_threads ? 1 : std::min(cpu::ThreadsFor(work), kMaxThreads));
  const BlockingRegion region(work >= cpu::kBlockingWork);
  cpu::Interruption interruption;
  const auto multiply = [&](int64_t begin, int64_t end, int /*thread_index*/) {
    std::optional<BlasAdmission::Lock> lock(std::in_place, admission);
    for (int64_t index = begin; index < end; ++index) {
      const auto offsets = OffsetsAt(plan.batch, index / across / down);
      const int64_t row = index / across % down * tile.rows;
      const int64_t column = index % across * tile.columns;
      for (int64_t done = 0; done < plan.k; done += depth) {
        if (done > 0) {
          lock.reset();
          if (interruption.ShouldStop()) return;
          lock.emplace(admission);
        }
        Multiply<T>(blas, plan, plan.a.At<T>(offsets[1], row, done),
                    plan.b.At<T>(offsets[2], done, column),
                    plan.output.At<T>(offsets[0], row, column),
                    static_cast<int>(std::min(tile.rows, plan.m - row)),
                    static_cast<int>(std::min(tile.columns, plan.n - column)),
                    static_cast<int>(std::min(depth, plan.k - done)), done > 0);
      }
    }
  };
  cpu::ParallelForParts(tiles, cpu::TasksFor(work, admission.threads()), admission.threads(),
                        multiply, &interruption);
  return std::move(interruption).Outcome();
}

}  // namespace

Maybe<void> MultiplyWithOpenBlas(const MatMulPlan& plan) {
  const OpenBlas* const blas = JUST(LoadOnce<OpenBlas>());
  return VisitDType(plan.dtype, [&]<typename T>() -> Maybe<void> {
    if constexpr (ops::Inexact<T>) return MultiplyTiles<T>(*blas, plan);
    return Ok();
  });
}

}  // namespace oneflow::kernels::detail
