// The transport for CPU tensors between hosts, which uses Gloo's TCP connections.
#ifndef ONEFLOW_CORE_COMM_TRANSPORT_TCP_GLOO_H_
#define ONEFLOW_CORE_COMM_TRANSPORT_TCP_GLOO_H_

#include <memory>

#include "oneflow/core/comm/transport/transport.h"

namespace oneflow::comm {

// Connects the members to each other. Every member must call it within the same call.
Maybe<std::unique_ptr<Transport>> ConnectGloo(Call& call);

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_TRANSPORT_TCP_GLOO_H_
