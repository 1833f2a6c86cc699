#include "oneflow/core/comm/transport/multi_host.h"

#include <algorithm>
#include <cstring>

#include "oneflow/core/comm/call.h"
#include "oneflow/core/comm/transport/tcp/batch_scheduling.h"
#include "oneflow/core/common/integer_math.h"

namespace oneflow::comm {
namespace {

constexpr int64_t kCacheLine = 64;
constexpr int64_t kSmallestPieceBytes = 2 << 10;
// If a host would send no more than this in all, it sends its terms straight to every other host.
// That takes one hop, where Gloo takes at least two, each with a handshake of its own.
constexpr int64_t kMaxDirectBytes = 32 << 10;
constexpr int kMaxDirectHosts = 8;

}  // namespace

MultiHost::MultiHost(int index, const std::vector<int>& host_leaders) : index_(index) {
  const auto size = static_cast<int>(host_leaders.size());
  for (int member = 0; member < size; ++member) {
    const int host = host_leaders[member] == member ? hosts() : HostOf(host_leaders[member]);
    if (host == hosts()) {
      members_by_host_.emplace_back();
      leaders_.push_back(member);
    }
    places_.push_back({host, static_cast<int>(members_by_host_[host].size())});
    members_by_host_[host].push_back(member);
    most_per_host_ = std::max(most_per_host_, LocalIndexOf(member) + 1);
  }
  // Private memory costs nothing until it is used, so rounds can be longer if none is shared.
  const int64_t box_bytes = most_per_host_ == 1 ? kChunkBytes : kChunkBytes / 2;
  piece_bytes_ = std::max(box_bytes / size / kCacheLine * kCacheLine, kSmallestPieceBytes);
  const int64_t round_bytes = size * (2 * piece_bytes_ + int64_t{sizeof(PieceSizes)});
  member_bytes_ = std::max(kChunkBytes, CeilDiv(round_bytes, kCacheLine) * kCacheLine);
}

Maybe<std::unique_ptr<MultiHost>> MultiHost::Connect(Call& call,
                                                     const std::vector<int>& host_leaders) {
  std::unique_ptr<MultiHost> made(new MultiHost(call.index(), host_leaders));
  if (made->most_per_host_ > 1 && !JUST(made->ShareMemory(call)))
    made.reset(new MultiHost(call.index(), MemberRange(0, call.size())));
  const bool is_alone = made->shared_memory_ == nullptr;
  made->own_memory_ = JUST(call.AllocateTogether(is_alone ? made->TotalBytes() : 0));
  made->memory_ = is_alone ? made->own_memory_.data() : made->shared_memory_->extra();
  made->gloo_ = JUST(Gloo::Connect(call, made->leaders_));
  return made;
}

Maybe<bool> MultiHost::ShareMemory(Call& call) {
  std::vector<int> ranks = local_members();
  for (int& member : ranks) member = call.group().ranks()[member];
  if (local_index() == 0 && local_size() > 1)
    shared_memory_ = SharedMemory::Create(ranks, TotalBytes());
  const std::string locator = JUST(call.AllGather(
      shared_memory_ != nullptr ? shared_memory_->locator() : ""))[local_members()[0]];
  if (local_index() > 0 && !locator.empty())
    shared_memory_ = SharedMemory::Attach(locator, ranks, local_index(), TotalBytes());
  const std::vector<std::string> votes =
      JUST(call.Gather(shared_memory_ != nullptr || local_size() == 1 ? "y" : ""));
  const bool is_shared =
      !JUST(call.Broadcast(std::ranges::count(votes, "y") == call.size() ? "y" : "")).empty();
  if (shared_memory_ != nullptr) shared_memory_->CloseFile();
  return is_shared;
}

std::byte* MultiHost::NextHostBuffer() {
  return MemberBuffer(local_size()) + host_buffers_taken_++ % 2 * kChunkBytes;
}

Maybe<void> MultiHost::LocalBarrier(Call& call) {
  return shared_memory_ != nullptr ? shared_memory_->Barrier(call) : Ok();
}

Maybe<void> MultiHost::OnLeader(Call& call, absl::FunctionRef<Maybe<void>()> collective) {
  const BatchScheduling scheduling;
  JUST(LocalBarrier(call));
  if (gloo_ != nullptr) JUST(collective());
  return LocalBarrier(call);
}

Maybe<void> MultiHost::AllReduce(Call& call, Piece piece, int64_t element_size, Gloo::Merge merge) {
  if (hosts() > kMaxDirectHosts || piece.size * (hosts() - 1) > kMaxDirectBytes)
    return OnLeader(call, [&] { return gloo_->AllReduce(call, piece, element_size, merge); });
  JUST(LocalBarrier(call));
  const auto write = [&](int /*member*/) {
    return std::string(reinterpret_cast<const char*>(piece.data), piece.size);
  };
  const std::vector<std::string> terms =
      JUST(call.AllToAll(local_index() == 0 ? leaders_ : std::vector<int>(), write));
  for (int host = 0; host < std::ssize(terms); ++host) {
    CHECK_EQ_OR_RETURN(std::ssize(terms[host]), piece.size)
        << call.CorruptMessageError(leaders_[host]);
    if (host == 0) {
      std::memcpy(piece.data, terms[0].data(), piece.size);
    } else {
      merge(piece.data, piece.data, terms[host].data(), piece.size / element_size);
    }
  }
  return LocalBarrier(call);
}

Maybe<void> MultiHost::Broadcast(Call& call, Piece piece, int root_member) {
  return OnLeader(call, [&] { return gloo_->Broadcast(call, piece, HostOf(root_member)); });
}

Maybe<void> MultiHost::AllGather(Call& call, Piece piece) {
  return OnLeader(call, [&] { return gloo_->AllGather(call, piece); });
}

std::byte* MultiHost::Outbox(int local_index, int member) const {
  return MemberBuffer(local_index) + member * piece_bytes_;
}

std::byte* MultiHost::Inbox(int local_index, int member) const {
  return Outbox(local_index, static_cast<int>(places_.size()) + member);
}

MultiHost::PieceSizes& MultiHost::SizesOf(int local_index, int member) const {
  return reinterpret_cast<PieceSizes*>(
      Inbox(local_index, static_cast<int>(places_.size())))[member];
}

// A leader's own pieces go to and from other hosts without a copy.
Maybe<void> MultiHost::Exchange(Call& call, Round& round) {
  const auto is_local = [this](int member) { return HostOf(member) == HostOf(index_); };
  const auto is_staged = [&](int member) { return local_index() > 0 || is_local(member); };
  const std::byte* staged = nullptr;
  for (int member = 0; member < call.size(); ++member) {
    const Piece sent = round.sends[member];
    Piece& received = round.receives[member];
    SizesOf(local_index(), member) = {sent.size, received.size};
    if (received.data == nullptr) received.data = Inbox(local_index(), member);
    std::byte* const outbox = SendBuffer(member, round.is_shared);
    if (sent.size > 0 && is_staged(member) && sent.data != outbox &&
        std::exchange(staged, outbox) != outbox)
      std::memcpy(outbox, sent.data, sent.size);
  }
  JUST(LocalBarrier(call));
  for (const int member : local_members()) {
    const Piece received = round.receives[member];
    if (received.size > 0)
      std::memcpy(received.data, Outbox(LocalIndexOf(member), round.is_shared ? 0 : index_),
                  received.size);
  }
  if (gloo_ != nullptr) JUST(CarryPieces(call, round));
  JUST(LocalBarrier(call));
  for (int member = 0; member < call.size() && local_index() > 0; ++member) {
    const Piece received = round.receives[member];
    if (!is_local(member) && received.data != Inbox(local_index(), member))
      std::memcpy(received.data, Inbox(local_index(), member), received.size);
  }
  return Ok();
}

// Both hosts list their messages by sender, and then by receiver. Each starts with its next
// neighbor, so that they do not all send to the same host at once.
Maybe<void> MultiHost::CarryPieces(Call& call, const Round& round) {
  std::vector<Gloo::Message> sends;
  std::vector<Gloo::Message> receives;
  for (int step = 1; step < hosts(); ++step) {
    const int host = (HostOf(index_) + step) % hosts();
    for (int local = 0; local < local_size(); ++local) {
      for (const int member : members_by_host_[host]) {
        const Piece piece{
            local == 0 ? round.sends[member].data : Outbox(local, round.is_shared ? 0 : member),
            SizesOf(local, member).sent};
        if (piece.size > 0) sends.push_back({host, piece});
      }
    }
    for (const int member : members_by_host_[host]) {
      for (int local = 0; local < local_size(); ++local) {
        const Piece piece{local == 0 ? round.receives[member].data : Inbox(local, member),
                          SizesOf(local, member).received};
        if (piece.size > 0) receives.push_back({host, piece});
      }
    }
  }
  return gloo_->Exchange(call, sends, receives);
}

}  // namespace oneflow::comm
