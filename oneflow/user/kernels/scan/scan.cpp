// On the CPU a block at a time is converted to totals, scanned in the cache, and converted back.

#include "oneflow/user/kernels/scan/scan.h"

#include <algorithm>

#include "oneflow/core/common/config.h"
#include "oneflow/user/kernels/copy/copy.h"
#include "oneflow/user/kernels/scan/plan.h"

namespace oneflow::kernels {
namespace {

// The totals of a block fit in half of the first-level cache.
constexpr int64_t kBlockBytes = 16 << 10;
// By columns, a block is at most this wide, so that there are tiles for several threads.
constexpr int64_t kMaxColumns = 1024;
constexpr int64_t kMinColumns = 64;
// An element takes about as long as reading this many bytes.
constexpr int64_t kWorkPerElement = 24;

template <ScanOp kOp, typename Total>
Total ScanRow(Total* row, int64_t length, Total carry) {
  int64_t i = 0;
  if constexpr (kOp == ScanOp::kSum) {
    // Only one addition in four waits for the carry.
    for (; i + 4 <= length; i += 4) {
      const Total two = Combine<kOp>(row[i], row[i + 1]);
      const Total three = Combine<kOp>(two, row[i + 2]);
      const Total four = Combine<kOp>(three, row[i + 3]);
      row[i] = Combine<kOp>(carry, row[i]);
      row[i + 1] = Combine<kOp>(carry, two);
      row[i + 2] = Combine<kOp>(carry, three);
      row[i + 3] = carry = Combine<kOp>(carry, four);
    }
  }
  for (; i < length; ++i) row[i] = carry = Combine<kOp>(carry, row[i]);
  return carry;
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
  ScanPlan plan(input, dim, output);
  const Axis<2> across = plan.lines[0];
  const Axis<2> along = plan.along;
  const int64_t share =
      CountSteps(plan.lines) / cpu::ThreadsFor(cpu::TotalWork(input.numel(), kWorkPerElement));
  const int64_t tile =
      std::min(across.size, plan.by_rows ? std::max<int64_t>(kCapacity / along.size, 1)
                                         : std::clamp(share, kMinColumns, kMaxColumns));
  const int64_t piece = std::min(along.size, kCapacity / tile);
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
              for (int64_t row = 0; row < width; ++row)
                carries[row] = ScanRow<kOp>(totals + row * length, length, carries[row]);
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
    (op == ScanOp::kSum ? ScanOnCpu<ScanOp::kSum, TotalOf<T>>
                        : ScanOnCpu<ScanOp::kProduct, TotalOf<T>>)(input, dim, output);
  });
  return Ok();
}

}  // namespace oneflow::kernels
