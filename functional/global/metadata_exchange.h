// Short messages by which the ranks keep the same picture of a global tensor.
#ifndef FUNCTIONAL_GLOBAL_METADATA_EXCHANGE_H_
#define FUNCTIONAL_GLOBAL_METADATA_EXCHANGE_H_

#include <string>
#include <vector>

#include "oneflow/core/comm/control/descriptor.h"
#include "oneflow/core/comm/group.h"
#include "oneflow/core/comm/net/wire_format.h"

namespace oneflow::global {

// Every member's note, on every member. If any has an error instead, all get the first of those.
// With no notes and no errors, it costs as much as a barrier.
Maybe<std::vector<std::string>> ShareNotes(comm::Group group, comm::Collective collective,
                                           uint64_t fingerprint, Maybe<std::string> note);

// Fails on every member if `outcome` has failed on any.
Maybe<void> ShareOutcome(comm::Group group, uint64_t fingerprint, Maybe<void> outcome);

std::string EncodeShape(Int64List shape);
Maybe<Shape> DecodeShape(comm::Decoder& decoder);
Maybe<DType> DecodeDType(comm::Decoder& decoder);

}  // namespace oneflow::global

#endif  // FUNCTIONAL_GLOBAL_METADATA_EXCHANGE_H_
