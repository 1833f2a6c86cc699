// Moves only some slices of a split tensor, for the ops that read or write a few of them. Every
// member must make each call.
#ifndef FUNCTIONAL_GLOBAL_SLICES_H_
#define FUNCTIONAL_GLOBAL_SLICES_H_

#include "functional/global/checked_call.h"
#include "oneflow/core/global/state.h"

namespace oneflow::global {

// Returns the slices that a local `index` names in a dimension of `length`, and replaces `index`
// with the one that names the same slices among those alone. It holds signed integers, or is a mask
// of that length. `dim` is for the error message.
Maybe<SliceSet> SlicesNamedBy(Tensor& index, int dim, int64_t length, bool wraps);

// Returns those slices as one local tensor, on every member.
Maybe<Tensor> GatherSlices(const Tensor& tensor, const SliceSet& slices, const Purpose& purpose);

// Writes this member's part of a tensor from GatherSlices back to its shard, without communication.
Maybe<void> WriteSlices(const Tensor& tensor, const SliceSet& slices, const Tensor& gathered);

}  // namespace oneflow::global

#endif  // FUNCTIONAL_GLOBAL_SLICES_H_
