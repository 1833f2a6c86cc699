#include "oneflow/core/comm/control/shrinker.h"

#include "oneflow/core/comm/control/coordinator.h"

namespace oneflow::comm {

Maybe<Shrinker::Progress> Shrinker::Advance(ChannelId channel) {
  Consensus& consensus = consensuses_[channel];
  if (!consensus.decision.empty()) return Progress{consensus.decision, {}};
  JUST(coordinator_.CheckAdmitted());
  const int rank = coordinator_.job().rank;
  std::vector<int> living;
  for (const int member : coordinator_.MembersOf(channel)) {
    const std::optional<std::string> death = coordinator_.DeathReason(member);
    CHECK_OR_RETURN(!coordinator_.IsUnfindable(member))
        << Error(ErrorKind::kPeer)
        << "the survivors cannot find each other, because the rendezvous has exited before the "
           "group's first call";
    if (!death.has_value()) living.push_back(member);
  }
  const int arbiter = living[0];
  const bool is_new = std::exchange(consensus.arbiter, arbiter) != arbiter;
  if (arbiter != rank) {
    if (is_new) Send(arbiter, channel, Type::kVote);
    return Progress{{}, {arbiter}};
  }
  Progress progress;
  for (const int member : living) {
    if (member == rank || consensus.voters.contains(member)) continue;
    if (is_new) Send(member, channel, Type::kQuery);
    progress.awaited.push_back(member);
  }
  if (progress.awaited.empty()) progress.survivors = consensus.decision = std::move(living);
  AnswerAskers(channel, consensus);
  return progress;
}

void Shrinker::OnMessage(int sender, ChannelId channel, Decoder& fields) {
  Consensus& consensus = consensuses_[channel];
  const auto type = fields.Read<Type>();
  if (type == Type::kVote) consensus.voters.insert(sender);
  if (type != Type::kDecision) {
    consensus.askers.insert(sender);
  } else if (consensus.decision.empty()) {
    while (fields.HasMore())
      consensus.decision.push_back(fields.Read<uint32_t>() % coordinator_.job().world_size);
  }
  AnswerAskers(channel, consensus);
}

void Shrinker::AnswerAskers(ChannelId channel, Consensus& consensus) {
  if (consensus.decision.empty()) return;
  for (const int rank : std::exchange(consensus.askers, {}))
    Send(rank, channel, Type::kDecision, consensus.decision);
}

void Shrinker::Send(int rank, ChannelId channel, Type type, const std::vector<int>& ranks) {
  std::string message = Encode(PayloadType::kShrink, channel, uint64_t{0}, type);
  for (const int each : ranks) AppendField(message, each);
  coordinator_.SendTo(rank, message);
}

}  // namespace oneflow::comm
