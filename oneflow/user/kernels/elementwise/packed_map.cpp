#include "oneflow/user/kernels/elementwise/packed_map.h"

#include "oneflow/core/common/scalar.h"
#include "oneflow/user/kernels/iteration/broadcast.h"

namespace oneflow::kernels::detail {
namespace {

// Elements that are left over need a second launch, which pays only from this size on.
constexpr int64_t kMinSizeWithRemainder = 1 << 20;

bool PackedKernelConverts(DType stored, DType used, bool is_output) {
  return stored == used || (used == DType::kFloat32 && ((IsFloat(stored) && SizeOf(stored) == 2) ||
                                                        (stored == DType::kBool && !is_output)));
}

}  // namespace

std::optional<PackedMapPlan> PackedMapPlan::Of(MapOperands operands,
                                               absl::Span<const DType> types) {
  std::array<const Tensor*, kMaxMapOperands> tensors;
  tensors.fill(operands[0]);
  std::ranges::copy(operands, tensors.begin());
  const Axes<kMaxMapOperands> axes = BroadcastAxes<kMaxMapOperands>(tensors);
  const int64_t length = axes[0].size;
  if (axes.size() > kMaxAxes ||
      (length % kQuadLength != 0 && (axes.size() > 1 || length < kMinSizeWithRemainder)))
    return std::nullopt;

  PackedMapPlan plan{};
  plan.axes = static_cast<int>(axes.size());
  plan.quads = CountSteps(axes) / kQuadLength;
  if (plan.axes > 1) plan.sizes[0] = Divisor::Of(length / kQuadLength);
  if (plan.axes > 2) plan.sizes[1] = Divisor::Of(axes[1].size);
  for (size_t k = 0; k < operands.size(); ++k) {
    const Tensor& tensor = *operands[k];
    Operand& operand = plan.operands[k];
    operand.repeats = k > 0 && axes[0].strides[k] == 0;
    if (tensor.device().is_cpu()) {
      operand.dtype = types[k];
      Scalar::Load(tensor.data(), tensor.dtype()).Store(&operand.number, types[k]);
      continue;
    }
    const int64_t size = SizeOf(tensor.dtype());
    operand.data = tensor.data();
    operand.dtype = tensor.dtype();
    operand.access_bytes = static_cast<int>(operand.repeats ? size : kQuadLength * size);
    auto address_bits = reinterpret_cast<int64_t>(tensor.data());
    for (int d = 0; d < plan.axes; ++d) {
      operand.strides[d] = axes[d].strides[k] * (d == 0 ? kQuadLength : 1);
      address_bits |= operand.strides[d];
    }
    if (!PackedKernelConverts(tensor.dtype(), types[k], k == 0) ||
        (!operand.repeats && axes[0].strides[k] != size) ||
        (address_bits & (operand.access_bytes - 1)) != 0)
      return std::nullopt;
  }
  return plan;
}

}  // namespace oneflow::kernels::detail
