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

namespace oneflow::comm {
namespace {

std::timed_mutex turn;
thread_local bool has_turn = false;

// What the other members are told of a failure here.
Error ForOthers(const Error& error, int rank, const Descriptor& descriptor) {
  if (error.kind() == ErrorKind::kPeer || error.kind() == ErrorKind::kTimeout) return error;
  return Error(ErrorKind::kPeer) << "rank " << rank << " gave up " << descriptor.ToString()
                                 << ", because of " << error.message();
}

}  // namespace

Maybe<void> Call::Run(Group group, const Descriptor& descriptor,
                      absl::FunctionRef<Maybe<void>(Call&)> body) {
  SkipGuard::Count();
  if (group.size() == 1) {
    Call call(group, nullptr);
    const Descriptor agreed = JUST(Reconcile({&descriptor}, group.ranks()));
    call.agreed_ = &agreed;
    return body(call);
  }
  CHECK_OR_RETURN(!has_turn)
      << "a signal handler cannot communicate while its thread is in a collective";
  const BlockingRegion region;
  Call call(group, JUST(Coordinator::Get()));
  std::unique_lock my_turn(turn, std::try_to_lock);
  while (!my_turn.owns_lock() && !my_turn.try_lock_for(kTick)) JUST(Host().check_interrupt());

  std::unique_lock lock(call.board().mutex());
  call.id_ = call.board().Enter(group.state().channel, descriptor);
  Maybe<void> result = call.board().CheckStands(call.id_);
  lock.unlock();
  has_turn = true;
  bool has_agreed = false;
  if (result.IsOk())
    result = CatchExceptions([&] { return call.Attend(descriptor, body, has_agreed); });
  has_turn = false;
  lock.lock();
  call.board().Leave();
  if (!result.IsOk() && (has_agreed || result.error().kind() != ErrorKind::kMismatch)) {
    call.board().Break(call.id_, ForOthers(result.error(), call.board().job().rank, descriptor));
  }
  return result;
}

Maybe<void> Call::Attend(const Descriptor& descriptor, absl::FunctionRef<Maybe<void>(Call&)> body,
                         bool& has_agreed) {
  SharedMemory* const memory = group_.state().shared_memory;
  const Descriptor agreed =
      JUST(memory != nullptr ? memory->Agree(*this, descriptor) : AgreeByLetters(descriptor));
  agreed_ = &agreed;
  has_agreed = true;
  if (!group_.state().is_acquainted) JUST(GetAcquainted());
  return body(*this);
}

Error Call::DamagedLetter(int member) const {
  return Error(ErrorKind::kPeer) << "rank " << group_.ranks()[member] << " sent a damaged message";
}

Maybe<Descriptor> Call::Judge(const std::vector<std::string>& letters) const {
  std::vector<Descriptor> calls;
  std::vector<const Descriptor*> pointers;
  calls.reserve(letters.size());
  for (const std::string& letter : letters) {
    const std::optional<Descriptor> call = Descriptor::FromBytes(letter);
    CHECK_OR_RETURN(call.has_value()) << DamagedLetter(static_cast<int>(calls.size()));
    pointers.push_back(&calls.emplace_back(*call));
  }
  return Reconcile(pointers, group_.ranks());
}

Maybe<Descriptor> Call::AgreeByLetters(const Descriptor& descriptor) {
  if (size() <= kMaxDirectGroup)
    return Judge(JUST(Swap([&](int /*member*/) { return std::string(descriptor.bytes()); })));
  const std::vector<std::string> letters = JUST(Gather(descriptor.bytes()));
  std::string verdict;
  if (index() == 0) {
    const Maybe<Descriptor> judged = Judge(letters);
    if (!judged.IsOk() && judged.error().kind() != ErrorKind::kMismatch) return judged;
    verdict =
        judged.IsOk() ? Encode("", judged.value().bytes()) : Encode(judged.error().message(), "");
  }
  verdict = JUST(Spread(verdict));
  Decoder decoder(verdict);
  const std::string_view mismatch = decoder.ReadText();
  CHECK_OR_RETURN(mismatch.empty()) << Error(ErrorKind::kMismatch) << mismatch;
  const std::optional<Descriptor> agreed = Descriptor::FromBytes(decoder.ReadText());
  CHECK_OR_RETURN(agreed.has_value()) << DamagedLetter(0);
  return *agreed;
}

// The members learn each other's addresses, so that they need the rendezvous no more, and share
// memory if all of them can.
Maybe<void> Call::GetAcquainted() {
  const Job& job = board().job();
  const std::string host = job.allows_shared_memory ? SharedMemory::NameOfHost() : "";
  // It was set before the first letter came, and never changes.
  const std::vector<std::string> cards = JUST(Gather(Encode(host, board().address()->bytes())));
  std::unique_ptr<SharedMemory> memory;
  std::string table;
  if (index() == 0) {
    bool is_one_host = !host.empty();
    for (const std::string& card : cards) {
      Decoder decoder(card);
      is_one_host &= decoder.ReadText() == host;
      AppendField(table, decoder.ReadText());
    }
    if (is_one_host) memory = SharedMemory::Create(size());
    table = Encode(memory != nullptr ? memory->locator() : "") + table;
  }
  const std::string locator = JUST(SpreadAddresses(std::move(table)));
  if (index() > 0 && !locator.empty()) memory = SharedMemory::Attach(locator, size(), index());

  const std::vector<std::string> votes = JUST(Gather(memory != nullptr ? "y" : ""));
  const bool is_shared =
      !JUST(Spread(std::count(votes.begin(), votes.end(), "y") == size() ? "y" : "")).empty();
  if (is_shared && memory != nullptr) {
    memory->StopOffering();
    group_.state().shared_memory = memory.release();
  }
  group_.state().is_acquainted = true;
  return Ok();
}

// Down a binary tree, since the table is long and all need it. It returns the text before the
// table.
Maybe<std::string> Call::SpreadAddresses(std::string letter) {
  const uint32_t step = steps_++;
  const int parent = (index() - 1) / 2;
  if (index() > 0) letter = JUST(Await(step, parent, parent + 1))[0];
  Decoder decoder(letter);
  std::string head(decoder.ReadText());
  {
    const std::lock_guard lock(board().mutex());
    for (const int rank : group_.ranks()) {
      if (const std::optional<Address> address = Address::FromBytes(decoder.ReadText()))
        board().Introduce(rank, *address);
    }
  }
  for (int child = 2 * index() + 1; child < std::min(2 * index() + 3, size()); ++child)
    Post(child, step, letter);
  return head;
}

Maybe<Transport*> Call::TransportForCpu(int64_t most_bytes) {
  Group::State& state = group_.state();
  if (state.shared_memory != nullptr) return state.shared_memory;
  if (size() <= kMaxDirectGroup && most_bytes <= MessageTransport::kPieceBytes) {
    static auto* const letters = new MessageTransport;  // Calls take turns, so one serves them all.
    return letters;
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

void Call::Post(int member, uint32_t step, std::string_view letter) {
  const std::lock_guard lock(board().mutex());
  board().Post(group_.ranks()[member], step, letter);
}

Maybe<std::vector<std::string>> Call::Swap(absl::FunctionRef<std::string(int)> write) {
  const uint32_t step = steps_++;
  for (int member = 0; member < size(); ++member) Post(member, step, write(member));
  return Await(step, 0, size());
}

Maybe<std::vector<std::string>> Call::Gather(std::string_view letter) {
  const uint32_t step = steps_++;
  Post(0, step, letter);
  return Await(step, 0, index() == 0 ? size() : 0);
}

Maybe<std::string> Call::Spread(std::string_view letter) {
  const uint32_t step = steps_++;
  if (index() > 0) return JUST(Await(step, 0, 1))[0];
  for (int member = 1; member < size(); ++member) Post(member, step, letter);
  return std::string(letter);
}

Maybe<std::vector<std::string>> Call::Await(uint32_t step, int begin, int end) {
  std::vector<std::string> letters;
  const auto next = [&] { return begin + static_cast<int>(letters.size()); };
  // Takes what has come, in order. Requires the mutex.
  const auto has_all = [&] {
    while (next() < end) {
      const std::string* const letter = board().FindLetter(group_.ranks()[next()], step);
      if (letter == nullptr) return false;
      letters.push_back(*letter);
    }
    return true;
  };
  std::optional<uint64_t> seen;
  const auto has_all_now = [&] {
    if (const uint64_t news = board().news(); std::exchange(seen, news) == news) return false;
    const std::lock_guard lock(board().mutex());
    return has_all();
  };
  if (SpinUntil(has_all_now)) return letters;

  Wait wait(board(), id_);
  while (true) {
    std::unique_lock lock(board().mutex());
    if (board().changed().wait_for(lock, kTick, has_all)) return letters;
    std::vector<int> missing;
    std::copy_if(group_.ranks().begin() + next(), group_.ranks().begin() + end,
                 std::back_inserter(missing),
                 [&](int rank) { return board().FindLetter(rank, step) == nullptr; });
    lock.unlock();

    JUST(wait.Check(missing, end - begin == size() ? group_.ranks() : missing));
  }
}

}  // namespace oneflow::comm
