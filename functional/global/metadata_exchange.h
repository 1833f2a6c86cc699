// Exchanges small messages, such as shapes and errors, that keep the ranks' views of a global
// tensor consistent.
#ifndef FUNCTIONAL_GLOBAL_METADATA_EXCHANGE_H_
#define FUNCTIONAL_GLOBAL_METADATA_EXCHANGE_H_

#include <string>
#include <vector>

#include "functional/global/checked_call.h"
#include "oneflow/core/comm/control/descriptor.h"
#include "oneflow/core/comm/group.h"
#include "oneflow/core/comm/net/wire_format.h"

namespace oneflow::global {

// All-gathers one string from each member. If any member passes an error, the call fails on all:
// those without an error of their own get the first one. If all the strings are empty, it costs as
// much as a barrier.
Maybe<std::vector<std::string>> AllGatherMessages(comm::Group group, comm::Collective collective,
                                                  const Purpose& purpose,
                                                  Maybe<std::string> payload);

// Fails on every member if `outcome` is an error on any member.
Maybe<void> ShareOutcome(comm::Group group, const Purpose& purpose, Maybe<void> outcome);

std::string EncodeShape(Int64List shape);
Maybe<Shape> DecodeShape(comm::Decoder& decoder);
Maybe<DType> DecodeDType(comm::Decoder& decoder);

}  // namespace oneflow::global

#endif  // FUNCTIONAL_GLOBAL_METADATA_EXCHANGE_H_
