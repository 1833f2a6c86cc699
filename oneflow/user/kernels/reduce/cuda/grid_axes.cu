#include "oneflow/core/device/cuda/kernel.cuh"
#include "oneflow/user/kernels/reduce/cuda/grid_axes.h"

namespace oneflow::kernels::cuda_reduce {
namespace {

struct AxisTable {
  int count;
  GridAxis axes[kMaxDims];
};

// Uploads the axes as a kernel parameter. Unlike a copy from the host, this never synchronizes.
__global__ void StoreAxesKernel(const __grid_constant__ AxisTable table, GridAxis* target) {
  if (static_cast<int>(threadIdx.x) < table.count) target[threadIdx.x] = table.axes[threadIdx.x];
}

}  // namespace

Maybe<GridAxes> GridAxes::Of(const Axes<2>& axes, Device device, Buffer& table) {
  GridAxes nest{};
  nest.outer_strides[0] = axes.back().strides[0];
  nest.outer_strides[1] = axes.back().strides[1];
  nest.inner_count = static_cast<int>(axes.size()) - 1;
  const auto axis = [&](int d) -> GridAxis {
    return {Divisor::Of(axes[d].size), {axes[d].strides[0], axes[d].strides[1]}};
  };
  for (int d = 0; d < std::min(nest.inner_count, kNearAxes); ++d) nest.near[d] = axis(d);
  if (nest.inner_count <= kNearAxes) return nest;

  AxisTable far{};
  for (int d = kNearAxes; d < nest.inner_count; ++d) far.axes[far.count++] = axis(d);
  table = JUST(Buffer::Allocate(device, far.count * sizeof(GridAxis)));
  auto* const target = reinterpret_cast<GridAxis*>(table.data());
  JUST(cuda::Launch(device.index(), StoreAxesKernel, 1, far, target));
  nest.far = target;
  return nest;
}

}  // namespace oneflow::kernels::cuda_reduce
