#include "oneflow/core/comm/job.h"

#include <atomic>
#include <climits>
#include <cstdlib>
#include <memory>
#include <optional>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "oneflow/core/common/integer_math.h"

namespace oneflow::comm {
namespace {

class Variables {
 public:
  explicit Variables(absl::FunctionRef<const char*(const char*)> lookup) : lookup_(lookup) {}

  // An empty variable counts as unset.
  std::string Text(const char* name) const {
    const char* const text = name != nullptr ? lookup_(name) : nullptr;
    return text != nullptr ? text : "";
  }
  bool Has(const char* name) const { return !Text(name).empty(); }

  Maybe<std::optional<int>> Number(const char* name, int low, int high) const {
    if (!Has(name)) return std::nullopt;
    int value = 0;
    CHECK_OR_RETURN(absl::SimpleAtoi(Text(name), &value) && low <= value && value <= high)
        << Error::ValueError() << name << " must be an integer in [" << low << ", " << high
        << "], but is '" << Text(name) << "'";
    return value;
  }

 private:
  absl::FunctionRef<const char*(const char*)> lookup_;
};

// The names of the environment variables that one kind of launcher sets.
struct LauncherVariables {
  const char* rank;
  const char* world_size;
  const char* local_rank;
  const char* local_size;
  const char* nodes;
  const char* run;
  const char* attempt;
};

std::optional<LauncherVariables> DetectLauncher(const Variables& variables) {
  if (variables.Has("RANK") || variables.Has("WORLD_SIZE")) {
    return LauncherVariables{"RANK",
                             "WORLD_SIZE",
                             "LOCAL_RANK",
                             "LOCAL_WORLD_SIZE",
                             "GROUP_WORLD_SIZE",
                             "TORCHELASTIC_RUN_ID",
                             "TORCHELASTIC_RESTART_COUNT"};
  }
  if (variables.Has("OMPI_COMM_WORLD_RANK")) {
    return LauncherVariables{"OMPI_COMM_WORLD_RANK",
                             "OMPI_COMM_WORLD_SIZE",
                             "OMPI_COMM_WORLD_LOCAL_RANK",
                             "OMPI_COMM_WORLD_LOCAL_SIZE",
                             nullptr,
                             "PMIX_NAMESPACE",
                             nullptr};
  }
  // A batch script also has SLURM_PROCID, but only the tasks of a job step are ranks.
  if (variables.Has("SLURM_PROCID") &&
      (variables.Has("SLURM_STEP_ID") || variables.Has("SLURM_STEP_NUM_TASKS"))) {
    return LauncherVariables{
        "SLURM_PROCID",
        variables.Has("SLURM_STEP_NUM_TASKS") ? "SLURM_STEP_NUM_TASKS" : "SLURM_NTASKS",
        "SLURM_LOCALID",
        nullptr,
        variables.Has("SLURM_STEP_NUM_NODES") ? "SLURM_STEP_NUM_NODES" : "SLURM_NNODES",
        "SLURM_JOB_ID",
        "SLURM_STEP_ID"};
  }
  return std::nullopt;
}

bool NamesLoopback(const std::string& host) {
  return host == "localhost" || host == "::1" || absl::StartsWith(host, "127.");
}

Maybe<void> ReadRendezvousSettings(const Variables& variables, Job& job) {
  job.master_port = JUST(variables.Number("MASTER_PORT", 1, 65535)).value_or(0);
  job.launcher_serves = job.master_port != 0 &&
                        variables.Text("ONEFLOW_SERVED_PORT") == variables.Text("MASTER_PORT");
  if (job.launcher_serves)
    job.attempt = JUST(variables.Number("ONEFLOW_RESTART_COUNT", 0, INT_MAX)).value_or(0);
  // torchrun's own store has taken MASTER_PORT.
  if (variables.Text("TORCHELASTIC_USE_AGENT_STORE") == "True" && !job.launcher_serves &&
      job.master_port != 0) {
    absl::StrAppend(&job.id, ".", job.master_port);
    job.master_port = job.is_on_one_host ? 0 : job.master_port + 1;
  }
  if (!job.launcher_serves)
    job.master_port =
        JUST(variables.Number("ONEFLOW_MASTER_PORT", 1, 65535)).value_or(job.master_port);
  if (job.is_on_one_host && !NamesLoopback(job.master_host)) job.master_host = "127.0.0.1";
  job.token = variables.Text("ONEFLOW_JOB_TOKEN");
  CHECK_LE_OR_RETURN(job.token.size(), kMaxTokenBytes)
      << Error::ValueError() << "ONEFLOW_JOB_TOKEN must have at most " << kMaxTokenBytes
      << " bytes";
  job.allows_shared_memory =
      JUST(variables.Number("ONEFLOW_COMM_SHARED_MEMORY", 0, 1)).value_or(1) == 1;
  return Ok();
}

std::atomic<const Job*> this_job{nullptr};

// Returns the job of this process, which is `job` unless it has one already.
const Job* Adopt(Job job) {
  auto made = std::make_unique<const Job>(std::move(job));
  const Job* earlier = nullptr;
  return this_job.compare_exchange_strong(earlier, made.get()) ? made.release() : earlier;
}

}  // namespace

Maybe<Job> Job::FromEnvironment(absl::FunctionRef<const char*(const char*)> lookup) {
  const Variables variables(lookup);
  const std::optional<LauncherVariables> names = DetectLauncher(variables);
  Job job;
  if (!names.has_value()) return job;

  const std::optional<int> world_size = JUST(variables.Number(names->world_size, 1, kMaxRanks));
  CHECK_OR_RETURN(world_size.has_value() || variables.Text(names->rank) == "0")
      << Error::ValueError() << names->rank << " is set, so " << names->world_size
      << " must be too";
  job.world_size = world_size.value_or(1);
  CHECK_OR_RETURN(job.world_size == 1 || variables.Has(names->rank))
      << Error::ValueError() << names->world_size << " is " << job.world_size << ", so "
      << names->rank << " must be set";
  job.rank = JUST(variables.Number(names->rank, 0, job.world_size - 1)).value_or(0);

  job.master_host = variables.Text("MASTER_ADDR");
  const std::optional<int> local_size =
      JUST(variables.Number(names->local_size, 1, job.world_size));
  std::optional<int> nodes = JUST(variables.Number(names->nodes, 1, kMaxRanks));
  if (!nodes.has_value() && local_size.has_value()) nodes = CeilDiv(job.world_size, *local_size);
  job.nodes = nodes.value_or(NamesLoopback(job.master_host) ? 1 : job.world_size);
  job.is_on_one_host = job.nodes == 1;
  const int per_node = local_size.value_or(CeilDiv(job.world_size, job.nodes));
  job.local_rank = JUST(variables.Number(names->local_rank, 0, job.world_size - 1))
                       .value_or(job.rank % per_node);
  if (variables.Has(names->run))
    job.id = absl::StrCat(variables.Text(names->run).substr(0, 200), ".",
                          variables.Text(names->attempt).substr(0, 20));
  JUST(ReadRendezvousSettings(variables, job));
  return job;
}

Maybe<const Job*> ThisJob() {
  if (const Job* const job = this_job.load(std::memory_order_acquire)) return job;
  return Adopt(JUST(Job::FromEnvironment([](const char* name) { return std::getenv(name); })));
}

Maybe<void> SetThisJob(Job job) {
  const Job& actual = *Adopt(job);
  CHECK_OR_RETURN(actual.rank == job.rank && actual.world_size == job.world_size)
      << "this process cannot become rank " << job.rank << " of " << job.world_size
      << ", because it has already acted as rank " << actual.rank << " of " << actual.world_size;
  return Ok();
}

}  // namespace oneflow::comm
