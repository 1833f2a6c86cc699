#include "oneflow/user/kernels/index/addressing.h"

#include <atomic>
#include <limits>

#include "oneflow/core/device/kernel_checks.h"
#include "oneflow/user/kernels/iteration/broadcast.h"
#include "oneflow/user/kernels/iteration/positions.h"
#include "oneflow/user/kernels/simd/vectorized.h"

namespace oneflow::kernels::detail {
namespace {

IndexBounds BoundsOf(const Tensor& base, const Lookup& lookup, bool wraps) {
  const int64_t size = base.shape()[lookup.dim];
  const int64_t stride = base.numel() > 0 ? base.strides()[lookup.dim] * SizeOf(base.dtype()) : 0;
  return {wraps ? -size : 0, size, size, stride, lookup.label};
}

Maybe<Tensor> PlacesOf(const Tensor& base, const Selection& selection) {
  Strides strides(selection.shape.size(), 0);
  // Every index into an empty tensor is out of range, but the kernels still need a valid address.
  if (base.numel() == 0)
    return JUST(Tensor::Empty({}, base.dtype(), base.device())).View(selection.shape, strides);
  for (size_t d = 0; d < strides.size(); ++d) {
    if (selection.dims[d] != Selection::kNone) strides[d] = base.strides()[selection.dims[d]];
  }
  return base.View(selection.shape, std::move(strides));
}

}  // namespace

Maybe<Addressing> Address(const Tensor& base, const Selection& selection, FaultSink sink) {
  const Tensor places = JUST(PlacesOf(base, selection));
  const std::vector<Lookup>& lookups = selection.lookups;
  if (lookups.size() == 1)
    return Addressing{places, lookups[0].index, BoundsOf(base, lookups[0], selection.wraps)};

  Shape shape;
  for (const Lookup& lookup : lookups) shape = JUST(BroadcastShapes(shape, lookup.index.shape()));
  const Tensor offsets = JUST(Tensor::Empty(shape, DType::kInt64, base.device()));
  const auto count = static_cast<int>(lookups.size());
  for (int k = 0; k < count && offsets.numel() > 0; ++k) {
    const Tensor& index = lookups[k].index;
    const CheckLookup body{index.data(),
                           BoundsOf(base, lookups[k], selection.wraps),
                           k,
                           count,
                           offsets.data<int64_t>(),
                           FixedAxes(RowMajorAxes<1>(shape, {&index}))};
    JUST(ForEachPosition(base.device(), offsets.numel(), body, sink));
  }
  using Limits = std::numeric_limits<int64_t>;
  return Addressing{
      places,
      offsets,
      {.low = Limits::min(), .size = Limits::max(), .wrap_by = 0, .stride = 1, .label = 0}};
}

bool AllHold(IndexBounds bounds, const Tensor& index) {
  std::atomic<bool> all = true;
  cpu::ParallelForRanges(index.numel(), sizeof(int64_t), [&, bounds](int64_t begin, int64_t end) {
    RunVectorized([&all, data = index.data<int64_t>(), bounds, begin, end] {
      int64_t misses = 0;
      for (int64_t i = begin; i < end; ++i) misses += bounds.Holds(data[i]) ? 0 : 1;
      if (misses > 0) all = false;
    });
  });
  return all;
}

Maybe<void> CheckIndices(const Addressing& addressing, FaultSink sink) {
  const Tensor& index = addressing.index;
  if (index.numel() == 0 || sink.record == nullptr) return Ok();
  if (index.device().is_cpu() && index.is_contiguous() && AllHold(addressing.bounds, index))
    return Ok();
  const CheckLookup body{index.data(),
                         addressing.bounds,
                         0,
                         1,
                         nullptr,
                         FixedAxes(RowMajorAxes<1>(index.shape(), {&index}))};
  return ForEachPosition(index.device(), index.numel(), body, sink);
}

Maybe<void> RunFor(const Selection& selection, Device device,
                   absl::FunctionRef<Maybe<void>(FaultSink)> launch) {
  return selection.is_trusted ? launch({}) : RunChecked(device, launch);
}

}  // namespace oneflow::kernels::detail
