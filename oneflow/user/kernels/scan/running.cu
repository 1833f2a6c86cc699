#include "oneflow/user/kernels/iteration/positions.cuh"
#include "oneflow/user/kernels/scan/running.h"

namespace oneflow::kernels {

OF_INSTANTIATE_ON_CUDA(detail::ScanChunks<detail::RunningExtremum<float>>);
OF_INSTANTIATE_ON_CUDA(detail::ScanChunks<detail::RunningExtremum<double>>);
OF_INSTANTIATE_ON_CUDA(detail::ScanChunks<detail::RunningExtremum<int64_t>>);
OF_INSTANTIATE_ON_CUDA(detail::ScanChunks<detail::RunningLogSum<float>>);
OF_INSTANTIATE_ON_CUDA(detail::ScanChunks<detail::RunningLogSum<double>>);

}  // namespace oneflow::kernels
