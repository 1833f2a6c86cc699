#include "oneflow/user/kernels/index/nonzero.h"
#include "oneflow/user/kernels/iteration/positions.cuh"

namespace oneflow::kernels {

OF_INSTANTIATE_ON_CUDA(detail::ListIfTrue);
OF_INSTANTIATE_ON_CUDA(detail::UnravelOne);

}  // namespace oneflow::kernels
