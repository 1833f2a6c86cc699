// Shared code for the functors of reductions: it allocates the outputs, runs the kernel and handles
// global tensors.
// This header is public: see docs/reference/cpp-api.md.

#ifndef FUNCTIONAL_COMMON_REDUCTION_BUILDER_H_
#define FUNCTIONAL_COMMON_REDUCTION_BUILDER_H_

#include "functional/types/signature_types.h"
#include "oneflow/user/kernels/reduce/reduce.h"

namespace oneflow::global {
struct Purpose;
}

namespace oneflow::functional {

// Sets up and runs one reduction. The input may be global: if its split dimension is reduced, the
// ranks exchange only the reducer's partial results.
class ReductionBuilder {
 public:
  // Identifies the reducer: a built-in one, or one that an extension defines.
  struct Kind {
    Kind(kernels::Reduction reduction) : reduction(reduction) {}
    Kind(kernels::ReduceFunction run) : run(run) {}

    kernels::Reduction reduction = kernels::Reduction::kSum;
    kernels::ReduceFunction run = kernels::Reduce;
  };

  // `dims` comes from WrapDims. The builder keeps a reference to `input`, which must outlive it.
  ReductionBuilder(const Tensor& input, DimSet dims, bool keepdim)
      : input_(input), dims_(dims), keepdim_(keepdim), read_as_(input.dtype()) {}

  // These set `read_as` and `scalar` of kernels::ReduceCall.
  ReductionBuilder& ReadAs(DType dtype) {
    read_as_ = dtype;
    return *this;
  }
  ReductionBuilder& With(double scalar) {
    scalar_ = scalar;
    return *this;
  }

  // These run the reduction, and return its first result, its second, or both, in the given dtypes.
  Maybe<Tensor> First(Kind kind, DType dtype) const { return One(kind, 0, dtype); }
  Maybe<Tensor> Second(Kind kind, DType dtype) const { return One(kind, 1, dtype); }
  Maybe<std::array<Tensor, 2>> Both(Kind kind, DType first, DType second) const;

 private:
  Maybe<Tensor> One(Kind kind, int which, DType dtype) const;
  Shape ResultShape() const;

  using DTypes = std::array<std::optional<DType>, 2>;  // Empty for a result that is not wanted.
  Maybe<TensorTuple> Into(const Shape& shape, Kind kind, const DTypes& dtypes,
                          const kernels::ReducedPiece* piece) const;
  Maybe<TensorTuple> OnGlobal(Kind kind, const DTypes& dtypes) const;
  // Reduces across the ranks. Here `input_` is this rank's shard of `whole`.
  Maybe<TensorTuple> Across(const Tensor& whole, Kind kind, const DTypes& dtypes,
                            const global::Purpose& purpose) const;

  const Tensor& input_;
  DimSet dims_;
  bool keepdim_;
  DType read_as_;
  double scalar_ = 0;
};

// An older name for ReductionBuilder, kept so that existing extensions still compile.
using Reducing = ReductionBuilder;

// Fails with an error of `kind` if a reduced dimension has size 0. It is for reductions that have
// no identity, such as amax.
Maybe<void> CheckNotEmptyAlong(const Shape& shape, DimSet dims, ErrorKind kind);

// Returns the result dtype of a sum or a product. By default, integers and bools give int64,
// except that uint64 stays as it is.
inline DType TotalDType(DType input, std::optional<DType> requested) {
  return requested.value_or(IsIntegerOrBool(input) && input != DType::kUInt64 ? DType::kInt64
                                                                              : input);
}

// Returns the dtype to read the elements as, for a sum or a product of dtype `total`. Integers need
// no conversion, since the result wraps to the same value either way.
inline DType TermDType(DType input, DType total) {
  return IsIntegerOrBool(input) && CategoryOf(total) == DTypeCategory::kInteger ? input : total;
}

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_COMMON_REDUCTION_BUILDER_H_
