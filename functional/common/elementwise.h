// What all elementwise functors share: dtypes, broadcasting, and writing in place.
#ifndef FUNCTIONAL_COMMON_ELEMENTWISE_H_
#define FUNCTIONAL_COMMON_ELEMENTWISE_H_

#include "functional/common/type_promotion.h"
#include "oneflow/user/kernels/elementwise/registry.h"

namespace oneflow::functional {

struct MapTypes {
  // Halves are computed as float32.
  static MapTypes Of(DType common);

  // For arithmetic and comparisons, in which no operand loses its value. One that `common` cannot
  // hold widens `compute`, so that uint8 < 300 is true.
  static MapTypes Exact(Operands operands);
  // The same, where integers give the default float.
  static MapTypes Floating(Operands operands);
  // For an op whose result is one of its operands. Fails unless each number fits.
  static Maybe<MapTypes> Fitting(Operands operands);

  DType common;  // The result's, unless the op gives bools or the size of a complex number.
  DType compute;
};

// Runs `op` on the operands, which it broadcasts. A failed `gate` keeps it from writing.
Maybe<Tensor> Map(const kernels::MapOp& op, MapTypes types, Operands operands,
                  Destination destination = {}, FaultSink gate = {});

// The three dtype rules of unary ops, which the YAML key `unary` picks from.
// keep_dtype: the result has the input's dtype.
Maybe<Tensor> UnaryKeepDType(const kernels::MapOp& op, const Operand& input,
                             Destination destination);
// to_float: integers and bools give float32.
Maybe<Tensor> UnaryToFloat(const kernels::MapOp& op, const Operand& input, Destination destination);
// rounding: integers and bools are returned unchanged.
Maybe<Tensor> UnaryRounding(const kernels::MapOp& op, const Tensor& input, Destination destination);

// The result of an op that leaves each element as it is.
Maybe<Tensor> Unchanged(const Tensor& input, Destination destination);

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_COMMON_ELEMENTWISE_H_
