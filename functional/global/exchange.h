// The collectives that redistribute the shards of global tensors. They take and return local
// tensors. Every member of the group must make each call.
#ifndef FUNCTIONAL_GLOBAL_EXCHANGE_H_
#define FUNCTIONAL_GLOBAL_EXCHANGE_H_

#include <optional>

#include "absl/functional/function_ref.h"
#include "functional/global/checked_call.h"
#include "functional/types/signature_types.h"

namespace oneflow::global {

// Describes the tensor being moved. The members check that they agree on it before moving data.
struct TransferSpec {
  comm::Group group;
  Shape shape;  // The global shape.
  DType dtype;
  Device device;
  Purpose purpose;
};

// A range of the global tensor along dimension `dim`, or the entire tensor if `dim` is kWhole.
struct Range {
  static constexpr int kWhole = -1;
  static Range Of(const Shape& shape, Sbp sbp, int members, int member);

  Shape ShapeIn(Int64List whole) const;

  int dim = kWhole;
  int64_t start = 0;
  int64_t length = 0;
};

// Returns the view of `piece` that lies in the range `other`. `piece` holds the range `own`.
Maybe<Tensor> Overlap(const Tensor& piece, const Range& own, const Range& other);

// Each of these collectives returns a new, contiguous tensor.
Maybe<Tensor> AllReduce(const TransferSpec& subject, const Tensor& term);
Maybe<Tensor> ReduceScatter(const TransferSpec& subject, const Tensor& term, int dim);
Maybe<Tensor> AllGather(const TransferSpec& subject, const Tensor& piece, int dim);

// Overwrites `tensor` with the first member's values.
Maybe<void> BroadcastFromFirst(comm::Group group, const Tensor& tensor, const Purpose& purpose);

// `wanted(member)` is the range that a member receives. `sent(from, to)` is the range that `from`
// holds, or std::nullopt if `to` takes nothing from it. A member that wants nothing gets an empty
// 1-d tensor.
Maybe<Tensor> AllToAll(const TransferSpec& subject, const Tensor& piece,
                       absl::FunctionRef<std::optional<Range>(int from, int to)> sent,
                       absl::FunctionRef<std::optional<Range>(int member)> wanted);

}  // namespace oneflow::global

#endif  // FUNCTIONAL_GLOBAL_EXCHANGE_H_
