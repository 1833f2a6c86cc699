// The agreement with which every call starts: the members compare their descriptors. Either all of
// them pass it or none does, even if one gives up waiting just as the last one arrives.
#ifndef ONEFLOW_CORE_COMM_AGREEMENT_H_
#define ONEFLOW_CORE_COMM_AGREEMENT_H_

#include <optional>
#include <string>
#include <vector>

#include "oneflow/core/comm/call.h"

namespace oneflow::comm {

class Agreement {
 public:
  Agreement(Call& call, const Descriptor& descriptor) : call_(call), descriptor_(descriptor) {}

  // Returns the descriptors of all the members, merged. After a timeout or an interrupt, the call
  // has been declined.
  Maybe<Descriptor> Run();

  // The error of a signal handler, if it ran during the agreement. If that was too late to
  // withdraw, Run succeeds, and the caller must finish the call before it returns this error.
  const std::optional<Error>& interrupt() const { return interrupt_; }

 private:
  Maybe<Descriptor> InSharedMemory(SharedMemory& memory);
  Maybe<Descriptor> Directly();
  Maybe<Descriptor> ThroughTree();
  Maybe<Descriptor> AtLeader();
  Maybe<Descriptor> DecodeAndReconcile(const std::vector<std::string>& messages) const;

  // Like Wait::Check. It records in `withdrawal_` whether an error is this rank's own wish to stop.
  Maybe<void> Check(const std::vector<int>& awaited, const std::vector<int>& needed);
  // Waits for the messages of `members`. If this rank gives up after it has committed, the call
  // goes on unless a rank that has not committed declines it: the leader if `has_arbiter`, and
  // otherwise any whose message is missing.
  Maybe<std::vector<std::string>> Receive(uint32_t step, const std::vector<int>& members,
                                          bool has_arbiter);
  Error ErrorForOthers() const;

  Call& call_;
  const Descriptor& descriptor_;
  std::optional<Wait> wait_;  // Most agreements never wait, and so need not read the clock.
  std::optional<Error> withdrawal_;
  std::optional<Error> interrupt_;
};

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_AGREEMENT_H_
