#include "oneflow/user/kernels/iteration/rows.cuh"
#include "oneflow/user/kernels/layers/channel_bodies.h"
#include "oneflow/user/kernels/layers/row_bodies.h"

namespace oneflow::kernels {

OF_INSTANTIATE_ROWS_ON_CUDA(detail::LayerNormRow<float>);
OF_INSTANTIATE_ROWS_ON_CUDA(detail::LayerNormRow<double>);
OF_INSTANTIATE_ROWS_ON_CUDA(detail::LayerNormBackwardRow<float>);
OF_INSTANTIATE_ROWS_ON_CUDA(detail::LayerNormBackwardRow<double>);
OF_INSTANTIATE_ROWS_ON_CUDA(detail::CenteredSumsRow<float>);
OF_INSTANTIATE_ROWS_ON_CUDA(detail::CenteredSumsRow<double>);
OF_INSTANTIATE_ROWS_ON_CUDA(detail::CenteredAffineRow<float>);
OF_INSTANTIATE_ROWS_ON_CUDA(detail::CenteredAffineRow<double>);
OF_INSTANTIATE_ROWS_ON_CUDA(detail::SoftmaxBackwardRow<float>);
OF_INSTANTIATE_ROWS_ON_CUDA(detail::SoftmaxBackwardRow<double>);
OF_INSTANTIATE_ROWS_ON_CUDA(detail::CrossEntropyRow<float>);
OF_INSTANTIATE_ROWS_ON_CUDA(detail::CrossEntropyRow<double>);
OF_INSTANTIATE_ROWS_ON_CUDA(detail::TargetBackwardRow<float>);

}  // namespace oneflow::kernels
