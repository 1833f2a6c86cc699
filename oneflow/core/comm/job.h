// The configuration of a distributed job, and this process's rank in it, as the launcher has set
// them in the environment.
#ifndef ONEFLOW_CORE_COMM_JOB_H_
#define ONEFLOW_CORE_COMM_JOB_H_

#include <string>

#include "absl/functional/function_ref.h"
#include "oneflow/core/common/maybe.h"

namespace oneflow::comm {

inline constexpr int kMaxRanks = 1 << 16;
inline constexpr size_t kMaxTokenBytes = 512;

struct Job {
  // Reads the variables of our launcher or torchrun, or else those of Open MPI, or else those of
  // Slurm. If none are set, the world has one rank. `lookup` behaves like getenv.
  static Maybe<Job> FromEnvironment(absl::FunctionRef<const char*(const char*)> lookup);

  int rank = 0;
  int world_size = 1;
  int local_rank = 0;
  int nodes = 1;
  bool is_on_one_host = false;  // It is also false if the launcher does not say.

  // The address of the rendezvous. If there is no port, the ranks of a single host use a Unix
  // domain socket that is named after `id`.
  std::string master_host;
  int master_port = 0;
  // Whether the launcher runs the rendezvous server. If not, rank 0 runs it.
  bool launcher_serves = false;

  // The shared secret that every connection presents in its handshake.
  std::string token;
  std::string id;   // The launcher's name for this run, if it has one.
  int attempt = 0;  // How often our own launcher has restarted the ranks.
  bool allows_shared_memory = true;
};

// Returns the job of this process. The first call that succeeds reads the environment, and later
// calls return the same job.
Maybe<const Job*> ThisJob();

// Makes `job` this process's job, in place of the environment's. If ThisJob has been called, it
// only checks that the two have the same rank and size.
Maybe<void> SetThisJob(Job job);

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_JOB_H_
