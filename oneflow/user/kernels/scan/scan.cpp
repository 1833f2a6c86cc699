// The CPU scan. Each block is converted to the accumulator type, scanned in the cache, and
// converted back.

#include "oneflow/user/kernels/scan/scan.h"

#include <algorithm>

#include "oneflow/core/common/config.h"
#include "oneflow/core/common/integer_math.h"
#include "oneflow/core/device/cpu/thread_pool.h"
#include "oneflow/user/kernels/copy/copy.h"
#include "oneflow/user/kernels/iteration/lines.h"
#include "oneflow/user/kernels/scan/totals.h"

namespace oneflow::kernels {
namespace {

// The totals of a block fit in half of the first-level cache.
constexpr int64_t kBlockBytes = 16 << 10;
// By columns, a block is at most this wide, so that there are tiles for several threads.
constexpr int64_t kMaxColumns = 1024;
constexpr int64_t kMinColumns = 512;
// Each multiplication depends on the previous one, so this many rows are interleaved.
constexpr int64_t kRowsAtOnce = 4;
// An element takes about as long as reading this many bytes.
constexpr int64_t kWorkPerElement = 24;

template <typename Total>
Total SumRow(Total* row, int64_t length, Total carry) {
  const auto add = [](Total a, Total b) { return Combine<ScanOp::kSum>(a, b); };
  int64_t i = 0;
  // Only one addition in four depends on the carry, which shortens the dependency chain.
  for (; i + 4 <= length; i += 4) {
    const Total two = add(row[i], row[i + 1]);
    const Total three = add(two, row[i + 2]);
    const Total four = add(three, row[i + 3]);
    row[i] = add(carry, row[i]);
    row[i + 1] = add(carry, two);
    row[i + 2] = add(carry, three);
    row[i + 3] = carry = add(carry, four);
  }
  for (; i < length; ++i) row[i] = carry = add(carry, row[i]);
  return carry;
}

template <int kRows, typename Total>
void MultiplyRows(Total* __restrict block, int64_t length, Total* __restrict carries) {
  for (int64_t i = 0; i < length; ++i) {
    OF_UNROLL
    for (int r = 0; r < kRows; ++r)
      block[r * length + i] = carries[r] =
          Combine<ScanOp::kProduct>(carries[r], block[r * length + i]);
  }
}

template <ScanOp kOp, typename Total>
void ScanRows(Total* block, int64_t length, int64_t rows, Total* carries) {
  int64_t row = 0;
  if constexpr (kOp == ScanOp::kSum) {
    for (; row < rows; ++row) carries[row] = SumRow(block + row * length, length, carries[row]);
  } else {
    for (; row + kRowsAtOnce <= rows; row += kRowsAtOnce)
      MultiplyRows<kRowsAtOnce>(block + row * length, length, carries + row);
    for (; row < rows; ++row) MultiplyRows<1>(block + row * length, length, carries + row);
  }
}

template <ScanOp kOp, typename Total>
void ScanColumns(Total* __restrict block, int64_t length, int64_t width,
                 Total* __restrict carries) {
  for (int64_t i = 0; i < length; ++i, block += width) {
    for (int64_t j = 0; j < width; ++j) block[j] = carries[j] = Combine<kOp>(carries[j], block[j]);
  }
}

template <ScanOp kOp, typename Total>
void ScanOnCpu(const Tensor& input, int dim, const Tensor& output) {
  static constexpr int64_t kCapacity = kBlockBytes / sizeof(Total);
  static_assert(kCapacity >= kMaxColumns);
  LinePlan plan(input, dim, output);
  const Axis<2> across = plan.lines[0];
  const Axis<2> along = plan.along;
  const int64_t share =
      CountSteps(plan.lines) / cpu::ThreadsFor(cpu::TotalWork(input.numel(), kWorkPerElement));
  const int64_t tile = std::min(
      across.size, plan.by_rows ? std::max(kCapacity / along.size,
                                           std::min(kRowsAtOnce, std::max<int64_t>(share, 1)))
                                : std::clamp(share, kMinColumns, kMaxColumns));
  // A power of two, so that a row's groups of four do not depend on the tile.
  const int64_t piece =
      along.size <= kCapacity / tile ? along.size : FloorPowerOfTwo(kCapacity / tile);
  plan.lines[0] = Pieces(across, tile);

  cpu::ParallelForRanges(
      CountSteps(plan.lines), cpu::TotalWork(tile * along.size, kWorkPerElement),
      [&](int64_t begin, int64_t end) {
        alignas(64) Total totals[kCapacity];
        Total carries[kCapacity];
        for (int64_t index = begin; index < end; ++index) {
          const auto offsets = OffsetsAt(plan.lines, index);
          const int64_t width = std::min(tile, across.size - index % plan.lines[0].size * tile);
          std::fill_n(carries, width, NoTotal<kOp, Total>());
          for (int64_t start = 0; start < along.size; start += piece) {
            const int64_t length = std::min(piece, along.size - start);
            const auto [rows, columns] =
                plan.by_rows ? std::pair(width, length) : std::pair(length, width);
            const auto block_of = [&](const Tensor& tensor, int k) {
              return Block{tensor.data() + offsets[k] + start * along.strides[k], tensor.dtype(),
                           (plan.by_rows ? across : along).strides[k],
                           (plan.by_rows ? along : across).strides[k]};
            };
            const Block staged = Block::Dense(totals, kDTypeOf<Total>, columns);
            CopyBlock(block_of(input, 0), staged, rows, columns);
            if (plan.by_rows) {
              ScanRows<kOp>(totals, length, width, carries);
            } else {
              ScanColumns<kOp>(totals, length, width, carries);
            }
            CopyBlock(staged, block_of(output, 1), rows, columns);
          }
        }
      });
}

}  // namespace

Maybe<void> Scan(ScanOp op, const Tensor& input, int dim, const Tensor& output) {
  if (input.numel() == 0) return Ok();
  if constexpr (kWithCuda) {
    if (input.device().is_cuda()) return ScanOnCuda(op, input, dim, output);
  }
  VisitDType(output.dtype(), [&]<typename T>() {
    (op == ScanOp::kSum ? ScanOnCpu<ScanOp::kSum, ops::Total<T>>
                        : ScanOnCpu<ScanOp::kProduct, ops::Total<T>>)(input, dim, output);
  });
  return Ok();
}

}  // namespace oneflow::kernels
