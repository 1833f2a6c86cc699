#include "oneflow/user/kernels/elementwise/map.h"

#include <algorithm>

#include "oneflow/core/device/cpu/thread_pool.h"
#include "oneflow/user/kernels/copy/copy.h"
#include "oneflow/user/kernels/iteration/blocks.h"

namespace oneflow::kernels {
namespace {

// A row that needs converting is processed in chunks of this many bytes. Memory accesses then
// overlap with arithmetic, and a broadcast value has to fill only one chunk.
constexpr int64_t kPieceBytes = 1024;
// For a shorter row, calling the loop costs more than filling a block with the broadcast values.
constexpr int64_t kMinRepeatingRow = 32;

// A staging buffer that holds one operand as the loop needs it: contiguous, in the loop's dtype.
class Stage {
 public:
  void* buffer() { return elements_; }

  // A scalar or a broadcast row yields the same block repeatedly, and is copied only once.
  Block Load(const Block& block, DType dtype, int64_t rows, int64_t columns) {
    const Block dense = Block::Dense(elements_, dtype, columns);
    if (block.data != source_ || rows != rows_ || columns != columns_) {
      CopyBlock(block, dense, rows, columns);
      source_ = block.data;
      rows_ = rows;
      columns_ = columns;
    }
    return dense;
  }

 private:
  const std::byte* source_ = nullptr;
  int64_t rows_ = 0;
  int64_t columns_ = 0;
  alignas(64) Complex<double> elements_[kBlockElements];
};

// Runs a loop on blocks, for one thread.
template <int kOperands>
class BlockMapper {
 public:
  using Blocks = std::array<Block, kOperands>;

  BlockMapper(const MapLoop& loop, MapOperands operands, int64_t piece)
      : loop_(loop), piece_(piece) {
    for (int k = 0; k < kOperands; ++k) {
      const DType stored = operands[k]->dtype();
      if (stored != loop.dtypes[k])
        casts_[k] =
            k == 0 ? FindCastRun(loop.dtypes[k], stored) : FindCastRun(stored, loop.dtypes[k]);
    }
  }

  void Run(const Blocks& blocks, int64_t rows, int64_t columns) {
    const MapLoop::Run repeating = FindRepeating(blocks);
    bool has_long_runs = repeating != nullptr ? columns >= kMinRepeatingRow : 2 * columns >= piece_;
    for (int k = 0; k < kOperands; ++k) {
      has_long_runs &= blocks[k].column_stride == SizeOf(blocks[k].dtype) ||
                       (k > 0 && blocks[k].column_stride == 0);
    }
    if (!has_long_runs) return RunWhole(blocks, rows, columns);
    if (repeating != nullptr && casts_ == decltype(casts_){})
      return RunUnstaged(repeating, blocks, rows, columns);
    for (int64_t row = 0; row < rows; ++row) RunRow(blocks, row, columns, repeating);
  }

 private:
  MapLoop::Run FindRepeating(const Blocks& blocks) const {
    int rest = 0;
    for (int k = 2; k < kOperands; ++k) rest += blocks[k].column_stride == 0;
    if (blocks[1].column_stride == 0) return rest == 0 ? loop_.run_with_first_repeated : nullptr;
    return rest == kOperands - 2 ? loop_.run_with_rest_repeated : nullptr;
  }

  static void RunUnstaged(MapLoop::Run run, const Blocks& blocks, int64_t rows, int64_t columns) {
    void* starts[kOperands];
    for (int64_t row = 0; row < rows; ++row) {
      for (int k = 0; k < kOperands; ++k) starts[k] = blocks[k].At(row, 0).data;
      run(starts, columns);
    }
  }

  // Stages the whole block of each operand that is strided or has another dtype.
  void RunWhole(const Blocks& blocks, int64_t rows, int64_t columns) {
    void* dense[kOperands];
    for (int k = 0; k < kOperands; ++k) {
      if (casts_[k] == nullptr && blocks[k].IsDense(rows, columns)) {
        dense[k] = blocks[k].data;
      } else {
        dense[k] = k == 0 ? stages_[k].buffer()
                          : stages_[k].Load(blocks[k], loop_.dtypes[k], rows, columns).data;
      }
    }
    loop_.run(dense, rows * columns);
    if (dense[0] != blocks[0].data)
      CopyBlock(Block::Dense(dense[0], loop_.dtypes[0], columns), blocks[0], rows, columns);
  }

  // Each operand's row is dense, or repeats one value.
  void RunRow(const Blocks& blocks, int64_t row, int64_t columns, MapLoop::Run repeating) {
    void* dense[kOperands];
    int64_t step = columns;
    for (int k = 0; k < kOperands; ++k) {
      if (blocks[k].column_stride == 0 ? repeating == nullptr : casts_[k] != nullptr)
        step = std::min(piece_, columns);
    }
    for (int k = 1; k < kOperands; ++k) {
      if (blocks[k].column_stride != 0) continue;
      const Block value = blocks[k].At(row, 0);
      dense[k] =
          repeating != nullptr && casts_[k] == nullptr
              ? value.data
              : stages_[k].Load(value, loop_.dtypes[k], 1, repeating != nullptr ? 1 : step).data;
    }
    for (int64_t column = 0; column < columns; column += step) {
      const int64_t count = std::min(step, columns - column);
      OF_UNROLL
      for (int k = 0; k < kOperands; ++k) {
        if (blocks[k].column_stride == 0) continue;
        std::byte* const stored = blocks[k].At(row, column).data;
        dense[k] = casts_[k] != nullptr ? pieces_[k] : stored;
        if (casts_[k] != nullptr && k > 0) casts_[k](stored, dense[k], count);
      }
      (repeating != nullptr ? repeating : loop_.run)(dense, count);
      if (casts_[0] != nullptr) casts_[0](dense[0], blocks[0].At(row, column).data, count);
    }
  }

  const MapLoop& loop_;
  int64_t piece_;
  std::array<CastRun, kOperands> casts_{};
  alignas(64) std::byte pieces_[kOperands][kPieceBytes];
  Stage stages_[kOperands];
};

template <int kOperands>
Maybe<void> MapBlocks(const MapLoop& loop, MapOperands operands) {
  std::array<const Tensor*, kOperands> tensors;
  int64_t widest = 1;
  int64_t work_each = loop.work_each;
  for (int k = 0; k < kOperands; ++k) {
    tensors[k] = operands[k];
    widest = std::max(widest, SizeOf(loop.dtypes[k]));
    if (tensors[k]->dtype() != loop.dtypes[k]) work_each += SizeOf(loop.dtypes[k]);
  }
  // For narrow elements, a block has as many bytes as a block of floats.
  const BlockGrid<kOperands> grid(tensors, kBlockElements * std::max<int64_t>(4 / widest, 1));
  return cpu::InterruptibleFor(
      grid.count(), grid.WorkPerBlock(work_each), [&](int64_t begin, int64_t end) {
        BlockMapper<kOperands> mapper(loop, operands, kPieceBytes / widest);
        grid.Visit(begin, end, [&](const auto& blocks, int64_t rows, int64_t columns) {
          mapper.Run(blocks, rows, columns);
        });
      });
}

// For small operands, planning would take longer than the arithmetic.
bool TryAsOneRun(const MapLoop& loop, MapOperands operands) {
  const int64_t count = operands[0]->numel();
  if (count > kBlockElements) return false;
  const bool repeats = operands.back()->numel() == 1 && loop.run_with_rest_repeated != nullptr;
  const MapLoop::Run run = repeats ? loop.run_with_rest_repeated : loop.run;
  void* dense[kMaxMapOperands];
  for (size_t k = 0; k < operands.size(); ++k) {
    const Tensor& operand = *operands[k];
    const bool is_repeated = k > 1 && run != loop.run;
    if (operand.numel() != (is_repeated ? 1 : count) || operand.dtype() != loop.dtypes[k] ||
        !operand.is_contiguous())
      return false;
    dense[k] = operand.data();
  }
  run(dense, count);
  return true;
}

}  // namespace

Maybe<void> MapOnCpu(const MapLoop& loop, MapOperands operands) {
  if (TryAsOneRun(loop, operands)) return Ok();
  constexpr std::array kByCount = {MapBlocks<2>, MapBlocks<3>, MapBlocks<4>,
                                   MapBlocks<kMaxMapOperands>};
  return kByCount[operands.size() - 2](loop, operands);
}

Maybe<void> Map(const MapOp& op, DType compute, MapOperands operands, FaultSink gate) {
  if (operands[0]->numel() == 0) return Ok();
  if (operands[0]->device().is_cuda()) return op.launch(compute, operands, gate);
  return gate.failed() ? Ok() : MapOnCpu(*op.find_loop(compute), operands);
}

}  // namespace oneflow::kernels
