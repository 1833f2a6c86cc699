#include "oneflow/user/kernels/example/gather.h"
#include "oneflow/user/kernels/iteration/positions.cuh"

namespace oneflow::kernels {

OF_INSTANTIATE_ON_CUDA(ExampleGather);

}  // namespace oneflow::kernels
