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

// Each value comes from an OF_REDUCTION line in reducers/, which says what its results are.
enum class Reduction : uint8_t {
#define OF_ENUMERATOR(name, family) k##name,
  OF_FOR_EACH_REDUCTION(OF_ENUMERATOR)
#undef OF_ENUMERATOR
};

// Declares Reduction::kName, and that the family of reducers in the same header runs it. The build
// reads these lines, so each must start its line.
#define OF_REDUCTION(name) static_assert(sizeof(Reduction::k##name) != 0)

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
