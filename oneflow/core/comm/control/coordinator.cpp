#include "oneflow/core/comm/control/coordinator.h"

#include <pthread.h>

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <thread>

#include "absl/strings/str_join.h"
#include "oneflow/core/comm/control/tree.h"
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
  // At worst, Gloo takes one descriptor for each rank and the peer connections take two.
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

bool Coordinator::Channel::IsPending(uint64_t number) const {
  return number > issued || std::ranges::binary_search(unfinished, number);
}

Coordinator::Failure Coordinator::Failure::Decode(Decoder& decoder) {
  const auto kind = decoder.Read<ErrorKind>();
  return {kind == ErrorKind::kMismatch || kind == ErrorKind::kTimeout ? kind : ErrorKind::kPeer,
          std::string(decoder.ReadText())};
}

void Coordinator::Register(ChannelId id, std::vector<int> members) {
  Channel& channel = ChannelOf(id);
  channel.members = std::move(members);
  for (const std::string& message : std::exchange(channel.unrelayed, {})) Relay(id, message);
}

CallId Coordinator::Issue(ChannelId id) {
  DeadlockDetector::CountThisThread();
  Channel& channel = ChannelOf(id);
  channel.unfinished.push_back(channel.issued + 1);
  return {id, ++channel.issued};
}

void Coordinator::Enter(CallId call, const Descriptor& descriptor) {
  ChannelOf(call.channel).running = &descriptor;
}

void Coordinator::Leave(CallId call) {
  Channel& channel = ChannelOf(call.channel);
  if (channel.unfinished.front() == call.number) {
    channel.running = nullptr;
    channel.has_committed = false;
    channel.cancellation.reset();
    channel.unfinished.pop_front();
    deadlock_detector_.OnLeave(call.channel);
  } else {
    std::erase(channel.unfinished, call.number);
  }
  if (!messages_.empty() || !channel.declined.empty())
    Forget(call.channel, call.number, call.number);
  if (!channel.unfinished.empty()) changed_.notify_all();
}

void Coordinator::Forget(ChannelId id, uint64_t first, uint64_t last) {
  messages_.erase(messages_.lower_bound({{id, first}, 0, 0}),
                  messages_.lower_bound({{id, last + 1}, 0, 0}));
  auto& declined = ChannelOf(id).declined;
  declined.erase(declined.lower_bound(first), declined.upper_bound(last));
}

std::optional<CallId> Coordinator::RunningCall(ChannelId id) const {
  const auto found = channels_.find(id);
  if (found == channels_.end() || found->second.running == nullptr) return std::nullopt;
  return CallId{id, found->second.unfinished.front()};
}

Maybe<void> Coordinator::Commit(CallId call) {
  JUST(CheckNotFailed(call));
  ChannelOf(call.channel).has_committed = true;
  return Ok();
}

bool Coordinator::HasCommitted(CallId call) const {
  return IsRunning(call) && channels_.at(call.channel).has_committed;
}

void Coordinator::SendMessage(CallId call, int rank, uint32_t step, std::string_view message) {
  if (rank == job().rank) {
    messages_[{call, step, rank}] = message;
  } else {
    SendTo(rank, Encode(PayloadType::kData, call.channel, call.number, step, message));
  }
}

const std::string* Coordinator::FindMessage(CallId call, int rank, uint32_t step) const {
  const auto found = messages_.find({call, step, rank});
  return found != messages_.end() ? &found->second : nullptr;
}

bool Coordinator::DropUnsentMessages(CallId call) {
  return DropUnsent(Encode(PayloadType::kData, call.channel, call.number));
}

void Coordinator::Announce(ChannelId id, const std::string& message) {
  const std::vector<int>& members = ChannelOf(id).members;
  if (!members.empty() && members[0] != job().rank) SendTo(members[0], message);
  Relay(id, message);
}

// A rank relays an announcement only when it first hears of it.
void Coordinator::Relay(ChannelId id, std::string_view message) {
  Channel& channel = ChannelOf(id);
  const std::vector<int>& members = channel.members;
  if (members.empty()) return static_cast<void>(channel.unrelayed.emplace_back(message));
  const auto size = static_cast<int>(members.size());
  const auto index = static_cast<int>(std::ranges::find(members, job().rank) - members.begin());
  if (index == size) return;
  for (const int member : index == 0 ? MemberRange(1, size) : NeighborsOf(index, size))
    SendTo(members[member], message);
}

void Coordinator::DeclineNext(ChannelId channel, const std::string& reason) {
  Decline({channel, ChannelOf(channel).issued + 1}, Error(ErrorKind::kMismatch) << reason);
}

void Coordinator::Decline(CallId call, const Error& error, std::string_view encoded_cycle) {
  Channel& channel = ChannelOf(call.channel);
  const bool is_new =
      channel.declined.try_emplace(call.number, Failure{error.kind(), error.message()}).second;
  if (call.number > channel.issued)
    Forget(call.channel, std::exchange(channel.issued, call.number) + 1, call.number);
  if (!is_new && encoded_cycle.empty()) return;
  Announce(call.channel,
           Encode(PayloadType::kDeclined, call.channel, call.number, error.kind(), error.message())
               .append(encoded_cycle));
}

void Coordinator::AskToDecline(int rank, CallId call, const Error& error) {
  SendTo(rank,
         Encode(PayloadType::kWithdraw, call.channel, call.number, error.kind(), error.message()));
}

bool Coordinator::IsDeclined(CallId call) const {
  return channels_.at(call.channel).declined.contains(call.number);
}

Maybe<void> Coordinator::CheckNotCanceled(CallId call) const {
  const std::optional<Error>& cancellation = channels_.at(call.channel).cancellation;
  if (cancellation.has_value()) return *cancellation;
  return Ok();
}

void Coordinator::Break(CallId call, const Error& error) {
  Channel& channel = ChannelOf(call.channel);
  if (channel.broken_from != 0 && channel.broken_from <= call.number) return;
  channel.broken_from = call.number;
  channel.failure = {error.kind() == ErrorKind::kTimeout ? ErrorKind::kTimeout : ErrorKind::kPeer,
                     error.message()};
  Announce(call.channel, EncodeBreak(call.channel, channel));
}

void Coordinator::BreakNext(ChannelId channel, const Error& error) {
  Break({channel, ChannelOf(channel).issued + 1}, error);
}

std::string Coordinator::EncodeBreak(ChannelId id, const Channel& channel) {
  return Encode(PayloadType::kBroken, id, channel.broken_from, channel.failure.kind,
                channel.failure.text);
}

Maybe<void> Coordinator::CheckNotFailed(CallId call) const {
  JUST(CheckAdmitted());
  const Channel& channel = channels_.at(call.channel);
  if (const auto declined = channel.declined.find(call.number);
      declined != channel.declined.end()) {
    const auto& [kind, text] = declined->second;
    const std::string ours =
        kind == ErrorKind::kMismatch && IsRunning(call)
            ? absl::StrCat("\n  rank ", job().rank, ": ", channel.running->ToString())
            : "";
    RETURN_ERROR() << Error(kind) << text << (text.find(ours) == std::string::npos ? ours : "");
  }
  CHECK_OR_RETURN(channel.broken_from == 0 || call.number < channel.broken_from)
      << Error(channel.failure.kind) << channel.failure.text;
  return Ok();
}

void Coordinator::AnnounceExit() {
  for (const auto& [id, channel] : channels_) {
    uint64_t finished = channel.unfinished.empty() ? channel.issued : channel.unfinished[0] - 1;
    if (channel.broken_from != 0) finished = std::min(finished, channel.broken_from - 1);
    for (const int rank : channel.members) {
      if (!IsConnectedTo(rank)) continue;
      // The break is sent directly, because the ranks that would relay it may have died.
      if (channel.broken_from != 0) SendTo(rank, EncodeBreak(id, channel));
      if (finished != 0) SendTo(rank, Encode(PayloadType::kExiting, id, finished));
    }
  }
}

void Coordinator::SetTickCallback(ChannelId channel, std::function<void()> callback) {
  if (callback == nullptr) return static_cast<void>(tick_callbacks_.erase(channel));
  tick_callbacks_[channel] = std::move(callback);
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
  switch (type) {
    case PayloadType::kData: {
      const auto step = decoder.Read<uint32_t>();
      if (channel.IsPending(call.number)) messages_[{call, step, rank}] = decoder.ReadText();
      break;
    }
    case PayloadType::kDeclined: {
      const Failure failure = Failure::Decode(decoder);
      deadlock_detector_.OnDeclined(failure.text, decoder);
      if (channel.IsPending(call.number) && channel.declined.emplace(call.number, failure).second) {
        DropUnsentMessages(call);
        Relay(call.channel, payload);
      }
      break;
    }
    case PayloadType::kWithdraw: {
      if (!channel.IsPending(call.number) || HasCommitted(call)) break;
      const auto [entry, is_new] = channel.declined.emplace(call.number, Failure::Decode(decoder));
      const std::string announcement = Encode(PayloadType::kDeclined, call.channel, call.number,
                                              entry->second.kind, entry->second.text);
      SendTo(rank, announcement);
      if (is_new) Announce(call.channel, announcement);
      break;
    }
    case PayloadType::kBroken: {
      if (channel.broken_from != 0 && channel.broken_from <= call.number) break;
      channel.broken_from = call.number;
      channel.failure = Failure::Decode(decoder);
      Relay(call.channel, payload);
      break;
    }
    case PayloadType::kShrink: shrinker_.OnMessage(rank, call.channel, decoder); break;
    case PayloadType::kProbe: {
      // The sender has missed the announcement if a rank that should have relayed it has died.
      if (channel.broken_from != 0 && channel.broken_from <= call.number)
        SendTo(rank, EncodeBreak(call.channel, channel));
      deadlock_detector_.OnProbe(rank, decoder);
      break;
    }
    case PayloadType::kProbeReply: deadlock_detector_.OnProbeReply(rank, call, decoder); break;
    case PayloadType::kExiting: channel.finished[rank] = call.number; break;
  }
  message_count_.fetch_add(1, std::memory_order_release);
  changed_.notify_all();
}

void Coordinator::OnTick() {
  PeerConnections::OnTick();
  for (const auto& [channel, callback] : tick_callbacks_) callback();
}

}  // namespace oneflow::comm
