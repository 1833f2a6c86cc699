// The CUDA engine of elementwise ops.

#ifndef ONEFLOW_USER_KERNELS_ELEMENTWISE_MAP_CUH_
#define ONEFLOW_USER_KERNELS_ELEMENTWISE_MAP_CUH_

#include <array>
#include <utility>

#include "oneflow/core/common/integer_math.h"
#include "oneflow/core/device/cuda/kernel.cuh"
#include "oneflow/user/kernels/copy/convert.cuh"
#include "oneflow/user/kernels/layout/broadcast.h"

namespace oneflow::kernels {
namespace detail {

// Enough independent loads in a thread to cover the memory's latency.
inline constexpr int kMapStepsPerThread = 4;

template <int kOperands>
struct MapArguments {
  std::array<std::byte*, kOperands> data;
  std::array<DType, kOperands> dtypes;
  int64_t count;
  FixedAxes<kOperands> axes;
};

template <typename T, typename Op, size_t... kInputs>
__global__ void __launch_bounds__(cuda::kBlockSize)
    MapKernel(Op op, const __grid_constant__ MapArguments<sizeof...(kInputs) + 1> arguments) {
  using Result = decltype(op((static_cast<void>(kInputs), T{})...));
  const int64_t stride = cuda::GridThreadCount();
  for (int64_t first = cuda::GridThreadIndex(); first < arguments.count;
       first += stride * kMapStepsPerThread) {
    Result results[kMapStepsPerThread] = {};
    int64_t targets[kMapStepsPerThread] = {};
    OF_UNROLL
    for (int i = 0; i < kMapStepsPerThread; ++i) {
      if (first + i * stride >= arguments.count) continue;
      const auto offsets = arguments.axes.At(first + i * stride);
      targets[i] = offsets[0];
      results[i] = op(LoadAs<T>(arguments.data[kInputs + 1] + offsets[kInputs + 1],
                                arguments.dtypes[kInputs + 1])...);
    }
    OF_UNROLL
    for (int i = 0; i < kMapStepsPerThread; ++i) {
      if (first + i * stride < arguments.count)
        *reinterpret_cast<Result*>(arguments.data[0] + targets[i]) = results[i];
    }
  }
}

template <typename T, typename Op, size_t... kInputs>
auto MapKernelFor(std::index_sequence<kInputs...> /*inputs*/) {
  return MapKernel<T, Op, kInputs...>;
}

}  // namespace detail

// Writes `op` of the other operands, broadcast and converted to T, to the first, which has the
// dtype that `op` returns and is not empty.
template <typename T, int kOperands, typename Op>
Maybe<void> MapOnCuda(const Op& op, const std::array<const Tensor*, kOperands>& operands) {
  const Tensor& output = *operands[0];
  detail::MapArguments<kOperands> arguments{
      {}, {}, output.numel(), FixedAxes(BroadcastAxes<kOperands>(operands))};
  for (int k = 0; k < kOperands; ++k) {
    arguments.data[k] = operands[k]->data();
    arguments.dtypes[k] = operands[k]->dtype();
  }
  return cuda::Launch(
      output.device().index(),
      detail::MapKernelFor<T, Op>(std::make_index_sequence<kOperands - 1>()),
      CeilDiv(output.numel(), int64_t{cuda::kBlockSize} * detail::kMapStepsPerThread), op,
      arguments);
}

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_ELEMENTWISE_MAP_CUH_
