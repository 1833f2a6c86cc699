// This process's place in a job of several, as its launcher has told it.
#ifndef ONEFLOW_CORE_COMM_JOB_H_
#define ONEFLOW_CORE_COMM_JOB_H_

#include <string>

#include "absl/functional/function_ref.h"
#include "oneflow/core/common/maybe.h"

namespace oneflow::comm {

inline constexpr int kMaxRanks = 1 << 16;
inline constexpr size_t kMaxTokenBytes = 512;

struct Job {
  // Reads the variables of our launcher or torchrun, else Open MPI's, else Slurm's. With none, the
  // world has one rank. `lookup` is as getenv.
  static Maybe<Job> FromEnvironment(absl::FunctionRef<const char*(const char*)> lookup);

  int rank = 0;
  int world_size = 1;
  int local_rank = 0;
  int nodes = 1;
  bool is_on_one_host = false;  // False if the launcher has not said.

  // Where the ranks meet. With no port, those of one host meet at a local socket named after `id`.
  std::string master_host;
  int master_port = 0;
  bool launcher_serves = false;  // Otherwise rank 0 serves the rendezvous.

  std::string token;
  std::string id;  // The launcher's name for this run, if it has one.
  bool allows_shared_memory = true;
};

// The environment is read at the first call that succeeds.
Maybe<const Job*> ThisJob();

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_JOB_H_
