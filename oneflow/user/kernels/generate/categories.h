// The kernel that draws from rows of weighted categories, with replacement.

#ifndef ONEFLOW_USER_KERNELS_GENERATE_CATEGORIES_H_
#define ONEFLOW_USER_KERNELS_GENERATE_CATEGORIES_H_

#include <cstdint>

#include "oneflow/core/common/host_device.h"
#include "oneflow/core/device/kernel_assert.h"
#include "oneflow/user/kernels/generate/sequences.h"

namespace oneflow::kernels {

// A body for ForEachPosition. The weights are integers, so their running totals are exact and a
// category of weight 0 is never drawn.
struct DrawCategories {
  // Each position makes this many searches in step, so that their cache misses overlap.
  static constexpr int kBatch = 8;

  OF_HOST_DEVICE void operator()(int64_t position, const KernelContext& /*context*/) const {
    const int64_t* rows[kBatch];
    int64_t tickets[kBatch];
    int64_t found[kBatch] = {};
    OF_UNROLL
    for (int k = 0; k < kBatch; ++k) {
      const int64_t draw = position * kBatch + k;
      rows[k] = running_totals + (draw < count ? draw / samples * categories : 0);
      const auto total = static_cast<uint64_t>(rows[k][categories - 1]);
      tickets[k] = draw < count ? UniformInteger{stream, 0, total}.Term(stream.At(draw)) : 0;
    }
    // Finds the first running total above each ticket.
    for (int64_t left = categories; left > 1; left -= left / 2) {
      OF_UNROLL
      for (int k = 0; k < kBatch; ++k)
        found[k] += left / 2 * (rows[k][found[k] + left / 2 - 1] <= tickets[k]);
    }
    OF_UNROLL
    for (int k = 0; k < kBatch; ++k) {
      if (position * kBatch + k < count) output[position * kBatch + k] = found[k];
    }
  }

  RandomStream stream;
  const int64_t* running_totals;  // Contiguous rows of `categories`, each ending above 0.
  int64_t categories;
  int64_t* output;  // Contiguous rows of `samples`, with `count` elements in all.
  int64_t samples;
  int64_t count;
};

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_GENERATE_CATEGORIES_H_
