#include "oneflow/user/kernels/index/addressing.h"
#include "oneflow/user/kernels/iteration/broadcast.h"
#include "oneflow/user/kernels/iteration/positions.cuh"

namespace oneflow::kernels {
namespace {

// Positions follow the row-major order of the indices, so the first bad index is the one reported.
template <typename T>
struct TakeOne {
  __device__ __forceinline__ void operator()(int64_t position, const KernelContext& context) const {
    const auto offsets = axes.At(position);
    const int64_t value = detail::IndexAt(index + offsets[1]);
    output[position] = bounds.Check(value, context)
                           ? *reinterpret_cast<const T*>(places + offsets[0] + bounds.Offset(value))
                           : T{};
  }

  T* output;
  const std::byte* places;
  const std::byte* index;
  detail::IndexBounds bounds;
  FixedAxes<2> axes;
};

}  // namespace

OF_INSTANTIATE_ON_CUDA(detail::CheckLookup);

Maybe<void> detail::TakeOnCuda(const Addressing& addressing, const Tensor& output, FaultSink sink) {
  Axes<2> axes = RowMajorAxes<2>(output.shape(), {&addressing.places, &addressing.index});
  const auto launch = [&]<typename T>() {
    const TakeOne<T> body{reinterpret_cast<T*>(output.data()), addressing.places.data(),
                          addressing.index.data(), addressing.bounds, FixedAxes(axes)};
    return ForEachPositionOnCuda(output.device().index(), CountSteps(axes), body, sink);
  };
  // Contiguous slices move in the widest pieces that a thread can load.
  const int64_t size = SizeOf(output.dtype());
  int64_t address_bits = reinterpret_cast<int64_t>(addressing.places.data()) |
                         addressing.bounds.stride | (axes[0].size * size);
  for (size_t d = 1; d < axes.size(); ++d) address_bits |= axes[d].strides[0];
  constexpr int64_t kWidest = sizeof(uint4);
  if (axes[0].strides != std::array<int64_t, 2>{size, 0} || address_bits % kWidest != 0)
    return VisitBySize(output.dtype(), launch);
  axes[0] = {axes[0].size * size / kWidest, {kWidest, 0}};
  return launch.template operator()<uint4>();
}

}  // namespace oneflow::kernels
