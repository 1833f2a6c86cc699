#include "oneflow/core/comm/net/handshake.h"

#include "oneflow/core/comm/net/wire_format.h"

namespace oneflow::comm {
namespace {

constexpr uint64_t kMagic = 0x21776F6C66656E6F;  // "oneflow!"
// Increase this version with any change to a message or to the layout of shared memory.
constexpr uint32_t kProtocol = 4;

// Compares in constant time, so that timing does not reveal how much of a guess was right.
bool IsSameSecret(std::string_view ours, std::string_view theirs) {
  volatile unsigned char difference = ours.size() != theirs.size();
  for (size_t i = 0; i < ours.size(); ++i)
    difference = difference | (ours[i] ^ (i < theirs.size() ? theirs[i] : 0));
  return difference == 0;
}

}  // namespace

std::string EncodeHello(const Job& job, const Hello& hello) {
  return Encode(MessageType::kHello, kMagic, kProtocol, job.token, job.id, job.world_size,
                hello.rank, hello.address.bytes(), hello.attempt);
}

Maybe<Hello> DecodeHello(const Job& job, std::string_view message) {
  Decoder decoder(message);
  CHECK_OR_RETURN(decoder.Read<MessageType>() == MessageType::kHello &&
                  decoder.Read<uint64_t>() == kMagic)
      << "that is no handshake";
  CHECK_EQ_OR_RETURN(decoder.Read<uint32_t>(), kProtocol)
      << "its ranks run another release of oneflow";
  CHECK_OR_RETURN(IsSameSecret(job.token, decoder.ReadText()))
      << "it has another ONEFLOW_JOB_TOKEN, and so is another job's";
  CHECK_OR_RETURN(decoder.ReadText() == job.id) << "it was started by another run of the launcher";
  const auto world_size = decoder.Read<int>();
  const auto rank = decoder.Read<int>();
  const std::optional<Address> address = Address::FromBytes(decoder.ReadText());
  const auto attempt = decoder.Read<int>();
  CHECK_EQ_OR_RETURN(world_size, job.world_size)
      << "its world has " << job.world_size << " ranks, and not " << world_size;
  CHECK_OR_RETURN(address.has_value() && 0 <= rank && rank < world_size)
      << "the handshake is damaged";
  CHECK_GE_OR_RETURN(attempt, job.attempt) << "the launcher has restarted it";
  return Hello{rank, *address, attempt};
}

std::string EncodeAccept() { return Encode(MessageType::kAccept, kMagic); }

std::string EncodeReject(std::string_view reason) {
  return Encode(MessageType::kReject, kMagic, reason);
}

HandshakeReply HandshakeReply::Decode(std::string_view message) {
  Decoder decoder(message);
  const auto type = decoder.Read<MessageType>();
  if (decoder.Read<uint64_t>() != kMagic) return {};
  if (type == MessageType::kReject) return {false, std::string(decoder.ReadText())};
  return {type == MessageType::kAccept, std::nullopt};
}

}  // namespace oneflow::comm
