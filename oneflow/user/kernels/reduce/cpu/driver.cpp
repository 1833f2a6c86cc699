// Distributes the tiles and leaves of a reduction among threads.

#include <algorithm>

#include "oneflow/core/common/integer_math.h"
#include "oneflow/core/device/blocking_region.h"
#include "oneflow/core/device/cpu/allocator.h"
#include "oneflow/core/device/cpu/thread_pool.h"
#include "oneflow/user/kernels/reduce/cpu/leaf_kernels.h"
#include "oneflow/user/kernels/reduce/cpu/results.h"
#include "oneflow/user/kernels/reduce/cpu/tile_reducer.h"
#include "oneflow/user/kernels/reduce/cpu/transposed_outputs.h"

namespace oneflow::kernels {
namespace {

// Scratch up to this size is on the stack.
constexpr int64_t kInlineScratchBytes = kStagingBytes + (32 << 10);
// The scratch budget is kScratchBytes or 1 / kScratchShare of the input, whichever is larger. After
// the staging buffers, the threads' stacks of states get three quarters, and the saved subtrees the
// rest.
constexpr int64_t kScratchBytes = 896 << 10;
constexpr int64_t kScratchShare = 110;
// An expanded input may have far more elements than memory, so the budget alone is no limit.
constexpr int64_t kMaxSavedSubtrees = 1 << 16;
// Making and storing a result takes about as long as reading this many bytes. By rows, that
// includes merging its lanes.
constexpr int64_t kWorkPerColumn = 24;
constexpr int64_t kWorkPerRow = 128;

int64_t WorkOf(const ReducePlan& plan, const LeafKernels& kernels, int64_t elements) {
  const int64_t size = SizeOf(plan.input_dtype);
  const bool by_rows = plan.layout == ReducePlan::Case::kRows;
  const Axis<2>& inner = (by_rows ? plan.reduced : plan.kept)[0];
  const int64_t staging =
      inner.strides[0] != size || plan.read_as != plan.input_dtype ? 3 * SizeOf(plan.read_as) : 0;
  const int64_t per_result =
      by_rows ? kWorkPerRow * kernels.cost / std::max<int64_t>(inner.size, 1)
              : kWorkPerColumn * kernels.cost / std::max<int64_t>(CountSteps(plan.reduced), 1);
  return cpu::TotalWork(elements,
                        std::max(size, kernels.lane_size) * kernels.cost + staging + per_result);
}

void ReduceTile(const TileReducer::Job& job, std::byte* scratch, int64_t tile) {
  TileReducer reducer(job, scratch, tile);
  reducer.AddLeaves(0, job.leaves);
  reducer.Finish();
}

// See TileReducer::Job for `states`. The caller has already used `spent` bytes of the scratch
// budget.
Maybe<void> RunPlan(const ReduceCall& call, const ReducePlan& plan, const LeafKernels& kernels,
                    std::byte* states, int64_t spent = 0) {
  const int64_t work = WorkOf(plan, kernels, call.input.numel());
  const int threads = cpu::ThreadsFor(work);
  const int64_t tasks = cpu::TasksFor(work, threads);
  const int64_t budget =
      std::max(kScratchBytes, call.input.numel() / kScratchShare * SizeOf(plan.input_dtype));
  const int64_t memory = std::max<int64_t>(budget - spent - threads * kStagingBytes, 0);
  TileReducer::Job job(plan, kernels, {threads, memory / 4 * 3 / threads},
                       call.input.storage().end());
  job.states = states;
  const int64_t tiles = CountSteps(job.schedule.tiles);
  const BlockingRegion region(work >= cpu::kBlockingWork);

  if (tasks == 1 && job.scratch_bytes <= kInlineScratchBytes) {
    alignas(cpu::kCacheLine) std::byte scratch[kInlineScratchBytes];
    for (int64_t tile = 0; tile < tiles; ++tile) ReduceTile(job, scratch, tile);
    return Ok();
  }

  // With few tiles, each is split into subtrees, whose states are saved and merged at the end.
  const int64_t wanted_splits =
      std::min(CeilDiv(std::min(tasks, kMaxSavedSubtrees), tiles),
               std::max<int64_t>(memory / 4 / job.entry_bytes, 2 * threads) / tiles);
  const int64_t subtree = CeilPowerOfTwo(CeilDiv(job.leaves, std::max<int64_t>(wanted_splits, 1)));
  const int64_t splits = CeilDiv(job.leaves, subtree);
  const int64_t saved_bytes = splits > 1 ? tiles * splits * job.entry_bytes : 0;

  const Buffer buffer = JUST(cpu::Allocate(saved_bytes + threads * job.scratch_bytes));
  const auto saved = [&](int64_t index) { return buffer.data() + index * job.entry_bytes; };
  const auto scratch = [&](int thread_index) {
    return buffer.data() + saved_bytes + thread_index * job.scratch_bytes;
  };

  cpu::Interruption interruption;
  if (splits == 1) {
    cpu::ParallelForParts(
        tiles, tasks, threads,
        [&](int64_t begin, int64_t end, int thread_index) {
          for (int64_t tile = begin; tile < end; ++tile)
            ReduceTile(job, scratch(thread_index), tile);
        },
        &interruption);
    return std::move(interruption).Outcome();
  }
  cpu::ParallelFor(
      tiles * splits, threads,
      [&](int64_t task, int thread_index) {
        TileReducer reducer(job, scratch(thread_index), task / splits);
        const int64_t begin = task % splits * subtree;
        reducer.AddLeaves(begin, std::min(begin + subtree, job.leaves));
        reducer.Save(saved(task));
      },
      &interruption);
  JUST(std::move(interruption).Outcome());
  for (int64_t tile = 0; tile < tiles; ++tile) {
    TileReducer reducer(job, scratch(0), tile);
    for (int64_t split = 0; split < splits; ++split) reducer.AddSaved(saved(tile * splits + split));
    reducer.Finish();
  }
  return Ok();
}

}  // namespace

Maybe<void> ReduceOnCpu(const ReduceCall& call, const LeafKernels& kernels) {
  const bool positional = kernels.place != nullptr;
  const ReducePlan plan(call, positional);
  if (call.piece == nullptr && HasCostlyTransposedOutputs(plan)) {
    return ReduceAndTranspose(call, [&](const ReduceCall& part) {
      return RunPlan(part, ReducePlan(part, positional), kernels, nullptr, kTransposingBytes);
    });
  }
  if (call.piece == nullptr) return RunPlan(call, plan, kernels, nullptr);
  const Tensor own = JUST(Tensor::Empty({CountSteps(plan.kept), kernels.parts * kernels.part_size},
                                        DType::kUInt8, Device::Cpu()));
  JUST(RunPlan(call, plan, kernels, own.data()));
  return MergePieces(kernels, plan.parameters, JUST(call.piece->exchange(own)),
                     {ReduceOutput::Of(call.outputs[0]), ReduceOutput::Of(call.outputs[1])});
}

}  // namespace oneflow::kernels
