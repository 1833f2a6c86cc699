// Ordered delivery of messages to any rank of the job. A connection to a rank is made when it is
// first needed, after a lookup at the rendezvous. A closed connection shows that the rank has died.
#ifndef ONEFLOW_CORE_COMM_NET_PEER_CONNECTIONS_H_
#define ONEFLOW_CORE_COMM_NET_PEER_CONNECTIONS_H_

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "oneflow/core/comm/job.h"
#include "oneflow/core/comm/net/event_loop.h"

namespace oneflow::comm {

// Every function requires mutex(), and none of them blocks.
class PeerConnections : public EventLoop {
 public:
  const Job& job() const { return job_; }

  // Sends the payload, or queues it until the rank is connected.
  void SendTo(int rank, std::string_view payload);
  // Drops the queued payloads that start with `prefix`, and returns whether there were any.
  bool DropUnsent(std::string_view prefix);
  bool IsConnectedTo(int rank) const { return peers_[rank].connection != 0; }
  // Connects to the rank, so that its death will be noticed.
  void Watch(int rank);

  // If the rank will never send again, returns the reason, such as "rank 2 has exited or was
  // killed".
  std::optional<std::string> DeathReason(int rank) const;
  // Whether that is only because the rank's address cannot be looked up. The rank may be alive.
  bool IsUnfindable(int rank) const;
  // Fails if the rendezvous has rejected this rank.
  Maybe<void> CheckAdmitted() const;
  // Returns text to append to a timeout error if the rendezvous has not answered yet, and otherwise
  // an empty string.
  std::string DescribeJoinDelay() const;
  // Whether any message is still queued for a rank that may yet receive it.
  bool IsSending() const;

  // The address on which this rank listens. It is set before the first message arrives.
  const std::optional<Address>& address() const { return address_; }
  // Records where a rank listens, which saves a lookup at the rendezvous.
  void SetPeerAddress(int rank, const Address& address);
  // Closes the connection to the rendezvous. Requires that every rank's address is known.
  void LeaveRendezvous() { Close(std::exchange(rendezvous_connection_, 0)); }

 protected:
  PeerConnections(const Job& job, const Address& rendezvous)
      : job_(job), rendezvous_(rendezvous), peers_(job.world_size) {}
  ~PeerConnections() = default;

  // Starts to join the job.
  void ConnectToRendezvous();

  virtual void OnPayload(int rank, std::string_view payload) = 0;
  void OnTick() override;

 private:
  struct Peer {
    std::optional<Address> address;
    std::vector<std::string> send_queue;
    Id connection = 0;  // The connection on which this rank sends, or 0.
    // An outgoing connection whose handshake has not finished, or 0.
    Id attempt = 0;
    int open_connections = 0;
    bool is_needed = false;
    bool is_dead = false;
  };
  enum class JoinState { kConnecting, kJoined, kRejected, kRendezvousExited };

  void OnConnected(Id id) override;
  void OnMessage(Id id, std::string_view message) override;
  void OnClosed(Id id, int error) override;
  void OnRendezvousMessage(std::string_view message);
  Maybe<void> Listen();
  void TryConnect(int rank);
  void OnAuthenticated(Id id, int rank);

  const Job& job_;
  Address rendezvous_;
  Id rendezvous_connection_ = 0;
  JoinState join_state_ = JoinState::kConnecting;
  std::string join_error_;
  std::optional<Address> address_;
  std::vector<Peer> peers_;
  std::map<Id, int> rank_of_attempt_;
  std::map<Id, int> rank_of_connection_;
  std::set<int> unreachable_;  // The ranks to connect to again at the next tick.
};

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_NET_PEER_CONNECTIONS_H_
