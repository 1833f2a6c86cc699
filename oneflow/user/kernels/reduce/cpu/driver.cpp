// Shares the tiles and leaves of a reduction among threads.

#include <algorithm>
#include <memory>

#include "oneflow/core/common/integer_math.h"
#include "oneflow/core/device/blocking_region.h"
#include "oneflow/core/device/cpu/allocator.h"
#include "oneflow/core/device/cpu/thread_pool.h"
#include "oneflow/user/kernels/reduce/cpu/leaf_kernels.h"
#include "oneflow/user/kernels/reduce/cpu/tile_reducer.h"

namespace oneflow::kernels {
namespace {

// Scratch up to this size is on the stack.
constexpr int64_t kInlineScratchBytes = 32 << 10;
// Each thread's scratch and the saved subtrees may take this much, or this share of the input.
constexpr int64_t kScratchBytes = 448 << 10;
constexpr int64_t kScratchShare = 256;

void ReduceTile(const TileReducer::Job& job, std::byte* scratch, int64_t tile) {
  TileReducer reducer(job, scratch, tile);
  reducer.AddLeaves(0, job.leaves);
  reducer.Finish();
}

}  // namespace

Maybe<void> ReduceOnCpu(const ReduceCall& call, const LeafKernels& kernels) {
  const int64_t bytes = cpu::TotalWork(call.input.numel(), SizeOf(call.input.dtype()));
  const int64_t work = cpu::TotalWork(bytes, kernels.cost);
  int threads = cpu::ThreadsFor(work);
  const int64_t tasks = cpu::TasksFor(work, threads);
  const TileReducer::Job job(call, kernels, tasks);
  const int64_t tiles = CountSteps(job.schedule.tiles);
  const BlockingRegion region(work >= cpu::kBlockingWork);

  if (threads == 1 && job.scratch_bytes <= kInlineScratchBytes) {
    alignas(cpu::kCacheLine) std::byte scratch[kInlineScratchBytes];
    for (int64_t tile = 0; tile < tiles; ++tile) ReduceTile(job, scratch, tile);
    return Ok();
  }

  // With few tiles, each is split into subtrees, whose states are saved and merged at the end.
  const int64_t allowance = std::max(kScratchBytes, bytes / kScratchShare);
  const int64_t wanted_splits =
      std::min(CeilDiv(tasks, tiles), allowance / job.entry_bytes / tiles);
  const int64_t subtree = CeilPowerOfTwo(CeilDiv(job.leaves, std::max<int64_t>(wanted_splits, 1)));
  const int64_t splits = CeilDiv(job.leaves, subtree);
  const int64_t saved_bytes = splits > 1 ? tiles * splits * job.entry_bytes : 0;
  threads = static_cast<int>(
      std::clamp<int64_t>((2 * allowance - saved_bytes) / job.scratch_bytes, 1, threads));

  const Buffer buffer = JUST(cpu::Allocate(saved_bytes + threads * job.scratch_bytes));
  const auto saved = [&](int64_t index) { return buffer.data() + index * job.entry_bytes; };
  const auto scratch = [&](int seat) {
    return buffer.data() + saved_bytes + seat * job.scratch_bytes;
  };

  if (splits == 1) {
    const int64_t step = CeilDiv(tiles, tasks);
    cpu::ParallelFor(CeilDiv(tiles, step), threads, [&](int64_t task, int seat) {
      for (int64_t tile = task * step; tile < std::min(tiles, (task + 1) * step); ++tile)
        ReduceTile(job, scratch(seat), tile);
    });
    return Ok();
  }
  cpu::ParallelFor(tiles * splits, threads, [&](int64_t task, int seat) {
    TileReducer reducer(job, scratch(seat), task / splits);
    const int64_t begin = task % splits * subtree;
    reducer.AddLeaves(begin, std::min(begin + subtree, job.leaves));
    reducer.Save(saved(task));
  });
  for (int64_t tile = 0; tile < tiles; ++tile) {
    TileReducer reducer(job, scratch(0), tile);
    for (int64_t split = 0; split < splits; ++split) reducer.AddSaved(saved(tile * splits + split));
    reducer.Finish();
  }
  return Ok();
}

}  // namespace oneflow::kernels
