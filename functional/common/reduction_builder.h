// What the functors of all reductions share.

#ifndef FUNCTIONAL_COMMON_REDUCTION_BUILDER_H_
#define FUNCTIONAL_COMMON_REDUCTION_BUILDER_H_

#include "functional/types/signature_types.h"
#include "oneflow/user/kernels/reduce/reduce.h"

namespace oneflow::functional {

// The input of a reduction, with its dimensions checked. It may be global: along its split
// dimension, the ranks exchange only the reducer's states.
class ReductionBuilder {
 public:
  // One of the library's reducers, or one of an extension's.
  struct Kind {
    Kind(kernels::Reduction reduction) : reduction(reduction) {}
    Kind(kernels::ReduceFunction run) : run(run) {}

    kernels::Reduction reduction = kernels::Reduction::kSum;
    kernels::ReduceFunction run = kernels::Reduce;
  };

  // `dims` is WrapDims of the caller's. It refers to `input`.
  ReductionBuilder(const Tensor& input, DimSet dims, bool keepdim)
      : input_(input), dims_(dims), keepdim_(keepdim), read_as_(input.dtype()) {}

  // See kernels::ReduceCall.
  ReductionBuilder& ReadAs(DType dtype) {
    read_as_ = dtype;
    return *this;
  }
  ReductionBuilder& With(double scalar) {
    scalar_ = scalar;
    return *this;
  }

  // Runs the reduction, for one of its results or for both, as these dtypes.
  Maybe<Tensor> First(Kind kind, DType dtype) const { return One(kind, 0, dtype); }
  Maybe<Tensor> Second(Kind kind, DType dtype) const { return One(kind, 1, dtype); }
  Maybe<std::array<Tensor, 2>> Both(Kind kind, DType first, DType second) const;

 private:
  Maybe<Tensor> One(Kind kind, int which, DType dtype) const;
  Shape ResultShape() const;

  using DTypes = std::array<std::optional<DType>, 2>;  // Of the results that are wanted.
  Maybe<TensorTuple> Into(const Shape& shape, Kind kind, const DTypes& dtypes,
                          const kernels::ReducedPiece* piece) const;
  Maybe<TensorTuple> OnGlobal(Kind kind, const DTypes& dtypes) const;
  // The input is this rank's piece of `whole`.
  Maybe<TensorTuple> Across(const Tensor& whole, Kind kind, const DTypes& dtypes,
                            uint64_t purpose) const;

  const Tensor& input_;
  DimSet dims_;
  bool keepdim_;
  DType read_as_;
  double scalar_ = 0;
};

// The name that extensions written for release 350ab39 use.
using Reducing = ReductionBuilder;

// For reductions that have no value for no elements. The error is of this kind.
Maybe<void> CheckNotEmptyAlong(const Shape& shape, DimSet dims, ErrorKind kind);

// The dtype of a sum or a product.
inline DType TotalDType(DType input, std::optional<DType> requested) {
  return requested.value_or(IsIntegerOrBool(input) ? DType::kInt64 : input);
}

// What its elements are converted to first. Integers wrap alike whether that is done or not.
inline DType TermDType(DType input, DType total) {
  return IsIntegerOrBool(input) && CategoryOf(total) == DTypeCategory::kInteger ? input : total;
}

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_COMMON_REDUCTION_BUILDER_H_
