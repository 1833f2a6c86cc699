// The last, elementwise step of softmax and log_softmax, for scalars and SIMD vectors.

#if defined(ONEFLOW_USER_KERNELS_SOFTMAX_OUTPUT_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEFLOW_USER_KERNELS_SOFTMAX_OUTPUT_INL_H_
#undef ONEFLOW_USER_KERNELS_SOFTMAX_OUTPUT_INL_H_
#else
#define ONEFLOW_USER_KERNELS_SOFTMAX_OUTPUT_INL_H_
#endif

#include "oneflow/user/kernels/simd/math-inl.h"

OF_BEFORE_LANES();
namespace oneflow::kernels::OF_LANES {

// Returns one output element (a "share"). `largest` is the maximum along the softmax's dimensions.
// `total` is the reciprocal of sum(exp(x - largest)), or its logarithm if kTakesLog.
template <bool kTakesLog, typename V>
OF_HOST_DEVICE V SoftmaxOutput(V x, V largest, V total) {
  const V shifted = Sub(x, largest);
  const V share = kTakesLog ? Sub(shifted, total) : Mul(ExpOfNonPositive(shifted), total);
  return IfThenElse(IsNaN(share), Splat<V>(std::numeric_limits<LaneOf<V>>::quiet_NaN()), share);
}

}  // namespace oneflow::kernels::OF_LANES
OF_AFTER_LANES();

#endif  // ONEFLOW_USER_KERNELS_SOFTMAX_OUTPUT_INL_H_
