#include "oneflow/user/kernels/reduce/reduce.h"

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

Maybe<void> Reduce(const ReduceCall& call) {
  if (call.outputs[call.outputs[0] != nullptr ? 0 : 1]->numel() == 0) return Ok();
  switch (call.reduction) {
    case Reduction::kSum: return ReduceSum(call);
    case Reduction::kMax:
    case Reduction::kMin: return ReduceExtremum(call);
    case Reduction::kArgMax:
    case Reduction::kArgMin: return ReducePosition(call);
  }
  __builtin_unreachable();
}

}  // namespace oneflow::kernels
