// The data plane of the collectives, for the CPU and CUDA. A "member" is a rank of the group,
// numbered from 0. Every function requires that the members have already agreed on the call, that
// all tensors have one dtype and one device, and that no output overlaps another tensor.
#ifndef ONEFLOW_USER_KERNELS_COMM_COLLECTIVES_H_
#define ONEFLOW_USER_KERNELS_COMM_COLLECTIVES_H_

#include <functional>
#include <optional>
#include <vector>

#include "absl/types/span.h"
#include "oneflow/core/comm/call.h"
#include "oneflow/core/tensor/tensor.h"

namespace oneflow::kernels {

// The tensors that this member sends to and receives from each member, including itself.
struct Route {
  // Every member must use the same pattern.
  enum class Pattern {
    kBroadcast,  // One member sends the same tensor to all members.
    kAllGather,  // Every member sends one tensor to all members.
    kPairs,
  };

  Route(Pattern pattern, int members) : pattern(pattern), sends(members), receives(members) {}

  Pattern pattern;
  std::vector<std::optional<Tensor>> sends;
  std::vector<std::optional<Tensor>> receives;
};

// A collective that is ready to move its data. Its staging memory was allocated before the members
// agreed on the call, so a member that lacks the memory can decline and leave the group usable. It
// keeps its tensors alive.
using Transfer = std::function<Maybe<void>(comm::Call&)>;

// Sends and receives the tensors of `route`. Requires that no tensor of any member has more
// elements than the call's `longest`.
Maybe<Transfer> PrepareMove(comm::Group group, Route route, DType dtype, Device device);

// Returns the exact twin of `op`, if it has one and this thread sums `dtype` exactly.
Maybe<comm::ReduceOp> ForThisMode(comm::ReduceOp op, DType dtype);

// Both reductions below combine the elements in rank order, except between hosts and when NCCL
// does the reduction.

// Reduces `tensor` in place: on `root` if that is given, and otherwise on every member.
Maybe<Transfer> PrepareReduce(comm::Group group, const Tensor& tensor, comm::ReduceOp op,
                              std::optional<int> root);
// Member i receives the reduction of every member's `inputs[i]`. Its `output` may be the same
// tensor as its own `inputs[i]`.
Maybe<Transfer> PrepareReduceScatter(comm::Group group, absl::Span<const Tensor> inputs,
                                     const Tensor& output, comm::ReduceOp op);

namespace detail {
// The implementations for each device. They require at least two members, and a reduction requires
// an element. A move need not copy what a member sends to itself, because PrepareMove does that.
Maybe<void> MoveOnCpu(comm::Call& call, const Route& route, DType dtype);
Maybe<Transfer> PrepareReduceOnCpu(comm::Group group, const Tensor& tensor, comm::ReduceOp op,
                                   std::optional<int> root);
Maybe<Transfer> PrepareReduceScatterOnCpu(comm::Group group, absl::Span<const Tensor> inputs,
                                          const Tensor& output, comm::ReduceOp op);
Maybe<Transfer> PrepareMoveOnCuda(comm::Group group, const Route& route, Device device);
Maybe<Transfer> PrepareReduceOnCuda(comm::Group group, const Tensor& tensor, comm::ReduceOp op,
                                    std::optional<int> root);
Maybe<Transfer> PrepareReduceScatterOnCuda(comm::Group group, absl::Span<const Tensor> inputs,
                                           const Tensor& output, comm::ReduceOp op);

// Reduces the rows of `terms`, one from each member, into `output`, which is contiguous.
Maybe<void> ReduceTerms(const Tensor& terms, const Tensor& output, comm::ReduceOp op);

// Calls Copy, unless the two tensors start at the same address and so are the same elements.
Maybe<void> CopyIfElsewhere(const Tensor& source, const Tensor& target);
}  // namespace detail
}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_COMM_COLLECTIVES_H_
