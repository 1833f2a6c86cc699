#include "functional/global/metadata_exchange.h"

#include "oneflow/core/comm/call.h"

namespace oneflow::global {
namespace {

constexpr size_t kMaxMessageBytes = 2000;

// After errors of these kinds, the other ranks either know already or cannot be waited for.
bool EndsCommunication(ErrorKind kind) {
  return kind == ErrorKind::kPeer || kind == ErrorKind::kTimeout || kind == ErrorKind::kForeign;
}

}  // namespace

Maybe<std::vector<std::string>> AllGatherMessages(comm::Group group, comm::Collective collective,
                                                  uint64_t fingerprint, Maybe<std::string> note) {
  if (!note.IsOk() && (group.size() == 1 || EndsCommunication(note.error().kind())))
    return std::move(note).error();
  if (group.size() == 1) return std::vector{std::move(note).value()};

  const std::string message =
      note.IsOk() ? comm::Encode(int8_t{-1}, note.value())
                  : comm::Encode(static_cast<int8_t>(note.error().kind()),
                                 note.error().message().substr(0, kMaxMessageBytes));
  comm::Descriptor descriptor = comm::Descriptor::Of(collective);
  descriptor.fingerprint = fingerprint;
  descriptor.longest = !note.IsOk() || !note.value().empty() ? 1 : 0;
  std::string messages;
  const Maybe<void> shared =
      comm::Call::Run(group, descriptor, [&](comm::Call& call) -> Maybe<void> {
        if (call.agreed().longest == 0) return Ok();
        for (const std::string& each : JUST(call.Gather(message))) messages += each;
        messages = JUST(call.Broadcast(messages));
        return Ok();
      });
  if (!note.IsOk()) return std::move(note).error();
  JUST(shared);

  std::vector<std::string> notes(group.size());
  comm::Decoder decoder(messages);
  for (int member = 0; member < group.size() && decoder.HasMore(); ++member) {
    const auto kind = decoder.Read<int8_t>();
    notes[member] = decoder.ReadText();
    CHECK_LT_OR_RETURN(kind, 0) << Error(
                                       std::min(static_cast<ErrorKind>(kind), ErrorKind::kTimeout))
                                << notes[member] << " (on rank " << group.ranks()[member] << ")";
  }
  return notes;
}

Maybe<void> ShareOutcome(comm::Group group, uint64_t fingerprint, Maybe<void> outcome) {
  Maybe<std::string> note = std::string();
  if (!outcome.IsOk()) note = std::move(outcome).error();
  Maybe<std::vector<std::string>> notes =
      AllGatherMessages(group, comm::Collective::kGlobalOp, fingerprint, std::move(note));
  if (!notes.IsOk()) return std::move(notes).error();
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
