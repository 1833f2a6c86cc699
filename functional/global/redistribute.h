// Changes of a global tensor's layout. Nothing here is recorded for gradients.
#ifndef FUNCTIONAL_GLOBAL_REDISTRIBUTE_H_
#define FUNCTIONAL_GLOBAL_REDISTRIBUTE_H_

#include "functional/types/signature_types.h"
#include "oneflow/core/global/state.h"

namespace oneflow::global {

// Mixes the layout into a hash that the ranks compare.
uint64_t Fingerprint(uint64_t hash, const Layout& layout);
Maybe<Tensor> RowMajorCopy(const Tensor& local, Device device);

// This rank's device of the placement's kind. A process keeps to one GPU.
Maybe<Device> DeviceOf(Placement placement);
Maybe<bool> SpansTheWorld(Placement placement);

// A tensor of which this rank holds nothing.
Maybe<Tensor> Absent(const Shape& shape, DType dtype, const Layout& layout);
// For a local tensor that every rank has made alike, such as a list of indices. Nothing is sent.
Maybe<Tensor> Replicated(const Tensor& local, Placement placement);

// This rank's piece. For a view whose mirror is out of date, every member must call it.
Maybe<Tensor> PieceOf(const Tensor& tensor);
// Before an op on a view that has a mirror: if any member has written to its piece since that was
// gathered, it is out of date on all. Every member must call it.
Maybe<void> CompareMirrors(const Tensor& tensor);
// What the piece would be with another SBP. It may share the tensor's memory. Every member must
// call it, with the same `purpose`.
Maybe<Tensor> PieceAs(const Tensor& tensor, Sbp sbp, uint64_t purpose = 0);

// Fails if a write to the piece could not be made, or passed on.
Maybe<void> CheckWritable(const Tensor& tensor);
// After a write to the piece: counts it, and passes it on to the source of a mirror.
Maybe<void> FinishWrite(const Tensor& tensor);

// A copy with another layout. The ranks of both placements communicate.
Maybe<Tensor> Redistribute(const Tensor& tensor, const Layout& layout);
// All the elements, as a local tensor on every rank of the world. A local tensor is itself.
Maybe<Tensor> Whole(const Tensor& tensor);

}  // namespace oneflow::global

#endif  // FUNCTIONAL_GLOBAL_REDISTRIBUTE_H_
