#include "oneflow/user/kernels/index/groups.h"

#include "oneflow/user/kernels/iteration/broadcast.h"
#include "oneflow/user/kernels/iteration/positions.h"
#include "oneflow/user/kernels/sort/sort.h"

namespace oneflow::kernels::detail {
namespace {

KeyRange RangeOfKeys(const Axes<2>& axes, const IndexBounds& bounds) {
  if (bounds.low == std::numeric_limits<int64_t>::min()) return {};  // The index holds offsets.
  KeyRange range{0, 0, 1};
  int64_t stride_bits = 0;
  const auto reach = [&](int64_t steps, int64_t stride) {
    (steps * stride < 0 ? range.least : range.most) += steps * stride;
    stride_bits |= stride;
  };
  for (const Axis<2>& axis : axes) reach(axis.size - 1, axis.strides[0]);
  reach(std::max<int64_t>(bounds.size - 1, 0), bounds.stride);
  range.step = std::max<int64_t>(stride_bits & -stride_bits, 1);
  return range;
}

}  // namespace

Maybe<Groups> Groups::Find(const Addressing& addressing, const Tensor& values) {
  const Tensor& places = addressing.places;
  Axes<2> key_axes;
  Axes<1> entries;
  Axes<2> slice;
  for (const Axis<3>& axis :
       RowMajorAxes<3>(places.shape(), {&places, &values, &addressing.index})) {
    const auto [of_places, of_values, of_index] = axis.strides;
    if (of_index == 0 && of_places != 0) {
      slice.push_back({axis.size, {of_places, of_values}});
    } else {
      key_axes.push_back({axis.size, {of_places, of_index}});
      entries.push_back({axis.size, {of_values}});
    }
  }
  Simplify(slice);
  if (entries.empty()) {
    key_axes.emplace_back();
    entries.emplace_back();
  }
  const Tensor keys = JUST(Tensor::Empty({CountSteps(entries)}, DType::kInt64, places.device()));
  const FindKey body{keys.data<int64_t>(), addressing.index.data(), addressing.bounds,
                     FixedAxes(key_axes)};
  JUST(ForEachPosition(keys.device(), keys.numel(), body));
  const Tensor order = JUST(ArgSortWithin(keys, RangeOfKeys(key_axes, addressing.bounds)));
  return Groups{keys, order, entries, slice};
}

}  // namespace oneflow::kernels::detail
