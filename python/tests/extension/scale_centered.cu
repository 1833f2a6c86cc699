#include "oneflow/user/kernels/iteration/rows.cuh"
#include "scale_centered.h"

namespace oneflow::kernels {

OF_INSTANTIATE_ROWS_ON_CUDA(ScaleCenteredRow);
OF_INSTANTIATE_ROWS_ON_CUDA(ScaleCenteredBackwardRow);

}  // namespace oneflow::kernels
