#ifndef ONEFLOW_USER_KERNELS_REDUCE_REDUCE_H_
#define ONEFLOW_USER_KERNELS_REDUCE_REDUCE_H_

#include <array>
#include <cstdint>

#include "absl/functional/function_ref.h"
#include "oneflow/core/common/dims.h"
#include "oneflow/core/common/maybe.h"
#include "oneflow/core/tensor/tensor.h"

namespace oneflow::kernels {

// Each names a reducer in reducers/. Where there are two results, the comment gives both.
enum class Reduction : uint8_t {
  kSum,      // The sum; the mean, unless the input is of integers.
  kNanSum,   // The same, without the NaNs.
  kProduct,  // Integers must be read as int64.
  kMax,
  kMin,
  kMinAndMax,
  kArgMax,  // The value; its row-major position among the reduced dimensions.
  kArgMin,
  kCountNonzero,  // The count; whether it is all of them. Not for dtypes of one byte.
  kVariance,      // The variance, with the correction `scalar`; the mean.
  kDeviation,     // Its square root; the mean.
  kLogSumExp,     // Complex numbers must be read as complex128.
  kSoftmax,       // The largest element m; 1 / sum(exp(x - m)).
  kLogSoftmax,    // m; log(sum(exp(x - m))).
  kQuickNorm,     // The norm of order `scalar`, where ChooseNorm says so.
  kAnyNorm,       // The same, for the other orders.
};

// Up to this whole order, float64 holds the powers of any float32.
inline constexpr int kMaxSmallNorm = 6;

struct NormMethod {
  Reduction reduction;
  DType read_as;
};

// For any order but 0, and a floating-point or complex dtype.
NormMethod ChooseNorm(double order, DType dtype, Device device);

// Says that the input is one piece of a tensor that is split along a reduced dimension.
struct ReducedPiece {
  int dim;
  int64_t start;
  int64_t whole_length;
  // Takes the reducer's state for each result, as bytes of shape [results, size]. Returns the
  // states of all the pieces, as contiguous bytes of shape [wanted, pieces, size]. The outputs have
  // an element for each of the `wanted`, which may be any of the results.
  absl::FunctionRef<Maybe<Tensor>(const Tensor& states)> exchange;
};

struct ReduceCall {
  // A piece must have states to make.
  bool HasWork() const {
    return piece != nullptr || outputs[outputs[0] != nullptr ? 0 : 1]->numel() > 0;
  }

  Reduction reduction;
  const Tensor& input;
  DimSet dims;
  // Where each result goes, converted to that tensor's dtype; null if it is not wanted. They are
  // contiguous, on the input's device, with an element for each index of the kept dimensions.
  std::array<const Tensor*, 2> outputs;
  // Each element is converted to this first.
  DType read_as = input.dtype();
  double scalar = 0;
  const ReducedPiece* piece = nullptr;
};

// The bits of the result depend only on the shape, strides, dtypes, kind of device and SIMD target.
Maybe<void> Reduce(const ReduceCall& call);

// Reduce, or its like for a reducer of an extension.
using ReduceFunction = Maybe<void> (*)(const ReduceCall& call);

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_REDUCE_REDUCE_H_
