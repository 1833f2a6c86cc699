#include "oneflow/core/comm/transport/shm/double_buffer.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <climits>
#include <cstring>

#include "oneflow/core/comm/control/wait.h"

namespace oneflow::comm {
namespace {

// A slot's data should fit in the L2 cache, yet be large enough to amortize the cost of a step.
constexpr int64_t kDataBytes = 256 << 10;
constexpr int64_t kMinPieceBytes = 4 << 10;
constexpr int64_t kPage = 4 << 10;
// A member sets this bit of its sequence number while it tries to withdraw from the step.
constexpr uint64_t kWithdrawing = uint64_t{1} << 31;

int64_t DataBytesFor(int members) { return std::max(kDataBytes, members * kMinPieceBytes); }

}  // namespace

struct DoubleBuffer::Header {
  // The last member to arrive increments this and wakes the others, if any of them are asleep.
  std::atomic<uint32_t> futex;
  std::atomic<uint32_t> sleepers;
};

// The slot's data starts on the next page.
struct DoubleBuffer::Slot {
  std::atomic<uint64_t> sequence;
  Descriptor descriptor;
};

size_t DoubleBuffer::BytesFor(int members) {
  static_assert(sizeof(Slot) <= kPage);
  return kPage + 2 * members * (kPage + DataBytesFor(members));
}

DoubleBuffer::DoubleBuffer(std::byte* memory, int members, int index)
    : memory_(memory), members_(members), index_(index), data_bytes_(DataBytesFor(members)) {}

DoubleBuffer::Slot& DoubleBuffer::SlotOf(int member) const {
  return *reinterpret_cast<Slot*>(memory_ + kPage +
                                  (2 * member + steps_ % 2) * (kPage + data_bytes_));
}

int64_t DoubleBuffer::PieceBytes(bool is_shared) const {
  return is_shared ? data_bytes_ : data_bytes_ / members_ / 64 * 64;
}

std::byte* DoubleBuffer::PieceIn(int owner, int reader, bool is_shared) const {
  return reinterpret_cast<std::byte*>(&SlotOf(owner)) + kPage +
         (is_shared ? 0 : reader * PieceBytes(false));
}

// A declined call never completes its step, and the next call reuses the same slots. The sequence
// number therefore identifies the call as well as the step.
Maybe<void> DoubleBuffer::ArriveAndWait(const CallContext& context, bool may_withdraw) {
  auto& header = *reinterpret_cast<Header*>(memory_);
  const uint64_t sequence = context.number << 32 | steps_ % kWithdrawing;
  int arrived = 0;
  const auto has_all = [&] {
    while (arrived < members_ && SlotOf(arrived).sequence.load() == sequence) ++arrived;
    // A member that was seen to have arrived may have withdrawn before the last one came.
    if (may_withdraw && arrived == members_) {
      for (arrived = 0; arrived < members_ && SlotOf(arrived).sequence.load() == sequence;)
        ++arrived;
    }
    return arrived == members_;
  };
  SlotOf(index_).sequence.store(sequence);
  if (has_all() && header.sleepers.load() > 0) {
    ++header.futex;
    syscall(SYS_futex, &header.futex, FUTEX_WAKE, INT_MAX, nullptr, nullptr, 0);
  }
  if (SpinUntil(has_all)) return Ok();

  const timespec tick{0, std::chrono::nanoseconds(kTick).count()};
  while (true) {
    ++header.sleepers;
    const uint32_t futex_value = header.futex.load();
    if (!has_all()) syscall(SYS_futex, &header.futex, FUTEX_WAIT, futex_value, &tick, nullptr, 0);
    --header.sleepers;
    if (has_all()) return Ok();
    std::vector<int> missing;
    for (int member = arrived; member < members_; ++member) {
      if (SlotOf(member).sequence.load() != sequence) missing.push_back(member);
    }
    if (missing.empty()) continue;
    Maybe<void> checked = context.check(missing);
    if (!checked.IsOk() && (!may_withdraw || TryToWithdraw(sequence))) return checked;
  }
}

// As in Dekker's algorithm, this writes its intent before it looks at the others, and they arrive
// before they look at this member. So either it sees that all have arrived, or none of them passes.
bool DoubleBuffer::TryToWithdraw(uint64_t sequence) {
  SlotOf(index_).sequence.store(sequence | kWithdrawing);
  bool have_all_arrived = true;
  for (int member = 0; member < members_; ++member)
    have_all_arrived &= (SlotOf(member).sequence.load() & ~kWithdrawing) == sequence;
  SlotOf(index_).sequence.store(have_all_arrived ? sequence : 0);
  return !have_all_arrived;
}

Maybe<void> DoubleBuffer::Barrier(const CallContext& context) {
  JUST(ArriveAndWait(context));
  ++steps_;
  return Ok();
}

Maybe<DoubleBuffer::Descriptors> DoubleBuffer::AllGatherDescriptors(const CallContext& context,
                                                                    const Descriptor& descriptor) {
  SlotOf(index_).descriptor = descriptor;
  JUST(ArriveAndWait(context, /*may_withdraw=*/true));
  Descriptors all;
  for (int member = 0; member < members_; ++member) all.push_back(&SlotOf(member).descriptor);
  ++steps_;
  return all;
}

Maybe<void> DoubleBuffer::Exchange(const CallContext& context, Round& round) {
  for (int member = 0; member < members_; ++member) {
    const Piece& piece = round.sends[member];
    if (piece.size == 0) continue;
    std::byte* const send_buffer = SendBuffer(member, round.is_shared);
    if (piece.data != send_buffer) copier_.Write(send_buffer, piece.data, piece.size);
    if (round.is_shared) break;
  }
  JUST(ArriveAndWait(context));
  for (int member = 0; member < members_; ++member) {
    Piece& piece = round.receives[member];
    std::byte* const arrived = PieceIn(member, index_, round.is_shared);
    if (piece.data == nullptr) piece.data = arrived;
    if (piece.data != arrived) std::memcpy(piece.data, arrived, piece.size);
  }
  ++steps_;
  return Ok();
}

}  // namespace oneflow::comm
