// The inner loops of the grouped reductions on the CPU (grouped.h).
#ifndef ONEFLOW_USER_KERNELS_STATISTICS_GROUPED_ROWS_H_
#define ONEFLOW_USER_KERNELS_STATISTICS_GROUPED_ROWS_H_

#include <cstddef>
#include <cstdint>

#include "oneflow/core/common/dtype.h"
#include "oneflow/user/kernels/statistics/statistic.h"

namespace oneflow::kernels::detail {

// The most 64-bit lanes in a vector.
inline constexpr int64_t kMaxGroupLanes = 8;

// The states of a tile of lines, by group, part and line. One more group takes the elements that
// are left out.
struct GroupTable {
  std::byte* data;
  int64_t groups;
  int64_t width;  // 1, or a multiple of kMaxGroupLanes.
};

// Consecutive elements of a tile of lines. Each row is contiguous, and has one label.
struct GroupRows {
  const std::byte* elements;
  int64_t stride;  // In bytes, as is `label_stride`.
  const std::byte* labels;
  int64_t label_stride;
  int64_t count;
};

struct GroupFunctions {
  int64_t parts;
  void (*clear)(const Statistic&, GroupTable);
  void (*fold)(const Statistic&, GroupTable, GroupRows);
  // Replaces the first part of each state with its result.
  void (*finish)(const Statistic&, GroupTable);
  void (*merge)(const Statistic&, PieceStates, int64_t begin, int64_t end);
};

// `dtype` is that of the rows: float32, float64 or int64. `is_one_line` says if the width is 1.
GroupFunctions FindGroupFunctions(const Statistic& statistic, DType dtype, bool is_one_line);

}  // namespace oneflow::kernels::detail

#endif  // ONEFLOW_USER_KERNELS_STATISTICS_GROUPED_ROWS_H_
