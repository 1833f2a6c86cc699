// Shared code for elementwise functors: type promotion, broadcasting and in-place writes.
#ifndef FUNCTIONAL_COMMON_ELEMENTWISE_H_
#define FUNCTIONAL_COMMON_ELEMENTWISE_H_

#include "functional/common/type_promotion.h"
#include "oneflow/user/kernels/elementwise/registry.h"

namespace oneflow::functional {

struct MapTypes {
  // Uses `common` for the result. float16 and bfloat16 are computed as float32.
  static MapTypes Of(DType common);

  // For arithmetic and comparisons, where no operand may lose its value. If `common` cannot hold an
  // operand, `compute` is widened, so that `x < 300` is true for a uint8 tensor.
  static MapTypes Exact(Operands operands);
  // Like Exact, but integers and bools give the default floating-point dtype.
  static MapTypes Floating(Operands operands);
  // For an op whose result is one of its operands. Fails unless each scalar fits the common dtype.
  static Maybe<MapTypes> Fitting(Operands operands);

  // The result's dtype, unless the op returns bools or the magnitude of a complex number.
  DType common;
  DType compute;
};

// Broadcasts the operands and runs `op`. Writes nothing if a kernel check has failed in `gate`.
Maybe<Tensor> Map(const kernels::MapOp& op, MapTypes types, Operands operands,
                  Destination destination = {}, FaultSink gate = {});

// Runs a binary op for which integers and bools give float32.
Maybe<Tensor> MapFloating(const kernels::MapOp& op, const Operand& input, const Operand& other,
                          Destination destination = {});

// The three dtype rules of unary ops, which the YAML key `unary` picks from.
// keep_dtype: the result has the input's dtype.
Maybe<Tensor> UnaryKeepDType(const kernels::MapOp& op, const Operand& input,
                             Destination destination);
// to_float: integers and bools give float32.
Maybe<Tensor> UnaryToFloat(const kernels::MapOp& op, const Operand& input, Destination destination);
// rounding: integers and bools are returned unchanged.
Maybe<Tensor> UnaryRounding(const kernels::MapOp& op, const Tensor& input, Destination destination);

// Returns `input`, or a copy if it is the target, so that a gradient can still use its old values.
Maybe<Tensor> KeptFromWrite(const Tensor& input, Destination destination);

// Returns `result`, or for an in-place op copies it to the target, which must have its shape.
Maybe<Tensor> Delivered(const Tensor& result, Destination destination);

// Returns the result of an op that changes no element: a clone, or `input` itself if in place.
Maybe<Tensor> Unchanged(const Tensor& input, Destination destination);

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_COMMON_ELEMENTWISE_H_
