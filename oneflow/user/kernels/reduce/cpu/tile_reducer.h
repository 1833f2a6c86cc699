#ifndef ONEFLOW_USER_KERNELS_REDUCE_CPU_TILE_REDUCER_H_
#define ONEFLOW_USER_KERNELS_REDUCE_CPU_TILE_REDUCER_H_

#include <cstddef>
#include <cstdint>

#include "oneflow/user/kernels/reduce/cpu/schedule.h"

namespace oneflow::kernels {

// Reduces one tile at a time, on one thread. States wait on a stack, and are merged as the digits
// of a binary counter carry. So any run of 2^k leaves that starts at a multiple of 2^k is a
// subtree, and can be reduced elsewhere without changing a bit.
class TileReducer {
 public:
  // What all the threads of a reduction share.
  struct Job {
    Job(const ReducePlan& plan, const LeafKernels& kernels, const Allowance& allowance,
        const std::byte* input_end);

    const LeafKernels& kernels;
    const ReducePlan& plan;
    const Schedule schedule;
    const std::byte* const input_end;
    const int64_t leaves;
    const int64_t part_stride;
    const int64_t entry_bytes;  // Of one tile's states.
    const int64_t staging_bytes;
    const int64_t scratch_bytes;  // For each TileReducer.
    // If it is not null, each result's state goes here, with its parts side by side.
    std::byte* states = nullptr;
  };

  // `scratch` is aligned to a cache line.
  TileReducer(const Job& job, std::byte* scratch, int64_t tile);

  // Adds the leaves [begin, end), or one subtree that Save wrote.
  void AddLeaves(int64_t begin, int64_t end);
  void AddSaved(const std::byte* entry);

  // Each ends the work: Save writes job.entry_bytes, and Finish the tile's results.
  void Save(std::byte* entry);
  void Finish();

 private:
  States Entry(int level) const;
  States From(States states, int64_t index) const;
  void Carry();
  void MergeTop();

  void ReduceRows(const std::byte* data, int64_t leaf, int64_t first_position, States states) const;
  void ReduceLongRow(const std::byte* data, int64_t leaf, int64_t first_position,
                     States states) const;
  void ReduceColumns(const std::byte* data, int64_t leaf, int64_t first_position,
                     States states) const;
  Leaf Read(const std::byte* data, int64_t row_stride, int64_t column_stride, int64_t rows,
            int64_t columns) const;
  void Place(States states, int64_t count, int64_t first, int64_t step) const;
  void Collapse(States states, int64_t rows, int64_t position_step) const;

  const Job& job_;
  const LeafKernels& kernels_;
  const Schedule& schedule_;
  std::byte* const staging_;
  const std::array<int64_t, 2> offsets_;  // Of the tile, in the input and the outputs.
  const int64_t width_;
  int depth_ = 0;
  uint64_t added_ = 0;
};

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_REDUCE_CPU_TILE_REDUCER_H_
