// The data's side of the collectives. The members have agreed on the call, every tensor has one
// dtype and one device, and those that are written share memory with no others.
#ifndef ONEFLOW_USER_KERNELS_COMM_COLLECTIVES_H_
#define ONEFLOW_USER_KERNELS_COMM_COLLECTIVES_H_

#include <optional>
#include <vector>

#include "absl/types/span.h"
#include "oneflow/core/comm/call.h"
#include "oneflow/core/tensor/tensor.h"

namespace oneflow::kernels {

// What this member sends to each member and receives from each, itself too.
struct Route {
  // Every member has the same pattern.
  enum class Pattern {
    kBroadcast,  // One member sends its one tensor to all.
    kAllGather,  // Each does.
    kPairs,
  };

  Route(Pattern pattern, int members) : pattern(pattern), sends(members), receives(members) {}

  Pattern pattern;
  std::vector<std::optional<Tensor>> sends;
  std::vector<std::optional<Tensor>> receives;
};

// No tensor of any member has more elements than the call's `longest`.
Maybe<void> Move(comm::Call& call, const Route& route, DType dtype, Device device);

// In both, the members' elements are combined in the members' order, unless NCCL does it.

// In place, on `root` or else on every member.
Maybe<void> ReduceAcross(comm::Call& call, const Tensor& tensor, comm::ReduceOp op,
                         std::optional<int> root);
// Each member gets the reduction of the inputs that have its number. `output` may be its own input.
Maybe<void> ReduceScatter(comm::Call& call, absl::Span<const Tensor> inputs, const Tensor& output,
                          comm::ReduceOp op);

namespace detail {
// These need several members and some elements. The first leaves out what a member sends itself.
Maybe<void> MoveOnCpu(comm::Call& call, const Route& route, DType dtype);
Maybe<void> ReduceAcrossOnCpu(comm::Call& call, const Tensor& tensor, comm::ReduceOp op,
                              std::optional<int> root);
Maybe<void> ReduceScatterOnCpu(comm::Call& call, absl::Span<const Tensor> inputs,
                               const Tensor& output, comm::ReduceOp op);
Maybe<void> MoveOnCuda(comm::Call& call, const Route& route, Device device);
Maybe<void> ReduceAcrossOnCuda(comm::Call& call, const Tensor& tensor, comm::ReduceOp op,
                               std::optional<int> root);
Maybe<void> ReduceScatterOnCuda(comm::Call& call, absl::Span<const Tensor> inputs,
                                const Tensor& output, comm::ReduceOp op);

// Copy, unless the two start at one address, and so are the same elements.
Maybe<void> CopyIfElsewhere(const Tensor& source, const Tensor& target);
}  // namespace detail
}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_COMM_COLLECTIVES_H_
