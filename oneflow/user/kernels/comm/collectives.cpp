#include "oneflow/user/kernels/comm/collectives.h"

#include "oneflow/user/kernels/copy/copy.h"
#include "oneflow/user/kernels/reduce/exact/mode.h"
#include "oneflow/user/kernels/reduce/reduce.h"

namespace oneflow::kernels {

using comm::ReduceOp;

namespace {

// In a group of one, an exact op still gives zeros and NaNs the bits that a larger group would.
Transfer ReduceAlone(const Tensor& input, const Tensor& output, ReduceOp op) {
  return [input, output, op](comm::Call& /*call*/) -> Maybe<void> {
    if (output.numel() == 0) return Ok();
    if (!comm::IsExact(op)) return detail::CopyIfElsewhere(input, output);
    const Tensor sums = JUST(Tensor::Empty(input.shape(), input.dtype(), input.device()));
    JUST(Reduce({Reduction::kExactSum, input, DimSet(), {&sums, nullptr}}));
    return Copy(sums, output);
  };
}

}  // namespace

Maybe<ReduceOp> ForThisMode(ReduceOp op, DType dtype) {
  const bool has_twin = op == ReduceOp::kSum || op == ReduceOp::kAverage;
  if (!has_twin || !JUST(SumsExactly(dtype))) return op;
  return op == ReduceOp::kSum ? ReduceOp::kExactSum : ReduceOp::kExactAverage;
}

Maybe<void> detail::ReduceTerms(const Tensor& terms, const Tensor& output, ReduceOp op) {
  const bool is_bool = output.dtype() == DType::kBool;
  ReduceCall reduction{Reduction::kSum, terms, DimSet(1), {&output, nullptr}};
  if (op == ReduceOp::kMax || (is_bool && op == ReduceOp::kSum)) {
    reduction.reduction = Reduction::kMax;
  } else if (op == ReduceOp::kMin || is_bool) {
    reduction.reduction = Reduction::kMin;
  } else if (op == ReduceOp::kProduct) {
    reduction.reduction = Reduction::kProduct;
    if (IsIntegerOrBool(output.dtype())) reduction.read_as = DType::kInt64;
  } else if (comm::IsExact(op)) {
    reduction.reduction = Reduction::kExactSum;
  }
  if (op == ReduceOp::kAverage || op == ReduceOp::kExactAverage)
    reduction.outputs = {nullptr, &output};
  return Reduce(reduction);
}

Maybe<void> detail::CopyIfElsewhere(const Tensor& source, const Tensor& target) {
  return source.data() == target.data() ? Ok() : Copy(source, target);
}

Maybe<Transfer> PrepareMove(comm::Group group, Route route, DType dtype, Device device) {
  Transfer on_cuda;
  if (device.is_cuda() && group.size() > 1)
    on_cuda = JUST(detail::PrepareMoveOnCuda(group, route, device));
  return Transfer([route = std::move(route), dtype,
                   on_cuda = std::move(on_cuda)](comm::Call& call) -> Maybe<void> {
    if (call.agreed().longest == 0) return Ok();
    if (call.size() > 1) JUST(on_cuda ? on_cuda(call) : detail::MoveOnCpu(call, route, dtype));
    const auto& own = route.receives[call.index()];
    return own.has_value() ? detail::CopyIfElsewhere(*route.sends[call.index()], *own) : Ok();
  });
}

Maybe<Transfer> PrepareReduce(comm::Group group, const Tensor& tensor, comm::ReduceOp op,
                              std::optional<int> root) {
  if (group.size() == 1 || tensor.numel() == 0) return ReduceAlone(tensor, tensor, op);
  return (tensor.device().is_cpu() ? detail::PrepareReduceOnCpu : detail::PrepareReduceOnCuda)(
      group, tensor, op, root);
}

Maybe<Transfer> PrepareReduceScatter(comm::Group group, absl::Span<const Tensor> inputs,
                                     const Tensor& output, comm::ReduceOp op) {
  if (group.size() == 1 || output.numel() == 0) return ReduceAlone(inputs[0], output, op);
  return (output.device().is_cpu() ? detail::PrepareReduceScatterOnCpu
                                   : detail::PrepareReduceScatterOnCuda)(group, inputs, output, op);
}

}  // namespace oneflow::kernels
