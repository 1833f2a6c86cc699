#include "oneflow/user/kernels/elementwise/binary.h"

#include "oneflow/core/common/config.h"
#include "oneflow/user/kernels/elementwise/binary_ops.h"
#include "oneflow/user/kernels/elementwise/map.h"

namespace oneflow::kernels {
namespace {

template <typename T, typename Op>
void BinaryLoop(const DenseOperands<3>& operands, int64_t count) {
  const auto* const a = static_cast<const T*>(operands[1]);
  const auto* const b = static_cast<const T*>(operands[2]);
  auto* const output = static_cast<T*>(operands[0]);
  for (int64_t i = 0; i < count; ++i) output[i] = Op()(a[i], b[i]);
}

}  // namespace

Maybe<void> Binary(BinaryOp op, const Tensor& a, const Tensor& b, const Tensor& output) {
  if (output.numel() == 0) return Ok();
  if constexpr (kWithCuda) {
    if (output.device().is_cuda()) return detail::BinaryOnCuda(op, a, b, output);
  }
  return VisitBinaryOp(op, output.dtype(), [&]<typename T, typename Op>(Op) {
    MapOnCpu<3>(BinaryLoop<T, Op>, output.dtype(), {&output, &a, &b});
    return Ok();
  });
}

}  // namespace oneflow::kernels
