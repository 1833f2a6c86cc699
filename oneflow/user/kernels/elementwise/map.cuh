// The CUDA engine of elementwise ops. The common layouts go to the kernel of packed_map.cuh. The
// one here takes any layout and dtype, and gives each thread one quad along the innermost axis.
#ifndef ONEFLOW_USER_KERNELS_ELEMENTWISE_MAP_CUH_
#define ONEFLOW_USER_KERNELS_ELEMENTWISE_MAP_CUH_

#include <algorithm>
#include <array>
#include <utility>

#include "oneflow/core/common/integer_math.h"
#include "oneflow/core/common/scalar.h"
#include "oneflow/core/device/cuda/kernel.cuh"
#include "oneflow/user/kernels/elementwise/map.h"
#include "oneflow/user/kernels/elementwise/packed_map.cuh"
#include "oneflow/user/kernels/iteration/broadcast.h"
#include "oneflow/user/kernels/iteration/quads.cuh"

namespace oneflow::kernels {
namespace detail {

// An operand without an address is a scalar that was passed as a kernel parameter.
template <typename T>
__device__ __forceinline__ Quad<T> LoadOperand(const QuadPlace& place,
                                               const Complex<double>& number) {
  if (place.data != nullptr) return LoadQuad<T>(place);
  Quad<T> quad;
  OF_UNROLL
  for (T& element : quad.elements) memcpy(&element, &number, sizeof(T));
  return quad;
}

template <int kOperands>
struct MapArguments {
  MapArguments(MapOperands operands, const std::array<DType, kOperands - 1>& read_as,
               FaultSink gate)
      : gate(gate), rows(Axes<kOperands>()) {
    std::array<const Tensor*, kOperands> tensors;
    for (int k = 0; k < kOperands; ++k) {
      const Tensor& operand = *(tensors[k] = operands[k]);
      dtypes[k] = operand.dtype();
      if (operand.device().is_cuda()) {
        data[k] = operand.data();
      } else {
        Scalar::Load(operand.data(), operand.dtype()).Store(&numbers[k], read_as[k - 1]);
      }
    }
    Axes<kOperands> axes = BroadcastAxes<kOperands>(tensors);
    inner = axes[0];
    axes.erase(axes.begin());
    rows = FixedAxes(axes);
    quads_per_row = CeilDiv(inner.size, kQuad);
    quads = quads_per_row * CountSteps(axes);
  }

  FaultSink gate;
  std::array<std::byte*, kOperands> data{};
  std::array<DType, kOperands> dtypes{};
  // The bytes of each scalar operand, already converted to the type that the op reads.
  std::array<Complex<double>, kOperands> numbers{};
  int64_t first_quad = 0;
  int64_t quads;
  int64_t quads_per_row;
  Axis<kOperands> inner;
  FixedAxes<kOperands> rows;
};

template <typename Op, typename... Inputs>
__global__ void __launch_bounds__(cuda::kBlockSize, 1)
    MapKernel(Op op, const __grid_constant__ MapArguments<sizeof...(Inputs) + 1> arguments) {
  if (arguments.gate.failed()) return;
  for (int64_t quad = arguments.first_quad + cuda::GridThreadIndex(); quad < arguments.quads;
       quad += cuda::GridThreadCount()) {
    std::array<int64_t, sizeof...(Inputs) + 1> offsets{};
    int64_t first = quad * kQuad;
    if (arguments.rows.count > 0) {
      const int64_t row = quad / arguments.quads_per_row;
      offsets = arguments.rows.At(row);
      first = (quad - row * arguments.quads_per_row) * kQuad;
    }
    const int64_t left = arguments.inner.size - first;
    const auto place = [&](size_t k) -> QuadPlace {
      const int64_t stride = arguments.inner.strides[k];
      return {arguments.data[k] + (offsets[k] + first * stride), arguments.dtypes[k], stride,
              left < kQuad ? static_cast<int>(left) : kQuad};
    };
    StoreQuad(place(0),
              ApplyToQuads(op, LoadOperand<typename Inputs::Type>(
                                   place(Inputs::kIndex), arguments.numbers[Inputs::kIndex])...));
  }
}

template <typename Op, typename... Ts, size_t... kIndices>
Maybe<void> LaunchMap(const Op& op, MapOperands operands, FaultSink gate,
                      std::index_sequence<kIndices...> /*indices*/) {
  using Result = std::invoke_result_t<Op, Ts...>;
  const int device = operands[0]->device().index();
  int64_t quads_done = 0;
  if constexpr (std::max({sizeof(Result), sizeof(Ts)...}) <= kMaxPackedSize) {
    if (const auto plan = PackedMapPlan::Of(operands, {kDTypeOf<Result>, kDTypeOf<Ts>...})) {
      JUST((LaunchPackedMap<Op, MapInput<Ts, kIndices + 1>...>(device, op, *plan, gate)));
      if (plan->quads * kQuad == operands[0]->numel()) return Ok();
      quads_done = plan->quads;
    }
  }
  MapArguments<sizeof...(Ts) + 1> arguments(operands, {kDTypeOf<Ts>...}, gate);
  arguments.first_quad = quads_done;
  return cuda::Launch(device, MapKernel<Op, MapInput<Ts, kIndices + 1>...>,
                      CeilDiv(arguments.quads - quads_done, cuda::kBlockSize), op, arguments);
}

template <typename Op, typename T>
struct Applying {
  // With a deduced result, the host would compile the op too, and nvcc mangles `return {x};` there.
  template <typename... Inputs>
  OF_HOST_DEVICE std::invoke_result_t<SignatureOf<Op, T>, Inputs...> operator()(
      Inputs... inputs) const {
    return Op::template Apply<T>(inputs...);
  }
};

}  // namespace detail

// Applies `op` to the inputs, converted to Ts, and writes the output, which must not be empty.
template <typename... Ts, typename Op>
Maybe<void> MapOnCuda(const Op& op, MapOperands operands, FaultSink gate = {}) {
  return detail::LaunchMap<Op, Ts...>(op, operands, gate, std::index_sequence_for<Ts...>());
}

namespace detail {

template <typename Op, typename T, typename Signature = SignatureOf<Op, T>>
struct LauncherFor;

template <typename Op, typename T, typename Result, typename... Inputs>
struct LauncherFor<Op, T, Result (*)(Inputs...)> {
  static Maybe<void> Launch(MapOperands operands, FaultSink gate) {
    return MapOnCuda<Inputs...>(Applying<Op, T>(), operands, gate);
  }
};

}  // namespace detail

template <typename Op>
Maybe<void> LaunchMapOp(DType compute, MapOperands operands, FaultSink gate) {
  return VisitDType(compute, [&]<typename T>() -> Maybe<void> {
    if constexpr (DefinedFor<Op, T>) {
      return detail::LauncherFor<Op, T>::Launch(operands, gate);
    } else {
      RETURN_ERROR() << "this op is not defined for " << compute;
    }
  });
}

}  // namespace oneflow::kernels

#endif  // ONEFLOW_USER_KERNELS_ELEMENTWISE_MAP_CUH_
