#include "oneflow/user/kernels/reduce/reduce.h"

#include <cmath>

#include "oneflow/core/common/config.h"
#include "oneflow/user/kernels/reduce/families.h"

namespace oneflow::kernels {
namespace {

#define OF_DEFINE(family)                                                     \
  Maybe<void> Reduce##family(const ReduceCall& call) {                        \
    if constexpr (kWithCuda) {                                                \
      if (call.input.device().is_cuda()) return Reduce##family##OnCuda(call); \
    }                                                                         \
    return Reduce##family##OnCpu(call);                                       \
  }
OF_FOR_EACH_REDUCER_FAMILY(OF_DEFINE)
#undef OF_DEFINE

}  // namespace

NormMethod ChooseNorm(double order, DType dtype, Device device) {
  if (order == 2 || (!IsComplex(dtype) && (order == 1 || std::isinf(order))))
    return {Reduction::kQuickNorm, dtype};
  // Most GPUs are slow in float64. A lower order would magnify float32's rounding errors.
  if (device.is_cuda() && dtype == DType::kFloat32 && std::abs(order) >= 0.5)
    return {Reduction::kAnyNorm, dtype};
  const bool is_small = order > 2 && order <= kMaxSmallNorm && order == std::floor(order);
  if (is_small && !IsComplex(dtype) && dtype != DType::kFloat64)
    return {Reduction::kQuickNorm, dtype};
  return {Reduction::kAnyNorm, PromoteTypes(dtype, DType::kFloat64)};
}

Maybe<void> Reduce(const ReduceCall& call) {
  if (!call.HasWork()) return Ok();
  switch (call.reduction) {
    case Reduction::kSum:
    case Reduction::kNanSum: return ReduceSum(call);
    case Reduction::kProduct: return ReduceProduct(call);
    case Reduction::kMax:
    case Reduction::kMin:
    case Reduction::kMinAndMax: return ReduceExtremum(call);
    case Reduction::kArgMax:
    case Reduction::kArgMin: return ReducePosition(call);
    case Reduction::kCountNonzero: return ReduceCount(call);
    case Reduction::kVariance:
    case Reduction::kDeviation: return ReduceMoments(call);
    case Reduction::kLogSumExp:
    case Reduction::kSoftmax:
    case Reduction::kLogSoftmax:
    case Reduction::kAnyNorm: return ReduceScaledSum(call);
    case Reduction::kQuickNorm: return ReduceNorm(call);
  }
  __builtin_unreachable();
}

}  // namespace oneflow::kernels
