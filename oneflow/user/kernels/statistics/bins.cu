#include "oneflow/user/kernels/iteration/positions.cuh"
#include "oneflow/user/kernels/statistics/bins.h"

namespace oneflow::kernels {

OF_INSTANTIATE_ON_CUDA(detail::BinFinder<float>);
OF_INSTANTIATE_ON_CUDA(detail::BinFinder<double>);

}  // namespace oneflow::kernels
