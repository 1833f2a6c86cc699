#include "oneflow/user/kernels/iteration/positions.cuh"
#include "oneflow/user/kernels/reduce/exact/accumulate.h"

namespace oneflow::kernels {

OF_INSTANTIATE_ON_CUDA(detail::AccumulateSegment<Float16>);
OF_INSTANTIATE_ON_CUDA(detail::AccumulateSegment<BFloat16>);
OF_INSTANTIATE_ON_CUDA(detail::AccumulateSegment<float>);
OF_INSTANTIATE_ON_CUDA(detail::AccumulateSegment<double>);

}  // namespace oneflow::kernels
