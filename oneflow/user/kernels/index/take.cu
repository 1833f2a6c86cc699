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
  const FixedAxes axes(RowMajorAxes<2>(output.shape(), {&addressing.places, &addressing.index}));
  return VisitBySize(output.dtype(), [&]<typename T>() {
    const TakeOne<T> body{output.data<T>(), addressing.places.data(), addressing.index.data(),
                          addressing.bounds, axes};
    return ForEachPositionOnCuda(output.device().index(), output.numel(), body, sink);
  });
}

}  // namespace oneflow::kernels
