// Converts global tensors between SBPs and placements, and gives access to their local shards
// ("pieces"). Nothing here is recorded by autograd.
#ifndef FUNCTIONAL_GLOBAL_REDISTRIBUTE_H_
#define FUNCTIONAL_GLOBAL_REDISTRIBUTE_H_

#include "functional/global/checked_call.h"
#include "functional/types/signature_types.h"
#include "oneflow/core/global/state.h"

namespace oneflow::global {

Maybe<Tensor> RowMajorCopy(const Tensor& local, Device device);

// Returns this rank's device of the placement's type. A process always uses the same GPU.
Maybe<Device> DeviceOf(Placement placement);
Maybe<bool> SpansTheWorld(Placement placement);

// Creates a global tensor on a rank that is outside its placement, and so holds no data.
Maybe<Tensor> MakeWithoutShard(const Shape& shape, DType dtype, const Layout& layout,
                               const Lineage& lineage);
// Wraps a local tensor that should be identical on all ranks, such as a list of indices, as a
// broadcast global tensor. It needs no communication. Its lineage starts from `values`, which by
// default is a hash of its elements.
Maybe<Tensor> Replicated(const Tensor& local, Placement placement,
                         std::optional<Fingerprint> values = std::nullopt);
// Converts a float32 tensor to a 16-bit dtype, without communication. A partial sum stays one, and
// keeps its float32 terms until the ranks add them up.
Maybe<Tensor> RoundedAfterSumming(const Tensor& tensor, DType dtype);

// Returns this rank's shard. If the tensor is a view whose Mirror is stale, this gathers the mirror
// again, so every member must call it.
Maybe<Tensor> PieceOf(const Tensor& tensor);
// Call this before an op on a view that has a Mirror. If any member has written to its shard since
// the mirror was gathered, it marks the mirror stale on all members. Every member must call it.
Maybe<void> CompareMirrors(const Tensor& tensor, const Purpose& purpose);
// Returns the values that a Mirror of `source` should have.
Maybe<Tensor> GatherForMirror(const Tensor& source, const std::optional<SliceSet>& slices);
// Returns this rank's shard of the tensor under another SBP. The result may share the tensor's
// memory. Every member must call it, with the same `purpose`.
Maybe<Tensor> PieceAs(const Tensor& tensor, Sbp sbp, const Purpose& purpose);
// Returns this member's term of a partial sum, after all of the sum has been moved to the first
// member's. Arithmetic on such terms rounds as it would on one process.
Maybe<Tensor> SettledTerm(const Tensor& tensor, const Purpose& purpose);

// Fails unless the shard is writable, along with the source of its Mirror if it has one.
Maybe<void> CheckWritable(const Tensor& tensor);
// Call this after writing to the shard. It increments the version counter, and copies the write
// back to the source of the tensor's Mirror, if it has one.
Maybe<void> FinishWrite(const Tensor& tensor);

// Returns a copy with another layout. The ranks of both placements communicate.
Maybe<Tensor> Redistribute(const Tensor& tensor, const Layout& layout);
// Returns the full tensor as a local one, on every rank of the world. A local tensor is returned
// unchanged.
Maybe<Tensor> Whole(const Tensor& tensor);

}  // namespace oneflow::global

#endif  // FUNCTIONAL_GLOBAL_REDISTRIBUTE_H_
