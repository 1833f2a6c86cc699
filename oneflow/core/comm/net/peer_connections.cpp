#include "oneflow/core/comm/net/peer_connections.h"

#include "oneflow/core/comm/net/handshake.h"
#include "oneflow/core/comm/net/wire_format.h"

namespace oneflow::comm {
namespace {

// The other host has said that the process is no more. Silence proves nothing.
bool ProvesGone(int error) {
  return error == 0 || error == ECONNREFUSED || error == ECONNRESET || error == EPIPE;
}

}  // namespace

void PeerConnections::SendTo(int rank, std::string_view payload) {
  Peer& peer = peers_[rank];
  std::string message = Encode(Signal::kPayload).append(payload);
  if (peer.link != 0) return Send(peer.link, message);
  if (!peer.is_gone) peer.outbox.push_back(std::move(message));
  Watch(rank);
}

void PeerConnections::Watch(int rank) {
  if (rank != job_.rank && !std::exchange(peers_[rank].is_wanted, true)) Reach(rank);
}

void PeerConnections::Introduce(int rank, const Address& address) {
  Peer& peer = peers_[rank];
  if (peer.address.has_value()) return;
  peer.address = address;
  if (peer.is_wanted) Reach(rank);
}

void PeerConnections::Reach(int rank) {
  Peer& peer = peers_[rank];
  if (peer.link != 0 || peer.dial != 0 || peer.is_gone) return;
  if (peer.address.has_value()) {
    dials_[peer.dial = Dial(*peer.address)] = rank;
  } else if (joining_ == Joining::kWelcomed) {
    Send(rendezvous_link_, Encode(Signal::kWhere, rank));
  }
}

std::optional<std::string> PeerConnections::WhyGone(int rank) const {
  const Peer& peer = peers_[rank];
  const bool is_unfindable =
      joining_ == Joining::kEnded && rank != job_.rank && !peer.address.has_value();
  const bool served_it = rank == 0 && !job_.launcher_serves;
  if (peer.is_gone || (is_unfindable && served_it))
    return absl::StrCat("rank ", rank, " has exited or was killed");
  if (!is_unfindable) return std::nullopt;
  return absl::StrCat("rank ", rank, " cannot be found, because ",
                      job_.launcher_serves ? "the launcher" : "rank 0",
                      ", which served the rendezvous, has exited");
}

Maybe<void> PeerConnections::CheckAdmitted() const {
  CHECK_OR_RETURN(joining_ != Joining::kRefused)
      << "rank " << job_.rank << " cannot join the job at " << rendezvous_ << ": " << trouble_;
  return Ok();
}

std::string PeerConnections::DescribeDelay() const {
  if (joining_ != Joining::kTrying) return "";
  return absl::StrCat("; the rendezvous at ", detail::ToText(rendezvous_),
                      job_.launcher_serves ? "" : ", which rank 0 serves,", " has not answered",
                      trouble_.empty() ? "" : absl::StrCat(" (", trouble_, ")"));
}

bool PeerConnections::IsSending() const {
  if (joining_ == Joining::kRefused) return false;
  for (int rank = 0; rank < job_.world_size; ++rank) {
    if (!peers_[rank].outbox.empty() && !WhyGone(rank).has_value()) return true;
  }
  return HasUnsentBytes();
}

void PeerConnections::DialRendezvous() { rendezvous_link_ = Dial(rendezvous_); }

void PeerConnections::OnTick() {
  if (joining_ == Joining::kTrying && rendezvous_link_ == 0) DialRendezvous();
  for (const int rank : std::exchange(unreachable_, {})) Reach(rank);
}

// On the interface that reaches the rendezvous, and on no other.
Maybe<void> PeerConnections::Listen() {
  const Address here = JUST(rendezvous_.is_local() ? Address::Resolve("127.0.0.1", 0)
                                                   : LocalAddressOf(rendezvous_link_));
  FileDescriptor listener = JUST(here.WithPort(0).Listen());
  const Address address = JUST(Address::OfSocket(listener));
  // While nothing listens at the rendezvous, the system may hand out its port.
  if (!rendezvous_.is_local() && address.port() == rendezvous_.port()) return Listen();
  JUST(Accept(std::move(listener)));
  address_ = address;
  return Ok();
}

void PeerConnections::OnConnected(Id id) {
  if (const Maybe<void> listening = address_.has_value() ? Ok() : Listen(); !listening.IsOk()) {
    joining_ = Joining::kRefused;
    trouble_ = listening.error().message();
    return Close(id);
  }
  Send(id, EncodeHello(job_, {job_.rank, *address_}));
}

void PeerConnections::OnMessage(Id id, std::string_view message) {
  if (const auto link = links_.find(id); link != links_.end()) {
    if (Decoder(message).Read<Signal>() == Signal::kPayload)
      OnPayload(link->second, message.substr(1));
  } else if (id == rendezvous_link_) {
    OnRendezvousMessage(message);
  } else if (dials_.contains(id)) {
    if (Reception::Decode(message).is_welcome) {
      const int rank = dials_.extract(id).mapped();
      peers_[rank].dial = 0;
      return Open(id, rank);
    }
    // Another program has its port now.
    Close(id);
    OnClosed(id, ECONNREFUSED);
  } else if (const Maybe<Hello> hello = DecodeHello(job_, message);
             hello.IsOk() && hello.value().rank != job_.rank) {
    Send(id, EncodeWelcome());
    peers_[hello.value().rank].address = hello.value().address;
    Open(id, hello.value().rank);
  } else {
    Close(id);
  }
}

void PeerConnections::OnRendezvousMessage(std::string_view message) {
  if (joining_ == Joining::kWelcomed) {
    Decoder decoder(message);
    const auto signal = decoder.Read<Signal>();
    const auto rank = decoder.Read<int>();
    const std::optional<Address> address = Address::FromBytes(decoder.ReadText());
    if (!decoder.ok() || signal != Signal::kFound || rank < 0 || rank >= job_.world_size) return;
    if (address.has_value()) return Introduce(rank, *address);
    peers_[rank].is_gone = true;
    return;
  }
  const Reception reception = Reception::Decode(message);
  if (!reception.is_welcome) {
    Close(std::exchange(rendezvous_link_, 0));
    trouble_ = reception.refusal.value_or("another program has that port");
    if (reception.refusal.has_value()) joining_ = Joining::kRefused;
    return;
  }
  Trust(rendezvous_link_);
  joining_ = Joining::kWelcomed;
  for (int rank = 0; rank < job_.world_size; ++rank) {
    if (peers_[rank].is_wanted) Reach(rank);
  }
}

// Two ranks may call each other at once. Each then sends on whichever link it had first.
void PeerConnections::Open(Id id, int rank) {
  Trust(id);
  links_[id] = rank;
  Peer& peer = peers_[rank];
  ++peer.open_links;
  if (peer.link != 0) return;
  peer.link = id;
  for (const std::string& message : std::exchange(peer.outbox, {})) Send(id, message);
}

void PeerConnections::OnClosed(Id id, int error) {
  if (id == rendezvous_link_) {
    rendezvous_link_ = 0;
    if (joining_ == Joining::kWelcomed && ProvesGone(error)) joining_ = Joining::kEnded;
    if (joining_ == Joining::kTrying)
      trouble_ = error != 0 ? std::generic_category().message(error) : "it hung up";
    return;
  }
  const bool was_open = links_.contains(id);
  const auto entry = (was_open ? links_ : dials_).extract(id);
  if (entry.empty()) return;
  Peer& peer = peers_[entry.mapped()];
  if (was_open) {
    --peer.open_links;
  } else {
    peer.dial = 0;
    // One that is crowded with strangers may hang up on us, and be there still.
    if (error != ECONNREFUSED) return static_cast<void>(unreachable_.insert(entry.mapped()));
  }
  peer.is_gone = peer.open_links == 0 && ProvesGone(error);
}

}  // namespace oneflow::comm
