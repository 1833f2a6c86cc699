#include "oneflow/core/comm/agreement.h"

#include "oneflow/core/comm/group_resources.h"

namespace oneflow::comm {
namespace {

// A rank that asks for the call to be declined waits this long for the answer, and then declines it
// anyway. The other rank is stopped or unreachable. If it had passed the agreement after all, it
// breaks the group when it hears of this.
constexpr auto kWithdrawalTimeout = std::chrono::seconds(1);

}  // namespace

Maybe<Descriptor> Agreement::Run() {
  const GroupResources& resources = call_.group().resources();
  // In a group's first call, some members may not have joined the job, and so cannot answer a rank
  // that withdraws. In the tree, only the leader has to.
  const bool is_direct = call_.size() <= kMaxDirectGroup && resources.is_bootstrapped;
  Maybe<Descriptor> agreed = resources.shared_memory != nullptr
                                 ? InSharedMemory(*resources.shared_memory)
                             : is_direct ? Directly()
                                         : ThroughTree();
  if (!agreed.IsOk() && withdrawal_.has_value() && agreed.error().kind() != ErrorKind::kMismatch) {
    const std::lock_guard lock(call_.coordinator().mutex());
    call_.coordinator().Decline(call_.id(), ErrorForOthers());
    agreed = *withdrawal_;
  }
  return agreed;
}

Error Agreement::ErrorForOthers() const {
  return ErrorForPeers(*withdrawal_, call_.coordinator().job().rank, descriptor_);
}

Maybe<void> Agreement::Check(const std::vector<int>& awaited, const std::vector<int>& needed) {
  Coordinator& coordinator = call_.coordinator();
  if (!wait_.has_value()) wait_.emplace(coordinator, call_.id(), /*is_in_agreement=*/true);
  Maybe<void> checked = wait_->Check(awaited, needed);
  if (checked.IsOk()) return checked;
  const ErrorKind kind = checked.error().kind();
  if (kind == ErrorKind::kForeign) interrupt_ = checked.error();
  const std::lock_guard lock(coordinator.mutex());
  const bool is_own =
      kind == ErrorKind::kForeign ||
      ((kind == ErrorKind::kTimeout || !coordinator.CheckNotCanceled(call_.id()).IsOk()) &&
       coordinator.CheckNotFailed(call_.id()).IsOk());
  if (is_own && !withdrawal_.has_value()) withdrawal_ = checked.error();
  return checked;
}

Maybe<Descriptor> Agreement::InSharedMemory(SharedMemory& memory) {
  const std::vector<int>& ranks = call_.group().ranks();
  const auto check = [&](std::vector<int> missing) {
    for (int& member : missing) member = ranks[member];
    return Check(missing, ranks);
  };
  return Reconcile(
      JUST(memory.buffer().AllGatherDescriptors({call_.id().number, check}, descriptor_)), ranks);
}

Maybe<std::vector<std::string>> Agreement::Receive(uint32_t step, const std::vector<int>& members,
                                                   bool has_arbiter) {
  Coordinator& coordinator = call_.coordinator();
  const CallId id = call_.id();
  const std::vector<int>& ranks = call_.group().ranks();
  std::optional<Clock::time_point> deadline;
  const auto check = [&](const std::vector<int>& missing) -> Maybe<void> {
    if (deadline.has_value()) {
      const std::lock_guard lock(coordinator.mutex());
      if (coordinator.CheckNotFailed(id).IsOk() && Clock::now() < *deadline) return Ok();
      return *withdrawal_;
    }
    Maybe<void> checked = Check(missing, has_arbiter ? missing : ranks);
    if (checked.IsOk() || !withdrawal_.has_value()) return checked;
    const std::lock_guard lock(coordinator.mutex());
    // In the tree, no member can pass without this rank's message.
    if (!coordinator.HasCommitted(id) || (has_arbiter && coordinator.DropUnsentMessages(id)))
      return checked;
    for (const int rank : has_arbiter ? std::vector{ranks[0]} : missing)
      coordinator.AskToDecline(rank, id, ErrorForOthers());
    deadline = Clock::now() + kWithdrawalTimeout;
    return Ok();
  };
  std::vector<std::string> messages = JUST(call_.ReceiveMessages(step, members, check));
  withdrawal_.reset();
  // A rank that was stopped finds another's message and its later decline side by side.
  const std::lock_guard lock(coordinator.mutex());
  if (coordinator.IsDeclined(id)) JUST(coordinator.CheckNotFailed(id));
  return messages;
}

Maybe<Descriptor> Agreement::Directly() {
  const uint32_t step = call_.steps_++;
  const std::vector<int> members = MemberRange(0, call_.size());
  {
    const std::lock_guard lock(call_.coordinator().mutex());
    JUST(call_.coordinator().Commit(call_.id()));
    call_.SendMessages(members, step, descriptor_.ToBytes());
  }
  return DecodeAndReconcile(JUST(Receive(step, members, /*has_arbiter=*/false)));
}

// Each member sends its parent the merged descriptor of its subtree, and the leader's comes back
// down. An empty message stands for descriptors that could not be merged.
Maybe<Descriptor> Agreement::ThroughTree() {
  const uint32_t step = call_.steps_++;
  const std::vector<int> children = ChildrenOf(call_.index(), call_.size());
  std::vector<Descriptor> subtree = {descriptor_};
  for (const std::string& message : JUST(Receive(step, children, /*has_arbiter=*/true))) {
    if (const std::optional<Descriptor> merged = Descriptor::FromBytes(message))
      subtree.push_back(*merged);
  }
  const std::optional<Descriptor> merged =
      subtree.size() > children.size() ? MergeSome(subtree) : std::nullopt;
  std::string message = merged.has_value() ? merged->ToBytes() : "";
  std::unique_lock lock(call_.coordinator().mutex());
  JUST(call_.coordinator().Commit(call_.id()));
  if (call_.index() > 0) {
    const std::vector<int> parent = {ParentOf(call_.index())};
    call_.SendMessages(parent, step, message);
    lock.unlock();
    message = JUST(Receive(step, parent, /*has_arbiter=*/true))[0];
    lock.lock();
  }
  call_.SendMessages(children, step, message);
  lock.unlock();
  const std::optional<Descriptor> agreed = Descriptor::FromBytes(message);
  if (agreed.has_value() && agreed->balance == 0) return *agreed;
  return AtLeader();
}

// The leader sees every member's descriptor, which it needs to describe a mismatch.
Maybe<Descriptor> Agreement::AtLeader() {
  const std::vector<std::string> messages = JUST(call_.Gather(descriptor_.ToBytes()));
  std::string verdict;
  if (call_.index() == 0) {
    const Maybe<Descriptor> reconciled = DecodeAndReconcile(messages);
    if (!reconciled.IsOk() && reconciled.error().kind() != ErrorKind::kMismatch) return reconciled;
    verdict = reconciled.IsOk() ? Encode("", reconciled.value().ToBytes())
                                : Encode(reconciled.error().message(), "");
  }
  verdict = JUST(call_.Broadcast(verdict));
  Decoder decoder(verdict);
  const std::string_view mismatch = decoder.ReadText();
  CHECK_OR_RETURN(mismatch.empty()) << Error(ErrorKind::kMismatch) << mismatch;
  const std::optional<Descriptor> agreed = Descriptor::FromBytes(decoder.ReadText());
  CHECK_OR_RETURN(agreed.has_value()) << call_.CorruptMessageError(0);
  return *agreed;
}

Maybe<Descriptor> Agreement::DecodeAndReconcile(const std::vector<std::string>& messages) const {
  std::vector<Descriptor> calls;
  std::vector<const Descriptor*> pointers;
  calls.reserve(messages.size());
  for (const std::string& message : messages) {
    const std::optional<Descriptor> call = Descriptor::FromBytes(message);
    CHECK_OR_RETURN(call.has_value()) << call_.CorruptMessageError(static_cast<int>(calls.size()));
    pointers.push_back(&calls.emplace_back(*call));
  }
  return Reconcile(pointers, call_.group().ranks());
}

}  // namespace oneflow::comm
