#include "oneflow/core/comm/call.h"

#include <algorithm>
#include <mutex>

#include "oneflow/core/comm/control/skip_guard.h"
#include "oneflow/core/comm/transport/nccl/nccl.h"
#include "oneflow/core/comm/transport/shm/shared_memory.h"
#include "oneflow/core/comm/transport/tcp/gloo.h"
#include "oneflow/core/comm/transport/tcp/message_transport.h"
#include "oneflow/core/common/catch_exceptions.h"
#include "oneflow/core/common/config.h"
#include "oneflow/core/common/host_language.h"
#include "oneflow/core/device/blocking_region.h"
#include "oneflow/core/device/cpu/interruption.h"

namespace oneflow::comm {
namespace {

// A process makes one call at a time, and the thread that makes it holds this mutex.
std::timed_mutex call_mutex;
thread_local bool is_in_call = false;

bool TryLockForOneTick(std::unique_lock<std::timed_mutex>& lock) {
#ifdef __SANITIZE_THREAD__
  // A deadline on the steady clock uses pthread_mutex_clocklock, which GCC 12's ThreadSanitizer
  // does not intercept. It would miss the lock, and then report the unlock as an error.
  return lock.try_lock_until(std::chrono::system_clock::now() + kTick);
#else
  return lock.try_lock_for(kTick);
#endif
}

// Returns the error that the other members raise when the call fails on this rank.
Error ErrorForPeers(const Error& error, int rank, const Descriptor& descriptor) {
  if (error.kind() == ErrorKind::kPeer || error.kind() == ErrorKind::kTimeout) return error;
  return Error(ErrorKind::kPeer) << "rank " << rank << " gave up " << descriptor.ToString()
                                 << ", because of " << error.message();
}

}  // namespace

Maybe<void> Call::Run(Group group, const Descriptor& descriptor,
                      absl::FunctionRef<Maybe<void>(Call&)> body) {
  SkipGuard::Count();
  // The waits have their own checks for an interrupt, which tell the other members.
  const cpu::Uninterruptible uninterruptible;
  if (group.size() == 1) {
    Call call(group, nullptr);
    const Descriptor agreed = JUST(Reconcile({&descriptor}, group.ranks()));
    call.agreed_ = &agreed;
    return body(call);
  }
  CHECK_OR_RETURN(!is_in_call)
      << "a signal handler cannot communicate while its thread is in a collective";
  const BlockingRegion region;
  Call call(group, JUST(Coordinator::Get()));
  std::unique_lock call_lock(call_mutex, std::try_to_lock);
  while (!call_lock.owns_lock() && !TryLockForOneTick(call_lock)) JUST(Host().check_interrupt());

  std::unique_lock lock(call.coordinator().mutex());
  call.id_ = call.coordinator().Enter(group.state().channel, descriptor);
  Maybe<void> result = call.coordinator().CheckNotFailed(call.id_);
  lock.unlock();
  is_in_call = true;
  bool has_agreed = false;
  if (result.IsOk())
    result = CatchExceptions([&] { return call.AgreeAndRun(descriptor, body, has_agreed); });
  is_in_call = false;
  lock.lock();
  call.coordinator().Leave();
  if (!result.IsOk() && !call.is_called_off_ &&
      (has_agreed || result.error().kind() != ErrorKind::kMismatch)) {
    call.coordinator().Break(
        call.id_, ErrorForPeers(result.error(), call.coordinator().job().rank, descriptor));
  }
  return result;
}

Maybe<void> Call::AgreeAndRun(const Descriptor& descriptor,
                              absl::FunctionRef<Maybe<void>(Call&)> body, bool& has_agreed) {
  SharedMemory* const memory = group_.state().shared_memory;
  const Descriptor agreed =
      JUST(memory != nullptr ? memory->Agree(*this, descriptor) : AgreeOverSockets(descriptor));
  agreed_ = &agreed;
  has_agreed = true;
  if (!group_.state().is_bootstrapped) JUST(Bootstrap());
  return body(*this);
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

Maybe<Descriptor> Call::DecodeAndReconcile(const std::vector<std::string>& messages) const {
  std::vector<Descriptor> calls;
  std::vector<const Descriptor*> pointers;
  calls.reserve(messages.size());
  for (const std::string& message : messages) {
    const std::optional<Descriptor> call = Descriptor::FromBytes(message);
    CHECK_OR_RETURN(call.has_value()) << CorruptMessageError(static_cast<int>(calls.size()));
    pointers.push_back(&calls.emplace_back(*call));
  }
  return Reconcile(pointers, group_.ranks());
}

Maybe<Descriptor> Call::AgreeOverSockets(const Descriptor& descriptor) {
  if (size() <= kMaxDirectGroup)
    return DecodeAndReconcile(
        JUST(AllToAll([&](int /*member*/) { return std::string(descriptor.bytes()); })));
  const std::vector<std::string> messages = JUST(Gather(descriptor.bytes()));
  std::string verdict;
  if (index() == 0) {
    const Maybe<Descriptor> reconciled = DecodeAndReconcile(messages);
    if (!reconciled.IsOk() && reconciled.error().kind() != ErrorKind::kMismatch) return reconciled;
    verdict = reconciled.IsOk() ? Encode("", reconciled.value().bytes())
                                : Encode(reconciled.error().message(), "");
  }
  verdict = JUST(Broadcast(verdict));
  Decoder decoder(verdict);
  const std::string_view mismatch = decoder.ReadText();
  CHECK_OR_RETURN(mismatch.empty()) << Error(ErrorKind::kMismatch) << mismatch;
  const std::optional<Descriptor> agreed = Descriptor::FromBytes(decoder.ReadText());
  CHECK_OR_RETURN(agreed.has_value()) << CorruptMessageError(0);
  return *agreed;
}

// The members exchange their addresses, so that they no longer need the rendezvous. They also set
// up shared memory if every one of them can map it.
Maybe<void> Call::Bootstrap() {
  const Job& job = coordinator().job();
  const std::string host = job.allows_shared_memory ? SharedMemory::HostId() : "";
  // The address can be read without the mutex. It was set before the first message arrived, and it
  // never changes.
  const std::vector<std::string> host_infos =
      JUST(Gather(Encode(host, coordinator().address()->bytes())));
  std::unique_ptr<SharedMemory> memory;
  std::string table;
  if (index() == 0) {
    bool is_one_host = !host.empty();
    for (const std::string& host_info : host_infos) {
      Decoder decoder(host_info);
      is_one_host &= decoder.ReadText() == host;
      AppendField(table, decoder.ReadText());
    }
    if (is_one_host) memory = SharedMemory::Create(size());
    table = Encode(memory != nullptr ? memory->locator() : "") + table;
  }
  const std::string locator = JUST(BroadcastAddresses(std::move(table)));
  if (index() > 0 && !locator.empty()) memory = SharedMemory::Attach(locator, size(), index());

  const std::vector<std::string> votes = JUST(Gather(memory != nullptr ? "y" : ""));
  const bool is_shared =
      !JUST(Broadcast(std::count(votes.begin(), votes.end(), "y") == size() ? "y" : "")).empty();
  if (is_shared && memory != nullptr) {
    memory->CloseFile();
    group_.state().shared_memory = memory.release();
  }
  group_.state().is_bootstrapped = true;
  return Ok();
}

// Broadcasts the leader's table of addresses down a binary tree, because the table is long and
// every member needs it. Returns the text that precedes the table in the message.
Maybe<std::string> Call::BroadcastAddresses(std::string message) {
  const uint32_t step = steps_++;
  const int parent = (index() - 1) / 2;
  if (index() > 0) message = JUST(ReceiveMessages(step, parent, parent + 1))[0];
  Decoder decoder(message);
  std::string head(decoder.ReadText());
  {
    const std::lock_guard lock(coordinator().mutex());
    for (const int rank : group_.ranks()) {
      if (const std::optional<Address> address = Address::FromBytes(decoder.ReadText()))
        coordinator().SetPeerAddress(rank, *address);
    }
  }
  for (int child = 2 * index() + 1; child < std::min(2 * index() + 3, size()); ++child)
    SendMessage(child, step, message);
  return head;
}

Maybe<Transport*> Call::TransportForCpu(int64_t max_bytes) {
  Group::State& state = group_.state();
  if (state.shared_memory != nullptr) return state.shared_memory;
  if (size() <= kMaxDirectGroup && max_bytes <= MessageTransport::kPieceBytes) {
    static auto* const transport =
        new MessageTransport;  // Calls run one at a time, so they can all use the same instance.
    return transport;
  }
  if (state.gloo == nullptr) state.gloo = JUST(ConnectGloo(*this)).release();
  return state.gloo;
}

Maybe<Nccl*> Call::TransportForCuda([[maybe_unused]] int device) {
  Group::State& state = group_.state();
  if constexpr (kWithCuda) {
    if (state.nccl == nullptr) state.nccl = JUST(ConnectNccl(*this, device));
  }
  return state.nccl;
}

void Call::SendMessage(int member, uint32_t step, std::string_view message) {
  const std::lock_guard lock(coordinator().mutex());
  coordinator().SendMessage(group_.ranks()[member], step, message);
}

Maybe<std::vector<std::string>> Call::AllToAll(absl::FunctionRef<std::string(int)> write) {
  const uint32_t step = steps_++;
  for (int member = 0; member < size(); ++member) SendMessage(member, step, write(member));
  return ReceiveMessages(step, 0, size());
}

Maybe<std::vector<std::string>> Call::Gather(std::string_view message) {
  const uint32_t step = steps_++;
  SendMessage(0, step, message);
  return ReceiveMessages(step, 0, index() == 0 ? size() : 0);
}

Maybe<std::string> Call::Broadcast(std::string_view message) {
  const uint32_t step = steps_++;
  if (index() > 0) return JUST(ReceiveMessages(step, 0, 1))[0];
  for (int member = 1; member < size(); ++member) SendMessage(member, step, message);
  return std::string(message);
}

Maybe<std::vector<std::string>> Call::ReceiveMessages(uint32_t step, int begin, int end) {
  std::vector<std::string> messages;
  const auto next = [&] { return begin + static_cast<int>(messages.size()); };
  // Collects the messages that have arrived, in the members' order. It requires the mutex.
  const auto has_all = [&] {
    while (next() < end) {
      const std::string* const message = coordinator().FindMessage(group_.ranks()[next()], step);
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

  Wait wait(coordinator(), id_);
  while (true) {
    std::unique_lock lock(coordinator().mutex());
    if (coordinator().changed().wait_for(lock, kTick, has_all)) return messages;
    std::vector<int> missing;
    std::copy_if(group_.ranks().begin() + next(), group_.ranks().begin() + end,
                 std::back_inserter(missing),
                 [&](int rank) { return coordinator().FindMessage(rank, step) == nullptr; });
    lock.unlock();

    JUST(wait.Check(missing, end - begin == size() ? group_.ranks() : missing));
  }
}

}  // namespace oneflow::comm
