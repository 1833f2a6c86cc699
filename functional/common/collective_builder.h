// Shared code for the functors of collectives. It validates this rank's arguments and fills in the
// descriptor that the ranks compare, before any communication.
#ifndef FUNCTIONAL_COMMON_COLLECTIVE_BUILDER_H_
#define FUNCTIONAL_COMMON_COLLECTIVE_BUILDER_H_

#include <optional>
#include <string_view>

#include "functional/types/signature_types.h"
#include "oneflow/user/kernels/comm/collectives.h"

namespace oneflow::functional {

class CollectiveBuilder {
 public:
  // `group` defaults to the world. Fails unless this rank is a member of the group.
  static Maybe<CollectiveBuilder> In(comm::Collective collective, std::optional<comm::Group> group,
                                     bool is_async = false);

  comm::Group group() const { return group_; }
  int size() const { return group_.size(); }
  int index() const { return group_.index(); }
  comm::Descriptor& descriptor() { return descriptor_; }

  // Sets the tensor that every rank's tensor must match: in dtype and device, and also in shape
  // unless `is_uneven`.
  Maybe<void> SetModel(const Tensor& model, bool is_uneven = false);
  // Sets the root to a global rank, and returns its index in the group.
  Maybe<int> SetRoot(int64_t rank, const char* name);
  // Parses and sets the reduce op. Requires that SetModel has been called.
  Maybe<comm::ReduceOp> SetOp(std::string_view name);

  // Fails unless `pieces` has one tensor for each member of the group, and each matches the model.
  Maybe<void> CheckPieces(TensorSpan pieces, std::string_view name) const;
  // Splits `whole`, in which the members' tensors are concatenated or stacked, into a view of each.
  Maybe<TensorTuple> Cut(const Tensor& whole, std::string_view name) const;

  // Declares the outputs. Fails unless all are writable and distinct in memory. Run increments
  // their version counters.
  Maybe<void> WillWrite(TensorSpan tensors);
  // Returns `input`, or a copy of it if it overlaps an output. `twin`, if not null, is the one
  // output that may be exactly the same elements as `input` without a copy.
  Maybe<Tensor> Protect(const Tensor& input, const Tensor* twin) const;

  // Both run the collective, or only start it if it is asynchronous, and then return its Work.
  Maybe<std::optional<comm::Work>> Run(kernels::Transfer transfer, TensorSpan inputs = {});
  Maybe<std::optional<comm::Work>> Move(kernels::Route route);

 private:
  CollectiveBuilder(comm::Collective collective, comm::Group group, bool is_async)
      : group_(group), descriptor_(comm::Descriptor::Of(collective)), is_async_(is_async) {}

  void CountWrites() const;

  comm::Group group_;
  comm::Descriptor descriptor_;
  bool is_async_;
  const Tensor* model_ = nullptr;
  TensorSpan written_;
};

// Chooses this rank's GPU when no argument names one. In order of preference, it is the GPU of the
// group's NCCL communicator, the current GPU, one already in use, or that of the local rank.
Maybe<Device> OwnGpu(comm::Group group);

// Fails unless the group can communicate tensors on `device`.
Maybe<void> CheckUsable(comm::Group group, Device device);

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_COMMON_COLLECTIVE_BUILDER_H_
