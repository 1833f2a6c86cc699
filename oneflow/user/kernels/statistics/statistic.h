// What the kernels of the grouped and the moving reductions share.
#ifndef ONEFLOW_USER_KERNELS_STATISTICS_STATISTIC_H_
#define ONEFLOW_USER_KERNELS_STATISTICS_STATISTIC_H_

#include <cstdint>

namespace oneflow::kernels {

struct Statistic {
  enum Kind : uint8_t {
    kCount,
    kSum,
    kMean,
    kVariance,
    kDeviation,
    kMax,
    kMin,
    kProduct,
    kLogSumExp
  };

  Kind kind;
  // If false, a NaN among the elements makes the result NaN.
  bool skips_nans = true;
  // What a variance subtracts from the count in its divisor.
  double correction = 0;
  // With fewer elements that are not NaN, the result is NaN.
  double min_count = 0;
};

// The states that a grouped reduction has for each piece of its input, and where they are merged
// to.
struct PieceStates {
  const void* states;  // By piece, part and result.
  void* output;        // It gets the results if `finishes`, and otherwise one piece's states.
  int64_t pieces;
  int64_t results;
  bool finishes;
};

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_STATISTICS_STATISTIC_H_
