// The collectives that have a stage within each host and one between the hosts. So each element
// crosses the network once for a host, and not once for each of its members.
#ifndef ONEFLOW_USER_KERNELS_COMM_ACROSS_HOSTS_H_
#define ONEFLOW_USER_KERNELS_COMM_ACROSS_HOSTS_H_

#include <optional>

#include "oneflow/core/comm/transport/multi_host.h"
#include "oneflow/user/kernels/comm/collectives.h"

namespace oneflow::kernels::detail {

// Reduces each of `inputs`, which have one shape, over all members. This member gets the result for
// `inputs[wanted]` in `output`, which may be that tensor. `op` must not be exact.
Maybe<void> ReduceAcrossHosts(comm::Call& call, comm::MultiHost& hosts, comm::ReduceOp op,
                              absl::Span<const Tensor> inputs, std::optional<int> wanted,
                              const Tensor& output);

// These require a route of their pattern.
Maybe<void> BroadcastAcrossHosts(comm::Call& call, comm::MultiHost& hosts, const Route& route);
Maybe<void> AllGatherAcrossHosts(comm::Call& call, comm::MultiHost& hosts, const Route& route);

// Whether a host buffer has room for a useful part of every member's tensor.
bool HasRoomForAllMembers(const comm::MultiHost& hosts);

}  // namespace oneflow::kernels::detail

#endif  // ONEFLOW_USER_KERNELS_COMM_ACROSS_HOSTS_H_
