// The identifiers of channels and calls, and the types of the messages that coordinators exchange
// about them. coordinator.h explains the protocol.
#ifndef ONEFLOW_CORE_COMM_CONTROL_CHANNEL_H_
#define ONEFLOW_CORE_COMM_CONTROL_CHANNEL_H_

#include <compare>
#include <cstdint>

namespace oneflow::comm {

// Identifies a group, or an ordered pair of ranks, by the same value on every rank. A group from
// Group::Create uses the number of the world's call that created it.
using ChannelId = uint64_t;

inline constexpr ChannelId kWorldChannel = 0;
inline constexpr ChannelId kPairChannelBit = uint64_t{1} << 63;

// The channel for what `source` sends to `target`.
constexpr ChannelId PairChannel(int source, int target) {
  return kPairChannelBit | uint64_t(source) << 32 | uint64_t(target);
}

// The channel of a group that is identified by a hash of its ranks, because no call created it.
constexpr ChannelId HashedChannel(uint64_t hash) { return kPairChannelBit >> 1 | hash >> 2; }

// Identifies one call, by the same value on every member.
struct CallId {
  auto operator<=>(const CallId&) const = default;

  ChannelId channel = 0;
  uint64_t number = 0;  // A channel's calls are numbered from 1.
};

// The first byte of a message between coordinators. A CallId follows, and then the fields below.
enum class PayloadType : uint8_t {
  kData,        // A step of the call, and the sender's message for that step.
  kDeclined,    // The kind and the text of the error, and the cycle of ranks if it is a deadlock.
  kBroken,      // The kind and the text of the error with which this call and later ones fail.
  kProbe,       // The probe's round, and the chain of waiting ranks that it has passed through.
  kProbeReply,  // The ranks that hold up the call, as far as the sender knows.
  kExiting,     // No fields. The call is the last that the sender finished on that channel.
  kWithdraw,    // The kind and the text of an error. It asks the receiver to decline the call.
  kShrink,      // See shrinker.h. The call's number is 0.
};

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_CONTROL_CHANNEL_H_
