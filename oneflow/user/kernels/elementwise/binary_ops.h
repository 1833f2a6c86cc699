// The arithmetic of each BinaryOp, for every device.

#ifndef ONEFLOW_USER_KERNELS_ELEMENTWISE_BINARY_OPS_H_
#define ONEFLOW_USER_KERNELS_ELEMENTWISE_BINARY_OPS_H_

#include "oneflow/core/common/dtype.h"
#include "oneflow/user/kernels/elementwise/binary.h"

namespace oneflow::kernels {

// A NaN wins.
template <bool kLarger>
struct PickExtreme {
  template <typename T>
  OF_HOST_DEVICE T operator()(T a, T b) const {
    using Number = std::conditional_t<std::is_arithmetic_v<T>, T, float>;
    const auto x = ElementCast<Number>(a);
    const auto y = ElementCast<Number>(b);
    return IsNan(x) || (kLarger ? x >= y : x <= y) ? a : b;
  }
};

// Calls `visitor.operator()<T>(arithmetic)`, where T is the element type of `dtype`.
template <typename Visitor>
Maybe<void> VisitBinaryOp(BinaryOp op, DType dtype, const Visitor& visitor) {
  return VisitDType(dtype, [&]<typename T>() -> Maybe<void> {
    if constexpr (ComplexElement<T>) {
      RETURN_ERROR() << "complex numbers have no order";
    } else {
      return op == BinaryOp::kMaximum ? visitor.template operator()<T>(PickExtreme<true>())
                                      : visitor.template operator()<T>(PickExtreme<false>());
    }
  });
}

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_ELEMENTWISE_BINARY_OPS_H_
