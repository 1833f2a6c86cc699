// Messages to any rank of the job, in order, over connections that are made when first needed.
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

// Its functions need mutex(), and none of them waits.
class PeerConnections : public EventLoop {
 public:
  const Job& job() const { return job_; }

  // It is sent once the rank can be reached.
  void SendTo(int rank, std::string_view payload);
  bool IsConnectedTo(int rank) const { return peers_[rank].connection != 0; }
  // Connects to the rank, so that its end would be noticed.
  void Watch(int rank);

  // Why the rank will never send again, as in "rank 2 has exited or was killed"; or nothing.
  std::optional<std::string> DeathReason(int rank) const;
  // Fails if the rendezvous has refused this rank.
  Maybe<void> CheckAdmitted() const;
  // For the message of a timeout, if the rendezvous has not answered.
  std::string DescribeJoinDelay() const;
  // Whether a message still waits for a rank that may yet take it.
  bool IsSending() const;

  // Where this rank listens. It is known once any message has arrived.
  const std::optional<Address>& address() const { return address_; }
  void SetPeerAddress(int rank, const Address& address);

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
    Id connection = 0;  // What we send on.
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
  std::set<int> unreachable_;  // To be tried again.
};

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_NET_PEER_CONNECTIONS_H_
