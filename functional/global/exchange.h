// The collectives that move pieces, on local tensors. Every member of the group makes the call.
#ifndef FUNCTIONAL_GLOBAL_EXCHANGE_H_
#define FUNCTIONAL_GLOBAL_EXCHANGE_H_

#include <optional>

#include "absl/functional/function_ref.h"
#include "functional/types/signature_types.h"

namespace oneflow::global {

// What is moved. The members compare it first.
struct Subject {
  comm::Group group;
  Shape shape;  // Of the whole.
  DType dtype;
  Device device;
  uint64_t fingerprint;  // Of all else that they must agree on.
};

// Some slices of the whole along one dimension, or all of it.
struct Range {
  static constexpr int kWhole = -1;
  static Range Of(const Shape& shape, Sbp sbp, int members, int member);

  Shape ShapeIn(Int64List whole) const;

  int dim = kWhole;
  int64_t start = 0;
  int64_t length = 0;
};

// The part of `piece`, which holds `own`, that lies in `other`.
Maybe<Tensor> Overlap(const Tensor& piece, const Range& own, const Range& other);

// Each returns a new, row-major tensor.
Maybe<Tensor> AllReduce(const Subject& subject, const Tensor& term);
Maybe<Tensor> ReduceScatter(const Subject& subject, const Tensor& term, int dim);
Maybe<Tensor> AllGather(const Subject& subject, const Tensor& piece, int dim);

// `sent(from, to)` is the range that member `from` holds, if `to` takes what it wants from there.
// A member that wants nothing gets an empty vector.
Maybe<Tensor> AllToAll(const Subject& subject, const Tensor& piece,
                       absl::FunctionRef<std::optional<Range>(int from, int to)> sent,
                       absl::FunctionRef<std::optional<Range>(int member)> wanted);

}  // namespace oneflow::global

#endif  // FUNCTIONAL_GLOBAL_EXCHANGE_H_
