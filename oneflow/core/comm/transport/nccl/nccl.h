// The transport for CUDA tensors, for code that is compiled without CUDA's headers.
#ifndef ONEFLOW_CORE_COMM_TRANSPORT_NCCL_NCCL_H_
#define ONEFLOW_CORE_COMM_TRANSPORT_NCCL_NCCL_H_

#include <cstddef>
#include <cstdint>
#include <optional>

#include "oneflow/core/comm/control/descriptor.h"
#include "oneflow/core/comm/transport/transport.h"

namespace oneflow::comm {

// Each function queues work that follows all earlier work on the current stream, and that all
// later work there follows. If it then fails, the next read or synchronization raises the error.
class Nccl {
 public:
  // Whether NCCL's own reduction gives what ours does. It drops NaNs from an extremum, rounds
  // halves at every step, and has no bool, int16 or complex product.
  static bool SupportsReduction(DType dtype, ReduceOp op) {
    if (dtype == DType::kBool || SizeOf(dtype) == 2) return false;
    return IsIntegerOrBool(dtype) || op == ReduceOp::kSum || op == ReduceOp::kAverage;
  }

  struct Reduction {
    const std::byte* input;
    std::byte* output;
    int64_t count;  // Of the output's elements.
    DType dtype;
    ReduceOp op;
  };

  virtual int device() const = 0;

  // These two require ReducesRightly. With no root, every member gets the result.
  virtual Maybe<void> Reduce(Call& call, const Reduction& reduction, std::optional<int> root) = 0;
  virtual Maybe<void> ReduceScatter(Call& call, const Reduction& reduction) = 0;
  virtual Maybe<void> Broadcast(Call& call, Piece piece, int root) = 0;
  virtual Maybe<void> AllGather(Call& call, Piece input, std::byte* output) = 0;
  // Every piece has its data, and may be of any size.
  virtual Maybe<void> Exchange(Call& call, const Round& round) = 0;

 protected:
  ~Nccl() = default;
};

// These three are not defined in a build without CUDA.

// Fails unless NCCL can be used.
Maybe<void> LoadNccl();
// Every member calls it in the same call. The result lasts until the process ends.
Maybe<Nccl*> ConnectNccl(Call& call, int device);
// Makes the stream on which NCCL runs wait for the work that is now on the current one.
Maybe<void> OrderBeforeCommunication(int device);

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_TRANSPORT_NCCL_NCCL_H_
