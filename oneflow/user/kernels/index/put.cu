#include "oneflow/user/kernels/index/group_sums.cuh"
#include "oneflow/user/kernels/iteration/broadcast.h"
#include "oneflow/user/kernels/iteration/positions.cuh"

namespace oneflow::kernels {
namespace {

using detail::Addressing;

// Skips the sort where the order of the writes cannot affect the result: when adding int32 or
// int64, and when assigning a single value everywhere.
template <typename T, PutMode kMode>
struct WriteInAnyOrder {
  __device__ __forceinline__ void operator()(int64_t position, const KernelContext& context) const {
    const auto offsets = axes.At(position);
    const int64_t at = detail::IndexAt(index + offsets[2]);
    if (context.sink.failed() || !bounds.Holds(at)) return;
    T* const target = reinterpret_cast<T*>(places + offsets[0] + bounds.Offset(at));
    const T value = *reinterpret_cast<const T*>(values + offsets[1]);
    if constexpr (kMode == PutMode::kAdd) {
      atomicAdd(target, value);
    } else {
      *target = value;
    }
  }

  std::byte* places;
  const std::byte* values;
  const std::byte* index;
  detail::IndexBounds bounds;
  FixedAxes<3> axes;
};

template <typename T, PutMode kMode>
Maybe<void> PutInAnyOrder(const Addressing& addressing, const Tensor& values, FaultSink gate) {
  const Tensor& places = addressing.places;
  const WriteInAnyOrder<T, kMode> body{
      places.data(), values.data(), addressing.index.data(), addressing.bounds,
      FixedAxes(BroadcastAxes<3>({&places, &values, &addressing.index}))};
  return ForEachPositionOnCuda(places.device().index(), places.numel(), body, gate);
}

template <typename T, PutMode kMode>
Maybe<void> PutByGroups(const Addressing& addressing, const Tensor& values, FaultSink gate) {
  const detail::Groups groups = JUST(detail::Groups::Find(addressing, values));
  if constexpr (kMode == PutMode::kAdd) {
    return detail::GroupSums<T>::AddTo(addressing.places, groups, values, gate);
  } else {
    const detail::WriteGroup<T, kMode, 1> body(groups, addressing.places, values);
    return ForEachPositionOnCuda(values.device().index(), body.count(), body, gate);
  }
}

}  // namespace

OF_INSTANTIATE_ON_CUDA(detail::FindKey);

Maybe<void> detail::PutOnCuda(const Addressing& addressing, const Tensor& values, PutMode mode,
                              FaultSink gate) {
  if (mode == PutMode::kAssign) {
    return VisitBySize(values.dtype(), [&]<typename T>() {
      return (values.numel() == 1 ? PutInAnyOrder<T, PutMode::kAssign>
                                  : PutByGroups<T, PutMode::kAssign>)(addressing, values, gate);
    });
  }
  return VisitDType(values.dtype(), [&]<typename T>() {
    if constexpr (std::integral<T> && sizeof(T) >= 4) {
      using Bits = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;
      return PutInAnyOrder<Bits, PutMode::kAdd>(addressing, values, gate);
    } else {
      using Bits = std::conditional_t<std::same_as<T, uint16_t>, int16_t, T>;
      return PutByGroups<Bits, PutMode::kAdd>(addressing, values, gate);
    }
  });
}

}  // namespace oneflow::kernels
