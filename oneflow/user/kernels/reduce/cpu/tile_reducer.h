// Reduces the leaves of one tile (see schedule.h) and merges their states.

#ifndef ONEFLOW_USER_KERNELS_REDUCE_CPU_TILE_REDUCER_H_
#define ONEFLOW_USER_KERNELS_REDUCE_CPU_TILE_REDUCER_H_

#include <cstddef>
#include <cstdint>

#include "oneflow/user/kernels/reduce/cpu/schedule.h"

namespace oneflow::kernels {

// Reduces one tile on one thread. Partial results are kept on a stack and merged pairwise: two
// subtrees are merged as soon as they have the same size. So any 2^k leaves that start at a
// multiple of 2^k form a subtree, which another thread can reduce without changing the result.
class TileReducer {
 public:
  // The description of the reduction, shared by all its threads.
  struct Job {
    Job(const ReducePlan& plan, const LeafKernels& kernels, const ResourceLimits& limits,
        const std::byte* input_end);

    const LeafKernels& kernels;
    const ReducePlan& plan;
    const Schedule schedule;
    const std::byte* const input_end;
    const bool fits_in_cache;
    const int64_t leaves;
    const int64_t part_stride;
    const int64_t entry_bytes;    // The size of one stack entry: the states of one tile.
    const int64_t scratch_bytes;  // The scratch memory that each TileReducer needs.
    // If not null, the final states are packed here (see PackStates) instead of being finished.
    std::byte* states = nullptr;
  };

  // `scratch` must have job.scratch_bytes, and be aligned to a cache line.
  TileReducer(const Job& job, std::byte* scratch, int64_t tile);

  // AddLeaves reduces the leaves [begin, end). AddSaved adds a subtree that Save has written.
  void AddLeaves(int64_t begin, int64_t end);
  void AddSaved(const std::byte* entry);

  // Call one of these last. Save writes the merged states, which take job.entry_bytes, to `entry`.
  // Finish stores the tile's results.
  void Save(std::byte* entry);
  void Finish();

 private:
  States Entry(int level) const;
  States From(States states, int64_t index) const;
  void PushAndMerge();
  void MergeTop();

  void ReduceRows(const std::byte* data, int64_t leaf, int64_t first_position, States states) const;
  void ReduceLongRow(const std::byte* data, int64_t leaf, int64_t first_position,
                     States states) const;
  void ReduceEachRow(const std::byte* data, int64_t row_stride, int64_t rows, int64_t length,
                     States states) const;
  void ReduceColumns(const std::byte* data, int64_t leaf, int64_t first_position,
                     States states) const;
  // Stage copies a block of the input to the staging buffer. Read does so if the schedule says to.
  Leaf Read(const std::byte* data, int64_t row_stride, int64_t column_stride, int64_t rows,
            int64_t columns) const;
  Leaf Stage(const std::byte* data, int64_t row_stride, int64_t column_stride, int64_t rows,
             int64_t columns) const;
  void Place(States states, int64_t count, int64_t first, int64_t step) const;
  void Collapse(States states, int64_t rows, int64_t position_step) const;

  const Job& job_;
  const LeafKernels& kernels_;
  const Schedule& schedule_;
  std::byte* const staging_;
  const std::array<int64_t, 2> offsets_;  // The tile's offsets in the input and the outputs.
  const int64_t width_;
  int depth_ = 0;
  uint64_t added_ = 0;
};

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_REDUCE_CPU_TILE_REDUCER_H_
