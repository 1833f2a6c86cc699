#include "oneflow/user/kernels/elementwise/divisor.h"
#include "oneflow/user/kernels/iteration/positions.cuh"

namespace oneflow::kernels {

OF_INSTANTIATE_ON_CUDA(CheckDivisors);

}  // namespace oneflow::kernels
