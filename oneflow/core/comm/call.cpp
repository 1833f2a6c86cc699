#include "oneflow/core/comm/call.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "absl/cleanup/cleanup.h"
#include "oneflow/core/comm/agreement.h"
#include "oneflow/core/comm/control/skip_guard.h"
#include "oneflow/core/comm/group_resources.h"
#include "oneflow/core/comm/stream_order.h"
#include "oneflow/core/comm/transport/tcp/message_transport.h"
#include "oneflow/core/common/catch_exceptions.h"
#include "oneflow/core/common/config.h"
#include "oneflow/core/device/blocking_region.h"
#include "oneflow/core/device/cpu/interruption.h"

namespace oneflow::comm {
namespace {

thread_local bool is_in_call = false;

}  // namespace

Error ErrorForPeers(const Error& error, int rank, const Descriptor& descriptor) {
  if (error.kind() == ErrorKind::kPeer || error.kind() == ErrorKind::kTimeout) return error;
  return Error(ErrorKind::kPeer) << "rank " << rank << " gave up " << descriptor.ToString()
                                 << ", because of " << error.message();
}

Maybe<void> Call::Run(Group group, const Descriptor& descriptor, Body body, Device device) {
  if (group.size() == 1) {
    SkipGuard::Count();
    JUST(group.CheckNotDestroyed());
    const cpu::Uninterruptible uninterruptible;
    Call call(group, nullptr, {});
    const Descriptor agreed = JUST(Reconcile({&descriptor}, group.ranks()));
    call.agreed_ = &agreed;
    return body(call);
  }
  if (device.is_cuda()) {
    StreamOrder order = JUST(StreamOrder::AfterQueuedWork(group, device.index()));
    return Run(group, descriptor, [&](Call& call) {
      Maybe<void> outcome = order.Run([&] { return body(call); });
      Maybe<void> joined = order.Join();
      return outcome.IsOk() ? joined : outcome;
    });
  }
  const BlockingRegion region;
  Coordinator& coordinator = *JUST(Coordinator::Get());
  std::unique_lock lock(coordinator.mutex());
  return RunIssued(group, coordinator, JUST(Issue(group, coordinator)), lock, descriptor, body);
}

Maybe<void> Call::CheckNotNested() {
  CHECK_OR_RETURN(!is_in_call)
      << "a signal handler cannot communicate while its thread is in a collective";
  return Ok();
}

Maybe<CallId> Call::Issue(Group group, Coordinator& coordinator) {
  SkipGuard::Count();
  JUST(CheckNotNested());
  JUST(group.CheckNotDestroyed());
  return coordinator.Issue(group.state().channel);
}

Maybe<void> Call::RunIssued(Group group, Coordinator& coordinator, CallId id,
                            std::unique_lock<std::mutex>& lock, const Descriptor& descriptor,
                            Body body) {
  // The waits have their own checks for an interrupt, which tell the other members.
  const cpu::Uninterruptible uninterruptible;
  is_in_call = true;
  const absl::Cleanup leave = [&] {
    is_in_call = false;
    coordinator.Leave(id);
  };
  const int rank = coordinator.job().rank;
  Call call(group, &coordinator, id);
  if (Maybe<void> turn = call.AwaitTurn(lock); !turn.IsOk()) {
    coordinator.Decline(id, ErrorForPeers(turn.error(), rank, descriptor));
    return turn;
  }
  coordinator.Enter(id, descriptor);
  JUST(coordinator.CheckNotFailed(id));
  lock.unlock();
  Agreement agreement(call, descriptor);
  bool has_agreed = false;
  Maybe<void> result = CatchExceptions([&]() -> Maybe<void> {
    Maybe<Descriptor> agreed = agreement.Run();  // JUST would copy it, and it is large.
    if (!agreed.IsOk()) return std::move(agreed).error();
    call.agreed_ = &agreed.value();
    has_agreed = true;
    if (!group.resources().is_bootstrapped) JUST(call.Bootstrap());
    return body(call);
  });
  lock.lock();
  if (!result.IsOk()) {
    const bool leaves_group_usable =
        has_agreed ? call.is_called_off_
                   : result.error().kind() == ErrorKind::kMismatch || coordinator.IsDeclined(id);
    if (!leaves_group_usable)
      coordinator.Break(id, ErrorForPeers(result.error(), rank, descriptor));
  }
  if (agreement.interrupt().has_value()) return *agreement.interrupt();
  return result;
}

Maybe<void> Call::AwaitTurn(std::unique_lock<std::mutex>& lock) {
  const auto is_next = [this] { return coordinator().IsNext(id_); };
  if (is_next()) return Ok();
  for (const auto start = Clock::now(); !coordinator().changed().wait_for(lock, kTick, is_next);) {
    if (IsBackgroundThread()) continue;
    lock.unlock();
    Maybe<void> checked = CatchExceptions(
        [&] { return CheckProgram(coordinator(), id_.channel, Clock::now() - start); });
    lock.lock();
    if (!checked.IsOk()) coordinator().deadlock_detector().OnProgramResumes();
    JUST(std::move(checked));
  }
  return Ok();
}

Maybe<Buffer> Call::AllocateTogether(int64_t size) {
  Maybe<Buffer> buffer = Buffer::Allocate(Device::Cpu(), size);
  const std::string reason =
      buffer.IsOk() ? ""
                    : absl::StrCat("a call was refused on another rank:\n  rank ",
                                   group_.ranks()[index()], ": ", buffer.error().message());
  const std::vector<std::string> reasons = JUST(Gather(reason));
  const std::string first = JUST(Broadcast(reasons.empty() ? "" : std::ranges::max(reasons)));
  is_called_off_ = !first.empty();
  CHECK_OR_RETURN(first.empty() || !buffer.IsOk()) << Error(ErrorKind::kMismatch) << first;
  return buffer;
}

Error Call::CorruptMessageError(int member) const {
  return Error(ErrorKind::kPeer) << "rank " << group_.ranks()[member] << " sent a damaged message";
}

// The members exchange their addresses, so that they no longer need the rendezvous, and learn which
// of them share a host. If all do, they set up shared memory, provided that every one can map it.
Maybe<void> Call::Bootstrap() {
  GroupResources& resources = group_.resources();
  const std::string own_host =
      coordinator().job().allows_shared_memory ? SharedMemory::HostId() : "";
  // The address can be read without the mutex. It was set before the first message arrived, and it
  // never changes.
  std::map<std::string, int> first_members;
  std::string table;
  int member = 0;
  for (const std::string& entry :
       JUST(Gather(Encode(own_host, coordinator().address()->bytes())))) {
    Decoder decoder(entry);
    const std::string host(decoder.ReadText());
    table += Encode(host.empty() ? member : first_members.emplace(host, member).first->second,
                    decoder.ReadText());
    ++member;
  }
  table = JUST(Broadcast(table));
  {
    const std::lock_guard lock(coordinator().mutex());
    Decoder decoder(table);
    for (member = 0; member < size(); ++member) {
      resources.host_leaders.push_back(std::clamp(decoder.Read<int>(), 0, member));
      const std::optional<Address> address = Address::FromBytes(decoder.ReadText());
      CHECK_OR_RETURN(address.has_value()) << CorruptMessageError(0);
      coordinator().SetPeerAddress(group_.ranks()[member], *address);
    }
    if (size() == coordinator().job().world_size) coordinator().LeaveRendezvous();
  }

  if (std::ranges::max(resources.host_leaders) == 0) {
    std::unique_ptr<SharedMemory> memory =
        index() == 0 ? SharedMemory::Create(group_.ranks()) : nullptr;
    const std::string locator = JUST(Broadcast(memory != nullptr ? memory->locator() : ""));
    if (index() > 0 && !locator.empty())
      memory = SharedMemory::Attach(locator, group_.ranks(), index());
    const std::vector<std::string> votes = JUST(Gather(memory != nullptr ? "y" : ""));
    if (!JUST(Broadcast(std::ranges::count(votes, "y") == size() ? "y" : "")).empty() &&
        memory != nullptr) {
      memory->CloseFile();
      resources.shared_memory = std::move(memory);
    } else {
      resources.host_leaders = MemberRange(0, size());
    }
  }
  resources.is_bootstrapped = true;
  return Ok();
}

Maybe<MultiHost*> Call::MultiHostFor(int64_t max_bytes) {
  GroupResources& resources = group_.resources();
  if (resources.shared_memory != nullptr ||
      (size() <= kMaxDirectGroup && max_bytes <= MessageTransport::kPieceBytes))
    return static_cast<MultiHost*>(nullptr);
  if (resources.multi_host == nullptr)
    resources.multi_host = JUST(MultiHost::Connect(*this, resources.host_leaders));
  return resources.multi_host.get();
}

Maybe<Transport*> Call::TransportForCpu(int64_t max_bytes) {
  GroupResources& resources = group_.resources();
  if (resources.shared_memory != nullptr) return resources.shared_memory.get();
  if (MultiHost* const hosts = JUST(MultiHostFor(max_bytes))) return hosts;
  if (resources.messages == nullptr) resources.messages = std::make_unique<MessageTransport>();
  return resources.messages.get();
}

Maybe<Nccl*> Call::TransportForCuda([[maybe_unused]] int device) {
  GroupResources& resources = group_.resources();
  if constexpr (kWithCuda) {
    JUST(group_.CheckGpu(device));
    if (resources.nccl == nullptr) resources.nccl = JUST(ConnectNccl(*this, device));
    group_.state().gpu = device;
  }
  return resources.nccl.get();
}

void Call::SendMessages(const std::vector<int>& members, uint32_t step, std::string_view message) {
  for (const int member : members)
    coordinator().SendMessage(id_, group_.ranks()[member], step, message);
}

Maybe<std::vector<std::string>> Call::AllToAll(const std::vector<int>& members,
                                               absl::FunctionRef<std::string(int)> write) {
  const uint32_t step = steps_++;
  for (const int member : members) {
    const std::string message = write(member);
    const std::lock_guard lock(coordinator().mutex());
    coordinator().SendMessage(id_, group_.ranks()[member], step, message);
  }
  return ReceiveMessages(step, members);
}

Maybe<std::vector<std::string>> Call::Gather(std::string_view message) {
  const uint32_t step = steps_++;
  std::string subtree = Encode(index(), message);
  for (const std::string& part : JUST(ReceiveMessages(step, ChildrenOf(index(), size()))))
    subtree += part;
  if (index() > 0) {
    const std::lock_guard lock(coordinator().mutex());
    SendMessages({ParentOf(index())}, step, subtree);
    return std::vector<std::string>();
  }
  std::vector<std::string> messages(size());
  for (Decoder decoder(subtree); decoder.HasMore();) {
    const uint32_t member = decoder.Read<uint32_t>() % size();
    messages[member] = decoder.ReadText();
  }
  return messages;
}

Maybe<std::string> Call::Broadcast(std::string_view message) {
  const uint32_t step = steps_++;
  std::string received(message);
  if (index() > 0) received = JUST(ReceiveMessages(step, {ParentOf(index())}))[0];
  const std::lock_guard lock(coordinator().mutex());
  SendMessages(ChildrenOf(index(), size()), step, received);
  return received;
}

Maybe<std::vector<std::string>> Call::AllGather(std::string_view message) {
  std::string table;
  for (const std::string& each : JUST(Gather(message))) AppendField(table, each);
  table = JUST(Broadcast(table));
  std::vector<std::string> messages(size());
  Decoder decoder(table);
  for (std::string& each : messages) each = decoder.ReadText();
  CHECK_OR_RETURN(decoder.ok()) << CorruptMessageError(0);
  return messages;
}

Maybe<std::vector<std::string>> Call::ReceiveMessages(uint32_t step,
                                                      const std::vector<int>& members) {
  Wait wait(coordinator(), id_);
  return ReceiveMessages(step, members, [&](const std::vector<int>& missing) {
    return wait.Check(missing, std::ssize(members) == size() ? group_.ranks() : missing);
  });
}

Maybe<std::vector<std::string>> Call::ReceiveMessages(uint32_t step,
                                                      const std::vector<int>& members,
                                                      Check check) {
  std::vector<std::string> messages;
  // These two require the mutex. The second collects the messages that have arrived, in order.
  const auto find = [&](size_t i) {
    return coordinator().FindMessage(id_, group_.ranks()[members[i]], step);
  };
  const auto has_all = [&] {
    while (messages.size() < members.size()) {
      const std::string* const message = find(messages.size());
      if (message == nullptr) return false;
      messages.push_back(*message);
    }
    return true;
  };
  std::optional<uint64_t> seen;
  const auto has_all_now = [&] {
    if (const uint64_t message_count = coordinator().message_count();
        std::exchange(seen, message_count) == message_count)
      return false;
    const std::lock_guard lock(coordinator().mutex());
    return has_all();
  };
  if (SpinUntil(has_all_now)) return messages;

  while (true) {
    std::unique_lock lock(coordinator().mutex());
    if (coordinator().changed().wait_for(lock, kTick, has_all)) return messages;
    std::vector<int> missing;
    for (size_t i = messages.size(); i < members.size(); ++i) {
      if (find(i) == nullptr) missing.push_back(group_.ranks()[members[i]]);
    }
    lock.unlock();
    JUST(check(missing));
  }
}

}  // namespace oneflow::comm
