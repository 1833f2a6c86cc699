#include "oneflow/core/comm/control/coordinator.h"

#include <pthread.h>

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <thread>

#include "absl/strings/str_join.h"
#include "oneflow/core/comm/net/rendezvous.h"

namespace oneflow::comm {
namespace {

// Limits the ranks that a waiting rank connects to, so that a large group does not become fully
// connected.
constexpr size_t kMaxWatched = 16;
constexpr size_t kMaxReportedDeaths = 8;
// How long an exiting process waits to deliver its last messages, such as the reason for a failure,
// to ranks that have not joined the job yet.
constexpr auto kExitFlushTimeout = std::chrono::seconds(2);

std::atomic<Coordinator*> instance{nullptr};
std::atomic<bool> is_forked{false};

void FinishSending() {
  if (is_forked) return;
  {
    const std::lock_guard lock(instance.load()->mutex());
    instance.load()->AnnounceExit();
  }
  for (const auto deadline = Clock::now() + kExitFlushTimeout; Clock::now() < deadline;
       std::this_thread::sleep_for(kTick / 5)) {
    const std::lock_guard lock(instance.load()->mutex());
    if (!instance.load()->IsSending()) return;
  }
}

}  // namespace

Maybe<Coordinator*> Coordinator::Get() {
  CHECK_OR_RETURN(!is_forked)
      << "this process is a fork of a rank that had joined its job, and so cannot communicate";
  if (Coordinator* const started = instance.load(std::memory_order_acquire)) return started;

  static std::mutex starting;
  const std::lock_guard starting_lock(starting);
  if (instance != nullptr) return instance.load();
  const Job& job = *JUST(ThisJob());
  const Address rendezvous = JUST(RendezvousAddress(job));
  static bool is_serving = false;
  if (job.rank == 0 && !job.launcher_serves && !is_serving) {
    JUST(Rendezvous::Serve(job, rendezvous));
    is_serving = true;
  }
  // For each rank, Gloo takes one descriptor and the peer connections take up to two.
  ReserveFileDescriptors(4 * job.world_size);
  std::unique_ptr<Coordinator> made(new Coordinator(job, rendezvous));
  const std::lock_guard lock(made->mutex());
  JUST(made->Start("oneflow-comm"));
  instance = made.release();
  pthread_atfork(nullptr, nullptr, [] { is_forked = true; });
  std::atexit(FinishSending);
  instance.load()->ConnectToRendezvous();
  return instance.load();
}

Coordinator::Channel& Coordinator::ChannelOf(ChannelId id) {
  const auto [entry, is_new] = channels_.try_emplace(id);
  Channel& channel = entry->second;
  if (is_new && id == kWorldChannel) {
    channel.members.resize(job().world_size);
    std::iota(channel.members.begin(), channel.members.end(), 0);
  } else if (is_new && (id & kPairChannelBit) != 0) {
    const auto rank = [this](uint64_t bits) {
      return static_cast<int>((bits & 0xFFFFFF) % job().world_size);
    };
    channel.members = {rank(id >> 32), rank(id)};
  }
  return channel;
}

void Coordinator::Register(ChannelId id, std::vector<int> members) {
  Channel& channel = ChannelOf(id);
  channel.members = std::move(members);
  for (const std::string& message : std::exchange(channel.unrelayed, {})) {
    if (channel.members[0] == job().rank) Announce(id, message);
  }
}

CallId Coordinator::Enter(ChannelId channel, const Descriptor& call) {
  descriptor_ = &call;
  return current_ = {channel, ++ChannelOf(channel).entered};
}

void Coordinator::Leave() {
  descriptor_ = nullptr;
  deadlock_detector_.OnLeave();
  const CallId next{current_.channel, current_.number + 1};
  messages_.erase(messages_.lower_bound({{current_.channel, 0}, 0, 0}),
                  messages_.lower_bound({next, 0, 0}));
  auto& declined = ChannelOf(current_.channel).declined;
  declined.erase(declined.begin(), declined.lower_bound(next.number));
}

void Coordinator::SendMessage(int rank, uint32_t step, std::string_view message) {
  if (rank == job().rank) {
    messages_[{current_, step, rank}] = message;
  } else {
    SendTo(rank, Encode(PayloadType::kData, current_.channel, current_.number, step, message));
  }
}

const std::string* Coordinator::FindMessage(int rank, uint32_t step) const {
  const auto found = messages_.find({current_, step, rank});
  return found != messages_.end() ? &found->second : nullptr;
}

// A member sends the message to the leader, and the leader sends it to all the other members.
void Coordinator::Announce(ChannelId id, const std::string& message) {
  const std::vector<int>& members = ChannelOf(id).members;
  if (members.empty()) return;
  if (members[0] != job().rank) return SendTo(members[0], message);
  for (size_t i = 1; i < members.size(); ++i) SendTo(members[i], message);
}

void Coordinator::Decline(ChannelId channel, const std::string& reason) {
  DeclineCall({channel, ChannelOf(channel).entered + 1}, reason, "");
}

void Coordinator::DeclineCall(CallId call, const std::string& reason,
                              std::string_view encoded_cycle) {
  Channel& channel = ChannelOf(call.channel);
  channel.entered = call.number;
  const bool was_known = channel.declined.contains(call.number);
  std::erase_if(channel.declined, [&](const auto& entry) {
    return entry.first <= call.number && !IsWaitingIn({call.channel, entry.first});
  });
  if (was_known && encoded_cycle.empty()) return;
  Announce(call.channel,
           Encode(PayloadType::kDeclined, call.channel, call.number, reason).append(encoded_cycle));
}

void Coordinator::Break(CallId call, const Error& error) {
  Channel& channel = ChannelOf(call.channel);
  if (channel.broken_from != 0 && channel.broken_from <= call.number) return;
  channel.broken_from = call.number;
  channel.failure_kind =
      error.kind() == ErrorKind::kTimeout ? ErrorKind::kTimeout : ErrorKind::kPeer;
  channel.failure = error.message();
  Announce(call.channel, EncodeBreak(call.channel, channel));
}

std::string Coordinator::EncodeBreak(ChannelId id, const Channel& channel) {
  return Encode(PayloadType::kBroken, id, channel.broken_from, channel.failure_kind,
                channel.failure);
}

Maybe<void> Coordinator::CheckNotFailed(CallId call) const {
  JUST(CheckAdmitted());
  const Channel& channel = channels_.at(call.channel);
  if (const auto declined = channel.declined.find(call.number);
      declined != channel.declined.end()) {
    const std::string ours =
        IsWaitingIn(call) ? absl::StrCat("\n  rank ", job().rank, ": ", descriptor_->ToString())
                          : "";
    RETURN_ERROR() << Error(ErrorKind::kMismatch) << declined->second
                   << (declined->second.find(ours) == std::string::npos ? ours : "");
  }
  CHECK_OR_RETURN(channel.broken_from == 0 || call.number < channel.broken_from)
      << Error(channel.failure_kind) << channel.failure;
  return Ok();
}

void Coordinator::AnnounceExit() {
  for (const auto& [id, channel] : channels_) {
    uint64_t finished = channel.broken_from != 0
                            ? std::min(channel.entered, channel.broken_from - 1)
                            : channel.entered;
    if (descriptor_ != nullptr && current_.channel == id)
      finished = std::min(finished, current_.number - 1);
    for (const int rank : channel.members) {
      if (!IsConnectedTo(rank)) continue;
      // The break is sent directly, because the leader that would relay it may have died.
      if (channel.broken_from != 0) SendTo(rank, EncodeBreak(id, channel));
      if (finished != 0) SendTo(rank, Encode(PayloadType::kExiting, id, finished));
    }
  }
}

void Coordinator::WatchSome(const std::vector<int>& ranks) {
  for (const int rank : absl::MakeSpan(ranks).subspan(0, kMaxWatched)) Watch(rank);
}

std::optional<std::string> Coordinator::FindDeadPeers(CallId call,
                                                      const std::vector<int>& suspects) {
  const Channel& channel = channels_.at(call.channel);
  std::set<std::string> dead_peers;
  const auto look_at = [&](const std::vector<int>& ranks) {
    for (const int rank : ranks) {
      const auto last = channel.finished.find(rank);
      if (last != channel.finished.end() && last->second >= call.number) continue;
      if (const auto why = DeathReason(rank);
          why.has_value() && dead_peers.size() < kMaxReportedDeaths)
        dead_peers.insert(*why);
    }
  };
  look_at(suspects);
  if (dead_peers.empty()) return std::nullopt;
  WatchSome(channel.members);
  look_at(channel.members);
  return absl::StrJoin(dead_peers, "; ");
}

void Coordinator::OnPayload(int rank, std::string_view payload) {
  Decoder decoder(payload);
  const auto type = decoder.Read<PayloadType>();
  const CallId call{decoder.Read<ChannelId>(), decoder.Read<uint64_t>()};
  if (!decoder.ok()) return;
  Channel& channel = ChannelOf(call.channel);
  const bool is_pending = call.number > channel.entered || IsWaitingIn(call);
  const auto relay = [&] {
    if (channel.members.empty()) channel.unrelayed.emplace_back(payload);
    if (!channel.members.empty() && channel.members[0] == job().rank)
      Announce(call.channel, std::string(payload));
  };
  switch (type) {
    case PayloadType::kData: {
      const auto step = decoder.Read<uint32_t>();
      if (is_pending) messages_[{call, step, rank}] = decoder.ReadText();
      break;
    }
    case PayloadType::kDeclined: {
      const std::string reason(decoder.ReadText());
      deadlock_detector_.OnDeclined(reason, decoder);
      // That may have declined this very call, so `is_pending` is out of date.
      if ((call.number > channel.entered || IsWaitingIn(call)) &&
          channel.declined.emplace(call.number, reason).second)
        relay();
      break;
    }
    case PayloadType::kBroken: {
      const bool is_timeout = decoder.Read<ErrorKind>() == ErrorKind::kTimeout;
      if (channel.broken_from != 0 && channel.broken_from <= call.number) break;
      channel.broken_from = call.number;
      channel.failure_kind = is_timeout ? ErrorKind::kTimeout : ErrorKind::kPeer;
      channel.failure = decoder.ReadText();
      relay();
      break;
    }
    case PayloadType::kProbe: deadlock_detector_.OnProbe(rank, decoder); break;
    case PayloadType::kProbeReply: deadlock_detector_.OnProbeReply(rank, call, decoder); break;
    case PayloadType::kExiting: channel.finished[rank] = call.number; break;
  }
  message_count_.fetch_add(1, std::memory_order_release);
  changed_.notify_all();
}

void Coordinator::OnTick() {
  PeerConnections::OnTick();
  if (tick_callback_) tick_callback_();
}

}  // namespace oneflow::comm
