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

  // A reduction over several hosts has three stages, between which the elements stay in the dtype
  // that they are computed in. WithinHost reduces the members of one host, Merge combines the
  // hosts' results, and Final turns one total into the result. `op` must not be exact.
  // `longest_chain` is the most terms that are added one after another.
  static Combiner WithinHost(DType dtype, comm::ReduceOp op, int longest_chain);
  void Merge(void* result, const void* a, const void* b, int64_t count) const;
  Combiner Final(int members) const;
  comm::ReduceOp op() const { return op_; }
  DType compute_dtype() const { return compute_; }

  // Reduces `count` elements of each member. Those of member `own`, if that is not -1, are read
  // from `input` at `first`, and those of the other members from `arrived`. The result goes to
  // `output` at `output_first`, which may be the same range as that of `input`.
  Maybe<void> Run(absl::Span<const comm::Piece> arrived, int own, const Elements& input,
                  int64_t first, const Elements& output, int64_t output_first, int64_t count) const;

 private:
  Combiner(DType dtype, comm::ReduceOp op, int longest_chain, int members);

  Maybe<void> RunExactly(absl::Span<const comm::Piece> arrived, int own, const Elements& input,
                         int64_t first, const Elements& output, int64_t output_first,
                         int64_t count) const;

  comm::ReduceOp op_;
  DType dtype_;
  DType compute_;
  const MapLoop* merge_;
  const MapLoop* divide_ = nullptr;
  int members_;
  int64_t term_size_;
  CastRun widen_ = nullptr;
  CastRun narrow_ = nullptr;
  std::optional<Tensor>
      staging_;  // For an exact op: a row for each member, and one for the result.
};

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_COMM_COMBINER_H_
