#include "oneflow/core/comm/net/rendezvous.h"

#include <unistd.h>

#include "oneflow/core/comm/net/handshake.h"
#include "oneflow/core/comm/net/wire_format.h"

namespace oneflow::comm {

Maybe<Address> RendezvousAddress(const Job& job) {
  if (job.master_port == 0 && job.is_on_one_host && !job.id.empty()) {
    return Address::Local(
        absl::StrCat("oneflow-", geteuid(), "-", std::hash<std::string>()(job.id)));
  }
  CHECK_OR_RETURN(!job.master_host.empty() && (job.master_port != 0 || job.launcher_serves))
      << "the " << job.world_size
      << " ranks need MASTER_ADDR and MASTER_PORT, to know where to meet";
  const Address address =
      JUST_MSG(Address::Resolve(job.master_host, job.master_port), "MASTER_ADDR");
  CHECK_OR_RETURN(address.is_private() || !job.token.empty())
      << "MASTER_ADDR is " << job.master_host
      << ", which other machines can reach, so the job needs a secret: set ONEFLOW_JOB_TOKEN to "
         "the same random text for every rank";
  return address;
}

Maybe<Rendezvous*> Rendezvous::Serve(const Job& job, const Address& address) {
  ReserveFileDescriptors(job.world_size);
  FileDescriptor listener =
      JUST_MSG(address.Listen(), "the rendezvous needs a free MASTER_PORT on this host");
  const int port = address.is_local() ? 0 : JUST(Address::OfSocket(listener)).port();
  std::unique_ptr<Rendezvous> made(new Rendezvous(job));
  made->port_ = port;
  JUST(made->Start("oneflow-meet"));
  Rendezvous* const rendezvous = made.release();
  const std::lock_guard lock(rendezvous->mutex());
  JUST(rendezvous->StartAccepting(std::move(listener)));
  return rendezvous;
}

void Rendezvous::ReportExit(int rank) {
  const std::lock_guard lock(mutex());
  if (0 <= rank && rank < job_.world_size && !entries_[rank].address.has_value()) Publish(rank, "");
}

void Rendezvous::Restart(const Job& job) {
  const std::lock_guard lock(mutex());
  for (const Id client : std::exchange(clients_, {})) Close(client);
  job_ = job;
  entries_.assign(job.world_size, {});
}

void Rendezvous::OnMessage(Id id, std::string_view message) {
  if (!clients_.contains(id)) {
    if (const Maybe<void> admitted = Admit(id, message); !admitted.IsOk()) {
      Send(id, EncodeReject(admitted.error().message()));
      Close(id);
    }
    return;
  }
  Decoder decoder(message);
  const auto type = decoder.Read<MessageType>();
  const auto rank = decoder.Read<int>();
  if (!decoder.ok() || type != MessageType::kLookup || rank < 0 || rank >= job_.world_size) return;
  Entry& entry = entries_[rank];
  if (entry.address.has_value()) {
    Send(id, Encode(MessageType::kLookupReply, rank, *entry.address));
  } else if (std::ssize(entry.waiters) < job_.world_size) {
    entry.waiters.push_back(id);
  }
}

void Rendezvous::OnClosed(Id id, int /*error*/) { clients_.erase(id); }

Maybe<void> Rendezvous::Admit(Id id, std::string_view message) {
  const Hello hello = JUST(DecodeHello(job_, message));
  if (hello.attempt > job_.attempt) {
    // Its launcher has restarted it, and ours will follow once our ranks fail. It keeps trying.
    if (!entries_[hello.rank].address.has_value()) Publish(hello.rank, "");
    Close(id);
    return Ok();
  }
  CHECK_OR_RETURN(!entries_[hello.rank].address.has_value())
      << "another process has already been its rank " << hello.rank;
  MarkAuthenticated(id);
  clients_.insert(id);
  Send(id, EncodeAccept());
  Publish(hello.rank, hello.address.bytes());
  return Ok();
}

void Rendezvous::Publish(int rank, std::string_view address) {
  Entry& entry = entries_[rank];
  entry.address = address;
  for (const Id waiter : std::exchange(entry.waiters, {}))
    Send(waiter, Encode(MessageType::kLookupReply, rank, address));
}

}  // namespace oneflow::comm
