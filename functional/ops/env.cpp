#include <cstdlib>
#include <map>

#include "functional/env.yaml.h"
#include "oneflow/core/comm/net/rendezvous.h"

namespace oneflow::functional::impl {
namespace {

comm::Rendezvous* served = nullptr;

}  // namespace

Maybe<int64_t> GetRank() { return JUST(comm::ThisJob())->rank; }
Maybe<int64_t> GetWorldSize() { return JUST(comm::ThisJob())->world_size; }
Maybe<int64_t> GetLocalRank() { return JUST(comm::ThisJob())->local_rank; }
Maybe<int64_t> GetNodeSize() { return JUST(comm::ThisJob())->nodes; }

Maybe<int64_t> ServeRendezvous(std::string_view host, int64_t port, int64_t world_size,
                               std::string_view token, int32_t attempt) {
  CHECK_OR_RETURN(0 <= port && port <= 65535) << Error::ValueError() << "the " << Named("port")
                                              << " must be in [0, 65535], but got " << port;
  CHECK_OR_RETURN(1 <= world_size && world_size <= comm::kMaxRanks)
      << Error::ValueError() << "a job has from 1 to " << comm::kMaxRanks << " ranks, but got "
      << world_size << AboutParameter("world_size");
  comm::Job job;
  job.world_size = static_cast<int>(world_size);
  job.master_host = host;
  job.master_port = static_cast<int>(port);
  job.launcher_serves = true;
  job.token = token;
  const comm::Address address = JUST_MSG(comm::RendezvousAddress(job), AboutParameter("host"));
  job.attempt = attempt;
  if (served != nullptr && served->port() == port) {
    served->Restart(job);
  } else {
    served = JUST(comm::Rendezvous::Serve(job, address));
  }
  return served->port();
}

Maybe<void> JoinJob(int32_t rank, int32_t world_size, std::string_view host, int32_t port,
                    std::string_view token, bool is_served) {
  const std::map<std::string_view, std::string> given = {
      {"RANK", absl::StrCat(rank)},
      {"WORLD_SIZE", absl::StrCat(world_size)},
      {"MASTER_ADDR", std::string(host)},
      {"MASTER_PORT", absl::StrCat(port)},
      {"ONEFLOW_MASTER_PORT", ""},
      {"ONEFLOW_RESTART_COUNT", ""},
      {"TORCHELASTIC_RUN_ID", ""},
      {"TORCHELASTIC_USE_AGENT_STORE", ""},
      {"ONEFLOW_SERVED_PORT", is_served ? absl::StrCat(port) : ""},
      {"ONEFLOW_JOB_TOKEN", std::string(token)}};
  return comm::SetThisJob(JUST(comm::Job::FromEnvironment([&](const char* name) {
    const auto found = given.find(name);
    return found != given.end() ? found->second.c_str() : std::getenv(name);
  })));
}

Maybe<void> ReportExit(int32_t rank) {
  if (served != nullptr) served->ReportExit(rank);
  return Ok();
}

}  // namespace oneflow::functional::impl
