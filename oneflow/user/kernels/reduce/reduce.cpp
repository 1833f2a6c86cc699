#include "oneflow/user/kernels/reduce/reduce.h"

#include <cmath>

#include "oneflow/core/common/config.h"
#include "oneflow/user/kernels/reduce/exact/recompute.h"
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

Maybe<void> RunReducer(const ReduceCall& call) {
  switch (call.reduction) {
#define OF_CASE(name, family) \
  case Reduction::k##name: return Reduce##family(call);
    OF_FOR_EACH_REDUCTION(OF_CASE)
#undef OF_CASE
  }
  __builtin_unreachable();
}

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
  JUST(RunReducer(call));
  return IsExact(call.reduction) && call.piece == nullptr ? RecomputeUndecided(call) : Ok();
}

}  // namespace oneflow::kernels
