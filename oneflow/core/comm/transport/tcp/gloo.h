// Gloo's collectives over TCP, among one member of a group from each host.
#ifndef ONEFLOW_CORE_COMM_TRANSPORT_TCP_GLOO_H_
#define ONEFLOW_CORE_COMM_TRANSPORT_TCP_GLOO_H_

#include <memory>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "oneflow/core/comm/transport/transport.h"

namespace oneflow::comm {

// Every function runs on the calling thread, and ends as any other wait of the call does. Once it
// has returned, even with an error, it no longer accesses the pieces.
class Gloo {
 public:
  // Combines `count` elements of `a` and `b` into `result`, which may be either of them.
  using Merge = absl::FunctionRef<void(void* result, const void* a, const void* b, size_t count)>;

  struct Message {
    int host;
    Piece piece;
  };

  // Connects `leaders`, the member for each host, to each other. Every member must call it within
  // the same call. The result is null on the others.
  static Maybe<std::unique_ptr<Gloo>> Connect(Call& call, const std::vector<int>& leaders);
  virtual ~Gloo() = default;

  // These three work in place. AllReduce requires a multiple of as many elements as there are
  // hosts, and gives every host the same bits. In AllGather, each host has an equal part of
  // `piece`.
  virtual Maybe<void> AllReduce(Call& call, Piece piece, int64_t element_size, Merge merge) = 0;
  virtual Maybe<void> Broadcast(Call& call, Piece piece, int root_host) = 0;
  virtual Maybe<void> AllGather(Call& call, Piece piece) = 0;
  // The messages between two hosts are matched in order.
  virtual Maybe<void> Exchange(Call& call, absl::Span<const Message> sends,
                               absl::Span<const Message> receives) = 0;
};

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_TRANSPORT_TCP_GLOO_H_
