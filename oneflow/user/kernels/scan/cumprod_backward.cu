#include "oneflow/user/kernels/iteration/positions.cuh"
#include "oneflow/user/kernels/scan/cumprod_backward.h"

namespace oneflow::kernels {

OF_INSTANTIATE_ON_CUDA(detail::CumProdBackwardLines<float>);
OF_INSTANTIATE_ON_CUDA(detail::CumProdBackwardLines<double>);

}  // namespace oneflow::kernels
