// The arithmetic of the reducing collectives on the CPU.

#ifndef ONEFLOW_USER_KERNELS_COMM_COMBINER_H_
#define ONEFLOW_USER_KERNELS_COMM_COMBINER_H_

#include "oneflow/core/comm/control/descriptor.h"
#include "oneflow/core/comm/transport/transport.h"
#include "oneflow/user/kernels/copy/elements.h"
#include "oneflow/user/kernels/elementwise/map.h"

namespace oneflow::kernels {

// Reduces one range of elements from each member, elementwise and in rank order, or exactly.
class Combiner {
 public:
  // Requires at least two members, and that `op` is defined for `dtype`.
  static Maybe<Combiner> Make(DType dtype, comm::ReduceOp op, int members);

  // Reduces the elements [first, first + count). Those of member `own` are read from `input`, and
  // those of the other members from `arrived`. The result goes to the same range of `output`, which
  // may be `input`.
  Maybe<void> Run(absl::Span<const comm::Piece> arrived, int own, const Elements& input,
                  const Elements& output, int64_t first, int64_t count) const;

 private:
  Combiner(DType dtype, comm::ReduceOp op, int members);

  Maybe<void> RunExactly(absl::Span<const comm::Piece> arrived, int own, const Elements& input,
                         const Elements& output, int64_t first, int64_t count) const;

  comm::ReduceOp op_;
  DType dtype_;
  DType compute_;
  const MapLoop* merge_;
  const MapLoop* divide_ = nullptr;
  CastRun widen_ = nullptr;
  CastRun narrow_ = nullptr;
  std::optional<Tensor>
      staging_;  // For an exact op: a row for each member, and one for the result.
};

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_COMM_COMBINER_H_
