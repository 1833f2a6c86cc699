#include "functional/global/metadata_exchange.h"

namespace oneflow::global {
namespace {

constexpr size_t kMaxMessageBytes = 2000;

// After errors of these kinds, the other ranks either know already or cannot be waited for.
bool EndsCommunication(ErrorKind kind) {
  return kind == ErrorKind::kPeer || kind == ErrorKind::kTimeout || kind == ErrorKind::kForeign;
}

}  // namespace

Maybe<std::vector<std::string>> AllGatherMessages(comm::Group group, comm::Collective collective,
                                                  const Purpose& purpose,
                                                  Maybe<std::string> payload) {
  if (!payload.IsOk() && (group.size() == 1 || EndsCommunication(payload.error().kind())))
    return std::move(payload).error();
  if (group.size() == 1) return std::vector{std::move(payload).value()};

  const std::string message =
      payload.IsOk() ? comm::Encode(int8_t{-1}, payload.value())
                     : comm::Encode(static_cast<int8_t>(payload.error().kind()),
                                    payload.error().message().substr(0, kMaxMessageBytes));
  comm::Descriptor descriptor = comm::Descriptor::Of(collective);
  descriptor.longest = !payload.IsOk() || !payload.value().empty() ? 1 : 0;
  std::string messages;
  const Maybe<void> shared =
      RunCollective(group, descriptor, purpose, [&](comm::Call& call) -> Maybe<void> {
        if (call.agreed().longest == 0) return Ok();
        for (const std::string& each : JUST(call.Gather(message))) messages += each;
        messages = JUST(call.Broadcast(messages));
        return Ok();
      });
  if (!payload.IsOk()) return std::move(payload).error();
  JUST(shared);

  std::vector<std::string> payloads(group.size());
  comm::Decoder decoder(messages);
  for (int member = 0; member < group.size() && decoder.HasMore(); ++member) {
    const auto kind = decoder.Read<int8_t>();
    payloads[member] = decoder.ReadText();
    CHECK_LT_OR_RETURN(kind, 0) << Error(
                                       std::min(static_cast<ErrorKind>(kind), ErrorKind::kTimeout))
                                << payloads[member] << " (on rank " << group.ranks()[member] << ")";
  }
  return payloads;
}

Maybe<void> ShareOutcome(comm::Group group, const Purpose& purpose, Maybe<void> outcome) {
  Maybe<std::string> payload = std::string();
  if (!outcome.IsOk()) payload = std::move(outcome).error();
  Maybe<std::vector<std::string>> payloads =
      AllGatherMessages(group, comm::Collective::kGlobalOp, purpose, std::move(payload));
  if (!payloads.IsOk()) return std::move(payloads).error();
  return Ok();
}

std::string EncodeShape(Int64List shape) {
  std::string bytes = comm::Encode(static_cast<uint8_t>(shape.size()));
  for (const int64_t size : shape) comm::AppendField(bytes, size);
  return bytes;
}

Maybe<Shape> DecodeShape(comm::Decoder& decoder) {
  Shape shape(decoder.Read<uint8_t>());
  for (int64_t& size : shape) size = decoder.Read<int64_t>();
  CHECK_OR_RETURN(decoder.ok() && CountElements(shape).IsOk())
      << Error(ErrorKind::kPeer) << "another rank has sent a damaged shape";
  return shape;
}

Maybe<DType> DecodeDType(comm::Decoder& decoder) {
  const auto number = decoder.Read<uint8_t>();
  CHECK_LT_OR_RETURN(number, std::size(kAllDTypes))
      << Error(ErrorKind::kPeer) << "another rank has sent a damaged dtype";
  return kAllDTypes[number];
}

}  // namespace oneflow::global
