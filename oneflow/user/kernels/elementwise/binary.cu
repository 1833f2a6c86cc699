#include "oneflow/user/kernels/elementwise/binary.h"
#include "oneflow/user/kernels/elementwise/binary_ops.h"
#include "oneflow/user/kernels/elementwise/map.cuh"

namespace oneflow::kernels {

Maybe<void> detail::BinaryOnCuda(BinaryOp op, const Tensor& a, const Tensor& b,
                                 const Tensor& output) {
  return VisitBinaryOp(op, output.dtype(), [&]<typename T>(auto arithmetic) {
    return MapOnCuda<T, T>(arithmetic, {&output, &a, &b});
  });
}

}  // namespace oneflow::kernels
