// The NCCL transport for CUDA tensors. This header can be included without CUDA's headers.
#ifndef ONEFLOW_CORE_COMM_TRANSPORT_NCCL_NCCL_H_
#define ONEFLOW_CORE_COMM_TRANSPORT_NCCL_NCCL_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "oneflow/core/comm/control/descriptor.h"
#include "oneflow/core/comm/transport/transport.h"
#include "oneflow/core/device/cuda/streams.h"

namespace oneflow::comm {

// Each collective is queued after all earlier work on the current stream, and before all later work
// on it. If it fails after it was queued, the next read or synchronization raises the error.
class Nccl {
 public:
  // Whether NCCL's reduction gives the same result as ours. NCCL drops NaNs in max and min, rounds
  // 16-bit floats at every step, and supports neither bool, int16 nor the complex product.
  static bool SupportsReduction(DType dtype, ReduceOp op) {
    if (dtype == DType::kBool || SizeOf(dtype) == 2) return false;
    if (dtype == DType::kUInt32 || dtype == DType::kUInt64) return false;
    return IsIntegerOrBool(dtype) || op == ReduceOp::kSum || op == ReduceOp::kAverage;
  }

  struct Reduction {
    const std::byte* input;
    std::byte* output;
    int64_t count;  // The number of elements in the output.
    DType dtype;
    ReduceOp op;
  };

  // It waits for the queued work, which the watchdog aborts if it cannot finish.
  virtual ~Nccl() = default;
  // Makes the destructor abort the communicator. An orderly end can hang if a member has died.
  virtual void AbortOnClose() = 0;

  // Reduce and ReduceScatter require SupportsReduction. If there is no root, every member gets the
  // result.
  virtual Maybe<void> Reduce(Call& call, const Reduction& reduction, std::optional<int> root) = 0;
  virtual Maybe<void> ReduceScatter(Call& call, const Reduction& reduction) = 0;
  virtual Maybe<void> Broadcast(Call& call, Piece piece, int root) = 0;
  virtual Maybe<void> AllGather(Call& call, Piece input, std::byte* output) = 0;
  // Unlike in a Transport, every piece must have its `data` set, and may be of any size.
  virtual Maybe<void> Exchange(Call& call, const Round& round) = 0;
};

// The next four functions are not defined in a build without CUDA.

// Loads the NCCL library, and fails if it is missing or too old.
Maybe<void> LoadNccl();
// Every member must call it within the same call.
Maybe<std::unique_ptr<Nccl>> ConnectNccl(Call& call, int device);
// Returns a stream that nothing else uses. Another group may take it once it is released.
Maybe<std::shared_ptr<const cuda::Stream>> TakeCommunicationStream(int device);
// Makes those streams wait for the work that has been queued on the current stream so far.
Maybe<void> OrderBeforeCommunication(int device);

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_TRANSPORT_NCCL_NCCL_H_
