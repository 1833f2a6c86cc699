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
                               std::string_view token) {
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
  served = JUST(comm::Rendezvous::Serve(job, address));
  return served->port();
}

Maybe<void> ReportExit(int32_t rank) {
  if (served != nullptr) served->ReportExit(rank);
  return Ok();
}

}  // namespace oneflow::functional::impl
