// A rank's own checks of its part in a collective, which come before it meets the others.
#ifndef FUNCTIONAL_COMMON_COLLECTIVE_BUILDER_H_
#define FUNCTIONAL_COMMON_COLLECTIVE_BUILDER_H_

#include <optional>
#include <string_view>

#include "functional/types/signature_types.h"
#include "oneflow/core/comm/call.h"

namespace oneflow::functional {

class CollectiveBuilder {
 public:
  // No group means the world. Fails unless this rank is in it.
  static Maybe<CollectiveBuilder> In(comm::Collective collective, std::optional<comm::Group> group);

  int size() const { return group_.size(); }
  int index() const { return group_.index(); }
  comm::Descriptor& descriptor() { return descriptor_; }

  // What every piece is like: its dtype and device, and unless `is_uneven` its shape.
  Maybe<void> SetModel(const Tensor& model, bool is_uneven = false);
  // Returns the member that the rank is.
  Maybe<int> SetRoot(int64_t rank, const char* name);
  // Requires a model.
  Maybe<comm::ReduceOp> SetOp(std::string_view name);

  // Fails unless there is a piece for each member, like the model.
  Maybe<void> CheckPieces(TensorSpan pieces, std::string_view name) const;
  // A view of each member's piece of `whole`, in which they are concatenated or stacked.
  Maybe<TensorTuple> Cut(const Tensor& whole, std::string_view name) const;

  // Fails unless all can be written, and no two are the same memory. Run counts the writes.
  Maybe<void> WillWrite(TensorSpan tensors);
  // `input`, or a copy if a write could change it before it is read. It may be `twin` itself.
  Maybe<Tensor> Protect(const Tensor& input, const Tensor* twin) const;

  Maybe<void> Run(absl::FunctionRef<Maybe<void>(comm::Call&)> body);

 private:
  CollectiveBuilder(comm::Collective collective, comm::Group group)
      : group_(group), descriptor_(comm::Descriptor::Of(collective)) {}

  comm::Group group_;
  comm::Descriptor descriptor_;
  const Tensor* model_ = nullptr;
  TensorSpan written_;
};

// For a tensor whose rank has named no GPU: the one that it has used, or else that of its local
// rank.
Maybe<Device> OwnGpu(comm::Group group);

// Fails unless the group can move tensors of `device`.
Maybe<void> CheckUsable(comm::Group group, Device device);

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_COMMON_COLLECTIVE_BUILDER_H_
