#include "oneflow/user/kernels/comm/collectives.h"

#include "oneflow/user/kernels/copy/copy.h"

namespace oneflow::kernels {

Maybe<void> detail::CopyIfElsewhere(const Tensor& source, const Tensor& target) {
  return source.data() == target.data() ? Ok() : Copy(source, target);
}

Maybe<void> Move(comm::Call& call, const Route& route, DType dtype, Device device) {
  if (call.agreed().longest == 0) return Ok();
  if (call.size() > 1)
    JUST(device.is_cpu() ? detail::MoveOnCpu(call, route, dtype)
                         : detail::MoveOnCuda(call, route, device));
  const auto& own = route.receives[call.index()];
  return own.has_value() ? detail::CopyIfElsewhere(*route.sends[call.index()], *own) : Ok();
}

Maybe<void> ReduceAcross(comm::Call& call, const Tensor& tensor, comm::ReduceOp op,
                         std::optional<int> root) {
  if (tensor.numel() == 0 || call.size() == 1) return Ok();
  return (tensor.device().is_cpu() ? detail::ReduceAcrossOnCpu : detail::ReduceAcrossOnCuda)(
      call, tensor, op, root);
}

Maybe<void> ReduceScatter(comm::Call& call, absl::Span<const Tensor> inputs, const Tensor& output,
                          comm::ReduceOp op) {
  if (output.numel() == 0) return Ok();
  if (call.size() == 1) return detail::CopyIfElsewhere(inputs[0], output);
  return (output.device().is_cpu() ? detail::ReduceScatterOnCpu : detail::ReduceScatterOnCuda)(
      call, inputs, output, op);
}

}  // namespace oneflow::kernels
