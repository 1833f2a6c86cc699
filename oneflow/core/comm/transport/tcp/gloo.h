// The transport for CPU tensors among hosts: Gloo's connections over TCP.
#ifndef ONEFLOW_CORE_COMM_TRANSPORT_TCP_GLOO_H_
#define ONEFLOW_CORE_COMM_TRANSPORT_TCP_GLOO_H_

#include <memory>

#include "oneflow/core/comm/transport/transport.h"

namespace oneflow::comm {

// Every member calls it in the same call.
Maybe<std::unique_ptr<Transport>> ConnectGloo(Call& call);

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_TRANSPORT_TCP_GLOO_H_
