// The directory at which each rank leaves its address and looks up others'. It waits for nobody,
// and nothing needs it once the ranks have met.
#ifndef ONEFLOW_CORE_COMM_NET_RENDEZVOUS_H_
#define ONEFLOW_CORE_COMM_NET_RENDEZVOUS_H_

#include <map>
#include <optional>
#include <vector>

#include <set>
#include "oneflow/core/comm/job.h"
#include "oneflow/core/comm/net/event_loop.h"

namespace oneflow::comm {

// Where the job's rendezvous is. Fails if that is beyond loopback and the job has no token.
Maybe<Address> RendezvousAddress(const Job& job);

class Rendezvous final : EventLoop {
 public:
  // It serves until the process ends. Port 0 stands for any that is free.
  static Maybe<Rendezvous*> Serve(const Job& job, const Address& address);

  int port() const { return port_; }

  // For a launcher: tells those who wait for `rank` that it will never come.
  void ReportExit(int rank);

 private:
  struct Entry {
    std::optional<std::string> address;  // Empty once a rank that never came has exited.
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
