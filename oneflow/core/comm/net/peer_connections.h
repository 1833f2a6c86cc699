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
  bool IsLinkedTo(int rank) const { return peers_[rank].link != 0; }
  // Connects to the rank, so that its end would be noticed.
  void Watch(int rank);

  // Why the rank will never send again, as in "rank 2 has exited or was killed"; or nothing.
  std::optional<std::string> WhyGone(int rank) const;
  // Fails if the rendezvous has refused this rank.
  Maybe<void> CheckAdmitted() const;
  // For the message of a timeout, if the rendezvous has not answered.
  std::string DescribeDelay() const;
  // Whether a message still waits for a rank that may yet take it.
  bool IsSending() const;

  // Where this rank listens. It is known once any message has arrived.
  const std::optional<Address>& address() const { return address_; }
  void Introduce(int rank, const Address& address);

 protected:
  PeerConnections(const Job& job, const Address& rendezvous)
      : job_(job), rendezvous_(rendezvous), peers_(job.world_size) {}
  ~PeerConnections() = default;

  // Starts to join the job.
  void DialRendezvous();

  virtual void OnPayload(int rank, std::string_view payload) = 0;
  void OnTick() override;

 private:
  struct Peer {
    std::optional<Address> address;
    std::vector<std::string> outbox;
    Id link = 0;  // What we send on.
    Id dial = 0;
    int open_links = 0;
    bool is_wanted = false;
    bool is_gone = false;
  };
  enum class Joining { kTrying, kWelcomed, kRefused, kEnded };

  void OnConnected(Id id) override;
  void OnMessage(Id id, std::string_view message) override;
  void OnClosed(Id id, int error) override;
  void OnRendezvousMessage(std::string_view message);
  Maybe<void> Listen();
  void Reach(int rank);
  void Open(Id id, int rank);

  const Job& job_;
  Address rendezvous_;
  Id rendezvous_link_ = 0;
  Joining joining_ = Joining::kTrying;
  std::string trouble_;
  std::optional<Address> address_;
  std::vector<Peer> peers_;
  std::map<Id, int> dials_;
  std::map<Id, int> links_;
  std::set<int> unreachable_;  // To be tried again.
};

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_NET_PEER_CONNECTIONS_H_
