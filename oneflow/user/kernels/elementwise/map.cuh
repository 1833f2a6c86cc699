// The CUDA engine of elementwise ops. Each thread handles a "quad" of four adjacent elements along
// the innermost axis. It computes their addresses once, and uses vector loads and stores for the
// operands that are contiguous and aligned.
#ifndef ONEFLOW_USER_KERNELS_ELEMENTWISE_MAP_CUH_
#define ONEFLOW_USER_KERNELS_ELEMENTWISE_MAP_CUH_

#include <algorithm>
#include <array>
#include <utility>

#include "oneflow/core/common/integer_math.h"
#include "oneflow/core/common/scalar.h"
#include "oneflow/core/device/cuda/kernel.cuh"
#include "oneflow/user/kernels/elementwise/map.h"
#include "oneflow/user/kernels/iteration/broadcast.h"
#include "oneflow/user/kernels/iteration/convert.cuh"

namespace oneflow::kernels {
namespace detail {

inline constexpr int kQuad = 4;

template <typename T>
struct Quad {
  T elements[kQuad];
};

// Where one operand's quad is in memory. `data` is null for a scalar passed as a kernel parameter.
struct QuadPlace {
  std::byte* data;
  DType dtype;
  int64_t stride;
  int count;
};

// Vector loads and stores of a full quad that is contiguous, aligned and stored as S. For any other
// quad, Load and Store do nothing and return false.
template <typename S>
struct Packed {
  static constexpr int kPerPack = std::min<int>(kQuad, 16 / sizeof(S));
  using Pack = cuda::Pack<S, kPerPack>;

  __device__ __forceinline__ static bool Suits(const QuadPlace& place) {
    return place.dtype == kDTypeOf<S> && place.count == kQuad && place.stride == sizeof(S) &&
           Pack::IsAligned(place.data);
  }

  template <typename T>
  __device__ __forceinline__ static bool Load(const QuadPlace& place, Quad<T>& quad) {
    if (!Suits(place)) return false;
    OF_UNROLL
    for (int first = 0; first < kQuad; first += kPerPack) {
      const Pack pack = Pack::LoadWritable(place.data + first * sizeof(S));
      OF_UNROLL
      for (int i = 0; i < kPerPack; ++i)
        quad.elements[first + i] = ElementCast<T>(pack.elements[i]);
    }
    return true;
  }

  template <typename T>
  __device__ __forceinline__ static bool Store(const QuadPlace& place, const Quad<T>& quad) {
    if (!Suits(place)) return false;
    OF_UNROLL
    for (int first = 0; first < kQuad; first += kPerPack) {
      Pack pack;
      OF_UNROLL
      for (int i = 0; i < kPerPack; ++i)
        pack.elements[i] = ElementCast<S>(quad.elements[first + i]);
      pack.Store(place.data + first * sizeof(S));
    }
    return true;
  }
};

template <typename T>
__device__ __forceinline__ Quad<T> LoadQuad(const QuadPlace& place, const Complex<double>& number) {
  Quad<T> quad = {};
  if (place.data == nullptr) {
    OF_UNROLL
    for (T& element : quad.elements) memcpy(&element, &number, sizeof(T));
    return quad;
  }
  if (Packed<T>::Load(place, quad)) return quad;
  if constexpr (std::same_as<T, float>) {
    if (Packed<Float16>::Load(place, quad) || Packed<BFloat16>::Load(place, quad)) return quad;
  }
  OF_UNROLL
  for (int i = 0; i < kQuad; ++i) {
    if (i < place.count) quad.elements[i] = LoadAs<T>(place.data + i * place.stride, place.dtype);
  }
  return quad;
}

template <typename T>
__device__ __forceinline__ void StoreQuad(const QuadPlace& place, const Quad<T>& quad) {
  if (Packed<T>::Store(place, quad)) return;
  if constexpr (std::same_as<T, float>) {
    if (Packed<Float16>::Store(place, quad) || Packed<BFloat16>::Store(place, quad)) return;
  }
  OF_UNROLL
  for (int i = 0; i < kQuad; ++i) {
    if (i < place.count) StoreAs(quad.elements[i], place.data + i * place.stride, place.dtype);
  }
}

template <typename Op, typename... Ts>
__device__ __forceinline__ auto ApplyToQuads(const Op& op, const Quad<Ts>&... inputs) {
  Quad<std::invoke_result_t<Op, Ts...>> results;
  OF_UNROLL
  for (int i = 0; i < kQuad; ++i) results.elements[i] = op(inputs.elements[i]...);
  return results;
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
  int64_t quads;
  int64_t quads_per_row;
  Axis<kOperands> inner;
  FixedAxes<kOperands> rows;
};

// Describes one input: operand number kIndex, read as T.
template <typename T, size_t kNumber>
struct MapInput {
  using Type = T;
  static constexpr size_t kIndex = kNumber;
};

template <typename Op, typename... Inputs>
__global__ void __launch_bounds__(cuda::kBlockSize, 1)
    MapKernel(Op op, const __grid_constant__ MapArguments<sizeof...(Inputs) + 1> arguments) {
  if (arguments.gate.failed()) return;
  for (int64_t quad = cuda::GridThreadIndex(); quad < arguments.quads;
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
              ApplyToQuads(op, LoadQuad<typename Inputs::Type>(
                                   place(Inputs::kIndex), arguments.numbers[Inputs::kIndex])...));
  }
}

template <typename Op, typename... Ts, size_t... kIndices>
auto MapKernelFor(std::index_sequence<kIndices...> /*indices*/) {
  return MapKernel<Op, MapInput<Ts, kIndices + 1>...>;
}

template <typename Op, typename T>
struct Applying {
  template <typename... Inputs>
  OF_HOST_DEVICE auto operator()(Inputs... inputs) const {
    return Op::template Apply<T>(inputs...);
  }
};

}  // namespace detail

// Applies `op` to the inputs, converted to Ts, and writes the output, which must not be empty.
template <typename... Ts, typename Op>
Maybe<void> MapOnCuda(const Op& op, MapOperands operands, FaultSink gate = {}) {
  const detail::MapArguments<sizeof...(Ts) + 1> arguments(operands, {kDTypeOf<Ts>...}, gate);
  return cuda::Launch(operands[0]->device().index(),
                      detail::MapKernelFor<Op, Ts...>(std::index_sequence_for<Ts...>()),
                      CeilDiv(arguments.quads, cuda::kBlockSize), op, arguments);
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
