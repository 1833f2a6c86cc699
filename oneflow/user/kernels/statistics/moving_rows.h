// The SIMD loops of the moving-window reductions (moving.h). Each lane holds one line.
#ifndef ONEFLOW_USER_KERNELS_STATISTICS_MOVING_ROWS_H_
#define ONEFLOW_USER_KERNELS_STATISTICS_MOVING_ROWS_H_

#include <cstddef>
#include <cstdint>

#include "oneflow/core/common/dtype.h"
#include "oneflow/user/kernels/statistics/statistic.h"

namespace oneflow::kernels::detail {

// The most parts that a state has, and the most lanes of float64 in a vector.
inline constexpr int64_t kMaxWindowParts = 4;
inline constexpr int64_t kMaxWindowLanes = 8;

// Consecutive rows of whole blocks, or some of the rows of one block. The three arrays have the
// same dtype and `stride` elements in each row, of which `width`, a multiple of kMaxWindowLanes,
// are used.
struct WindowRows {
  const std::byte* first;  // The first element of each window.
  const std::byte* next;   // The element just after each window.
  std::byte* results;
  int64_t stride;
  int64_t width;
  int64_t block_rows;
  int64_t result_rows;  // May be 0. `first` has this many rows, rounded up to whole blocks.
  double* scratch;      // Room for one vector's state for each of `block_rows`.
  // The next three are for the rows of one block, and are otherwise null. Each holds one state for
  // every lane, as `width` numbers for each part.
  const double* suffix = nullptr;   // Of the block's rows after these.
  double* longer_suffix = nullptr;  // Gets the suffix that includes these rows.
  double* prefix = nullptr;         // Of the rows before these. These rows are added to it.
  bool starts_block = true;         // If so, `prefix` is only written.
};

using WindowRowsFunction = void (*)(const Statistic& statistic, const WindowRows& rows);

// `dtype` is float32 or float64.
WindowRowsFunction FindWindowRowsFunction(const Statistic& statistic, DType dtype);

}  // namespace oneflow::kernels::detail

#endif  // ONEFLOW_USER_KERNELS_STATISTICS_MOVING_ROWS_H_
