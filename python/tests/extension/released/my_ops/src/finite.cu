#include "oneflow/user/kernels/layout/positions.cuh"
#include "src/finite.h"

namespace oneflow::kernels {

OF_INSTANTIATE_ON_CUDA(AssertFinite);

}  // namespace oneflow::kernels
