#include "oneflow/core/comm/net/peer_connections.h"

#include "oneflow/core/comm/net/handshake.h"
#include "oneflow/core/comm/net/wire_format.h"

namespace oneflow::comm {
namespace {

// These errors come from the peer's host, and show that its process has ended. A timeout does not,
// because the network may be at fault.
bool ProvesPeerDead(int error) {
  return error == 0 || error == ECONNREFUSED || error == ECONNRESET || error == EPIPE;
}

}  // namespace

void PeerConnections::SendTo(int rank, std::string_view payload) {
  Peer& peer = peers_[rank];
  std::string message = Encode(MessageType::kPayload).append(payload);
  if (peer.connection != 0) return Send(peer.connection, message);
  if (!peer.is_dead) peer.send_queue.push_back(std::move(message));
  Watch(rank);
}

bool PeerConnections::DropUnsent(std::string_view prefix) {
  const std::string start = Encode(MessageType::kPayload).append(prefix);
  size_t dropped = 0;
  for (Peer& peer : peers_) {
    dropped += std::erase_if(
        peer.send_queue, [&](const std::string& message) { return message.starts_with(start); });
  }
  return dropped > 0;
}

void PeerConnections::Watch(int rank) {
  if (rank != job_.rank && !std::exchange(peers_[rank].is_needed, true)) TryConnect(rank);
}

void PeerConnections::SetPeerAddress(int rank, const Address& address) {
  Peer& peer = peers_[rank];
  if (peer.address.has_value()) return;
  peer.address = address;
  if (peer.is_needed) TryConnect(rank);
}

void PeerConnections::TryConnect(int rank) {
  Peer& peer = peers_[rank];
  if (peer.connection != 0 || peer.attempt != 0 || peer.is_dead) return;
  if (peer.address.has_value()) {
    rank_of_attempt_[peer.attempt = Connect(*peer.address)] = rank;
  } else if (join_state_ == JoinState::kJoined) {
    Send(rendezvous_connection_, Encode(MessageType::kLookup, rank));
  }
}

std::optional<std::string> PeerConnections::DeathReason(int rank) const {
  const bool is_unfindable = IsUnfindable(rank);
  const bool served_rendezvous = rank == 0 && !job_.launcher_serves;
  if (peers_[rank].is_dead || (is_unfindable && served_rendezvous))
    return absl::StrCat("rank ", rank, " has exited or was killed");
  if (!is_unfindable) return std::nullopt;
  return absl::StrCat("rank ", rank, " cannot be found, because ",
                      job_.launcher_serves ? "the launcher" : "rank 0",
                      ", which served the rendezvous, has exited");
}

bool PeerConnections::IsUnfindable(int rank) const {
  return join_state_ == JoinState::kRendezvousExited && rank != job_.rank &&
         !peers_[rank].address.has_value() && !peers_[rank].is_dead;
}

Maybe<void> PeerConnections::CheckAdmitted() const {
  CHECK_OR_RETURN(join_state_ != JoinState::kRejected)
      << "rank " << job_.rank << " cannot join the job at " << rendezvous_ << ": " << join_error_;
  return Ok();
}

std::string PeerConnections::DescribeJoinDelay() const {
  if (join_state_ != JoinState::kConnecting) return "";
  return absl::StrCat("; the rendezvous at ", detail::ToText(rendezvous_),
                      job_.launcher_serves ? "" : ", which rank 0 serves,", " has not answered",
                      join_error_.empty() ? "" : absl::StrCat(" (", join_error_, ")"));
}

bool PeerConnections::IsSending() const {
  if (join_state_ == JoinState::kRejected) return false;
  for (int rank = 0; rank < job_.world_size; ++rank) {
    if (!peers_[rank].send_queue.empty() && !DeathReason(rank).has_value()) return true;
  }
  return HasUnsentBytes();
}

void PeerConnections::ConnectToRendezvous() { rendezvous_connection_ = Connect(rendezvous_); }

void PeerConnections::OnTick() {
  if (join_state_ == JoinState::kConnecting && rendezvous_connection_ == 0) ConnectToRendezvous();
  for (const int rank : std::exchange(unreachable_, {})) TryConnect(rank);
}

// Listens only on the interface that reaches the rendezvous.
Maybe<void> PeerConnections::Listen() {
  const Address here = JUST(rendezvous_.is_local() ? Address::Resolve("127.0.0.1", 0)
                                                   : LocalAddressOf(rendezvous_connection_));
  FileDescriptor listener = JUST(here.WithPort(0).Listen());
  const Address address = JUST(Address::OfSocket(listener));
  // Before the rendezvous starts, the system may give us its port, so try again for another.
  if (!rendezvous_.is_local() && address.port() == rendezvous_.port()) return Listen();
  JUST(StartAccepting(std::move(listener)));
  address_ = address;
  return Ok();
}

void PeerConnections::OnConnected(Id id) {
  if (const Maybe<void> listening = address_.has_value() ? Ok() : Listen(); !listening.IsOk()) {
    join_state_ = JoinState::kRejected;
    join_error_ = listening.error().message();
    return Close(id);
  }
  Send(id, EncodeHello(job_, {job_.rank, *address_, job_.attempt}));
}

void PeerConnections::OnMessage(Id id, std::string_view message) {
  if (const auto connection = rank_of_connection_.find(id);
      connection != rank_of_connection_.end()) {
    if (Decoder(message).Read<MessageType>() == MessageType::kPayload)
      OnPayload(connection->second, message.substr(1));
  } else if (id == rendezvous_connection_) {
    OnRendezvousMessage(message);
  } else if (rank_of_attempt_.contains(id)) {
    if (HandshakeReply::Decode(message).is_accepted) {
      const int rank = rank_of_attempt_.extract(id).mapped();
      peers_[rank].attempt = 0;
      return OnAuthenticated(id, rank);
    }
    // The peer has died, and another program now has its port.
    Close(id);
    OnClosed(id, ECONNREFUSED);
  } else if (const Maybe<Hello> hello = DecodeHello(job_, message);
             hello.IsOk() && hello.value().rank != job_.rank &&
             hello.value().attempt == job_.attempt) {
    Send(id, EncodeAccept());
    peers_[hello.value().rank].address = hello.value().address;
    OnAuthenticated(id, hello.value().rank);
  } else {
    Close(id);
  }
}

void PeerConnections::OnRendezvousMessage(std::string_view message) {
  if (join_state_ == JoinState::kJoined) {
    Decoder decoder(message);
    const auto type = decoder.Read<MessageType>();
    const auto rank = decoder.Read<int>();
    const std::optional<Address> address = Address::FromBytes(decoder.ReadText());
    if (!decoder.ok() || type != MessageType::kLookupReply || rank < 0 || rank >= job_.world_size)
      return;
    if (address.has_value()) return SetPeerAddress(rank, *address);
    peers_[rank].is_dead = true;
    return;
  }
  const HandshakeReply reply = HandshakeReply::Decode(message);
  if (!reply.is_accepted) {
    Close(std::exchange(rendezvous_connection_, 0));
    join_error_ = reply.reject_reason.value_or("another program has that port");
    if (reply.reject_reason.has_value()) join_state_ = JoinState::kRejected;
    return;
  }
  MarkAuthenticated(rendezvous_connection_);
  join_state_ = JoinState::kJoined;
  for (int rank = 0; rank < job_.world_size; ++rank) {
    if (peers_[rank].is_needed) TryConnect(rank);
  }
}

// Two ranks may connect to each other at the same time. Each then sends on whichever connection it
// authenticated first.
void PeerConnections::OnAuthenticated(Id id, int rank) {
  MarkAuthenticated(id);
  rank_of_connection_[id] = rank;
  Peer& peer = peers_[rank];
  ++peer.open_connections;
  if (peer.connection != 0) return;
  peer.connection = id;
  for (const std::string& message : std::exchange(peer.send_queue, {})) Send(id, message);
}

void PeerConnections::OnClosed(Id id, int error) {
  if (id == rendezvous_connection_) {
    rendezvous_connection_ = 0;
    if (join_state_ == JoinState::kJoined && ProvesPeerDead(error))
      join_state_ = JoinState::kRendezvousExited;
    if (join_state_ == JoinState::kConnecting)
      join_error_ = error != 0 ? std::generic_category().message(error) : "it hung up";
    return;
  }
  const bool was_open = rank_of_connection_.contains(id);
  const auto entry = (was_open ? rank_of_connection_ : rank_of_attempt_).extract(id);
  if (entry.empty()) return;
  Peer& peer = peers_[entry.mapped()];
  if (was_open) {
    --peer.open_connections;
  } else {
    peer.attempt = 0;
    // A live peer may drop our connection if it has too many unauthenticated ones, so try again.
    if (error != ECONNREFUSED) return static_cast<void>(unreachable_.insert(entry.mapped()));
  }
  peer.is_dead = peer.open_connections == 0 && ProvesPeerDead(error);
}

}  // namespace oneflow::comm
