// The entry point of all reductions, on any device. plan.h describes how the input is laid out, and
// reducers/reducer-inl.h how a reduction is defined.

#ifndef ONEFLOW_USER_KERNELS_REDUCE_REDUCE_H_
#define ONEFLOW_USER_KERNELS_REDUCE_REDUCE_H_

#include <array>
#include <cstdint>

#include "absl/functional/function_ref.h"
#include "oneflow/core/common/dims.h"
#include "oneflow/core/common/maybe.h"
#include "oneflow/core/tensor/tensor.h"
#include "oneflow/user/kernels/reduce/registry.h"

namespace oneflow::kernels {

// Each enumerator comes from an OF_REDUCTION line in reducers/, whose comment gives its outputs.
enum class Reduction : uint8_t {
#define OF_ENUMERATOR(name, family) k##name,
  OF_FOR_EACH_REDUCTION(OF_ENUMERATOR)
#undef OF_ENUMERATOR
};

// Declares Reduction::kName, which the family of reducers in the same header implements. CMake
// parses these declarations, so each must begin at the start of a line.
#define OF_REDUCTION(name) static_assert(sizeof(Reduction::k##name) != 0)

// Up to this integer order, the power of any float32 is within the range of float64.
inline constexpr int kMaxSmallNorm = 6;

struct NormMethod {
  Reduction reduction;
  DType read_as;
};

// Chooses the reduction that computes a norm. Requires a nonzero order, and a floating-point or
// complex dtype.
NormMethod ChooseNorm(double order, DType dtype, Device device);

// Describes an input that is one rank's shard of a tensor split along the reduced dimension `dim`.
struct ReducedPiece {
  int dim;
  int64_t start;
  int64_t whole_length;
  // Exchanges partial results among the ranks. It takes this shard's reducer state for each result,
  // as bytes of shape [results, size]. It returns the states of all shards, as contiguous bytes of
  // shape [wanted, pieces, size], where `wanted` counts the results that this rank finishes, which
  // may be any subset. The outputs have one element for each of those.
  absl::FunctionRef<Maybe<Tensor>(const Tensor& states)> exchange;
};

struct ReduceCall {
  // A shard always has work, because it must contribute its states even if its outputs are empty.
  bool HasWork() const {
    return piece != nullptr || outputs[outputs[0] != nullptr ? 0 : 1]->numel() > 0;
  }

  Reduction reduction;
  const Tensor& input;
  DimSet dims;
  // The destinations of the reducer's first and second results, or null for one that is not wanted.
  // Each must be contiguous and on the input's device, with one element for each index of the kept
  // dimensions. Results are converted to the output's dtype.
  std::array<const Tensor*, 2> outputs;
  // Each input element is converted to this dtype before it is reduced.
  DType read_as = input.dtype();
  double scalar = 0;
  const ReducedPiece* piece = nullptr;
};

// Runs a reduction. It is deterministic: for given values, the result depends only on the shape,
// strides, dtypes, device type and SIMD target.
Maybe<void> Reduce(const ReduceCall& call);

// Points to Reduce, or to the equivalent function for an extension's reducer.
using ReduceFunction = Maybe<void> (*)(const ReduceCall& call);

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_REDUCE_REDUCE_H_
