// The rendezvous server, where each rank registers its address and looks up the addresses of
// others. It does not wait for all the ranks to join, and is not needed once they know each other's
// addresses.
#ifndef ONEFLOW_CORE_COMM_NET_RENDEZVOUS_H_
#define ONEFLOW_CORE_COMM_NET_RENDEZVOUS_H_

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "oneflow/core/comm/job.h"
#include "oneflow/core/comm/net/event_loop.h"

namespace oneflow::comm {

// Returns the address of the job's rendezvous. Fails if other hosts could reach that address and
// the job has no token.
Maybe<Address> RendezvousAddress(const Job& job);

class Rendezvous final : EventLoop {
 public:
  // Starts a server that runs until the process ends. Port 0 selects any free port.
  static Maybe<Rendezvous*> Serve(const Job& job, const Address& address);

  int port() const { return port_; }

  // The launcher calls this when a rank exits. If the rank never joined, the ranks that look it up
  // are told that it has exited.
  void ReportExit(int rank);
  // The launcher calls this before it starts the ranks again, as `job`.
  void Restart(const Job& job);

 private:
  struct Entry {
    // It is unset until the rank joins, and an empty string if the rank exited without joining.
    std::optional<std::string> address;
    std::vector<Id> waiters;
  };

  explicit Rendezvous(const Job& job) : job_(job), entries_(job.world_size) {}

  void OnMessage(Id id, std::string_view message) override;
  void OnClosed(Id id, int error) override;
  Maybe<void> Admit(Id id, std::string_view message);
  void Publish(int rank, std::string_view address);

  Job job_;
  int port_ = 0;
  std::vector<Entry> entries_;
  std::set<Id> clients_;
};

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_NET_RENDEZVOUS_H_
