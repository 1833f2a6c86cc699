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

// One input of a map: operand number kIndex, read as T.
template <typename T, size_t kIndex>
struct MapInput {
  template <int kOperands>
  __device__ __forceinline__ static T Load(const MapArguments<kOperands>& arguments,
                                           const std::array<int64_t, kOperands>& offsets) {
    return LoadAs<T>(arguments.data[kIndex] + offsets[kIndex], arguments.dtypes[kIndex]);
  }
};

template <typename Result, typename Op, typename... Inputs>
__global__ void __launch_bounds__(cuda::kBlockSize, 2)
    MapKernel(Op op, const __grid_constant__ MapArguments<sizeof...(Inputs) + 1> arguments) {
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
      results[i] = op(Inputs::template Load<sizeof...(Inputs) + 1>(arguments, offsets)...);
    }
    OF_UNROLL
    for (int i = 0; i < kMapStepsPerThread; ++i) {
      if (first + i * stride < arguments.count)
        *reinterpret_cast<Result*>(arguments.data[0] + targets[i]) = results[i];
    }
  }
}

template <typename Op, typename... Ts, size_t... kIndices>
auto MapKernelFor(std::index_sequence<kIndices...> /*indices*/) {
  return MapKernel<std::invoke_result_t<Op, Ts...>, Op, MapInput<Ts, kIndices + 1>...>;
}

}  // namespace detail

// Writes `op` of the other operands, broadcast and converted to Ts, to the first, which has the
// dtype that `op` returns and is not empty.
template <typename... Ts, typename Op>
Maybe<void> MapOnCuda(const Op& op, const std::array<const Tensor*, sizeof...(Ts) + 1>& operands) {
  constexpr int kOperands = sizeof...(Ts) + 1;
  const Tensor& output = *operands[0];
  detail::MapArguments<kOperands> arguments{
      {}, {}, output.numel(), FixedAxes(BroadcastAxes<kOperands>(operands))};
  for (int k = 0; k < kOperands; ++k) {
    arguments.data[k] = operands[k]->data();
    arguments.dtypes[k] = operands[k]->dtype();
  }
  return cuda::Launch(
      output.device().index(), detail::MapKernelFor<Op, Ts...>(std::index_sequence_for<Ts...>()),
      CeilDiv(output.numel(), int64_t{cuda::kBlockSize} * detail::kMapStepsPerThread), op,
      arguments);
}

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_ELEMENTWISE_MAP_CUH_
