#include "oneflow/user/kernels/iteration/positions.cuh"
#include "oneflow/user/kernels/windows/max_pool.h"
#include "oneflow/user/kernels/windows/patches.h"
#include "oneflow/user/kernels/windows/resample.h"

namespace oneflow::kernels {

OF_INSTANTIATE_ON_CUDA(detail::GatherPatchElement<float>);
OF_INSTANTIATE_ON_CUDA(detail::GatherPatchElement<double>);
OF_INSTANTIATE_ON_CUDA(detail::AddPatchElements<float>);
OF_INSTANTIATE_ON_CUDA(detail::AddPatchElements<double>);
OF_INSTANTIATE_ON_CUDA(detail::ResampleElement<float>);
OF_INSTANTIATE_ON_CUDA(detail::ResampleElement<double>);
OF_INSTANTIATE_ON_CUDA(detail::MaxPoolRun<float>);
OF_INSTANTIATE_ON_CUDA(detail::MaxPoolRun<double>);
OF_INSTANTIATE_ON_CUDA(detail::MaxPoolRun<int64_t>);

}  // namespace oneflow::kernels
