// Makes a collective call on behalf of global tensors, and explains a mismatch of their lineages.
#ifndef FUNCTIONAL_GLOBAL_CHECKED_CALL_H_
#define FUNCTIONAL_GLOBAL_CHECKED_CALL_H_

#include "oneflow/core/comm/call.h"
#include "oneflow/core/global/layout.h"
#include "oneflow/core/global/lineage.h"

namespace oneflow::global {

// The step that a collective is made for. The members check that they agree on it.
struct Purpose {
  Lineage step;
  const Layout* target = nullptr;  // For to_global, the layout that was asked for.
};

// Like comm::Call::Run. If the members' lineages differ, no data moves, and they then exchange what
// they remember of those, so that the MismatchError can show where each of them parted.
Maybe<void> RunCollective(comm::Group group, comm::Descriptor& descriptor, const Purpose& purpose,
                          absl::FunctionRef<Maybe<void>(comm::Call&)> body,
                          Device device = Device::Cpu());

// Returns the step that gives a tensor values that no op determines: those of the ranks' local
// tensors, or random ones. It is told from any other by the number of this thread's last call,
// which must have been a RunCollective in the world group.
Lineage UniqueStep(const char* op, const Lineage& parent = {});

}  // namespace oneflow::global

#endif  // FUNCTIONAL_GLOBAL_CHECKED_CALL_H_
