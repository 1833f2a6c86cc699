#include "oneflow/user/kernels/iteration/positions.cuh"
#include "oneflow/user/kernels/sort/search.h"

namespace oneflow::kernels {

OF_INSTANTIATE_ON_CUDA(detail::SearchLines<float>);
OF_INSTANTIATE_ON_CUDA(detail::SearchLines<double>);
OF_INSTANTIATE_ON_CUDA(detail::SearchLines<int32_t>);
OF_INSTANTIATE_ON_CUDA(detail::SearchLines<int64_t>);
OF_INSTANTIATE_ON_CUDA(detail::SearchLines<uint64_t>);

}  // namespace oneflow::kernels
