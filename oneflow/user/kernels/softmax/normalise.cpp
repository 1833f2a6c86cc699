#include <algorithm>

#include "oneflow/user/kernels/elementwise/map.h"
#include "oneflow/user/kernels/softmax/softmax.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "oneflow/user/kernels/softmax/normalise.cpp"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "oneflow/user/kernels/softmax/share-inl.h"

HWY_BEFORE_NAMESPACE();
namespace oneflow::kernels::HWY_NAMESPACE {

// The last few elements go through a whole vector too, so that they are rounded alike.
template <typename T, bool kTakesLog>
void ShareLoop(const DenseOperands<4>& operands, int64_t count) {
  const hn::ScalableTag<T> d;
  constexpr int64_t kN = hn::MaxLanes(d);
  const auto [output, x, largest, total] = std::bit_cast<std::array<T*, 4>>(operands);
  int64_t i = 0;
  for (; i + kN <= count; i += kN) {
    hn::StoreU(
        Share<kTakesLog>(hn::LoadU(d, x + i), hn::LoadU(d, largest + i), hn::LoadU(d, total + i)),
        d, output + i);
  }
  if (i == count) return;
  T rest[4][kN] = {};
  for (int k = 1; k < 4; ++k)
    std::copy_n(static_cast<const T*>(operands[k]) + i, count - i, rest[k]);
  ShareLoop<T, kTakesLog>({rest[0], rest[1], rest[2], rest[3]}, kN);
  std::copy_n(rest[0], count - i, output + i);
}

void MapShares(const detail::NormaliseCall& call) {
  const DType dtype = call.total.dtype();
  const auto loop = dtype == DType::kFloat64
                        ? (call.takes_log ? ShareLoop<double, true> : ShareLoop<double, false>)
                        : (call.takes_log ? ShareLoop<float, true> : ShareLoop<float, false>);
  MapOnCpu<4>(loop, dtype, {&call.output, &call.input, &call.largest, &call.total});
}

}  // namespace oneflow::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oneflow::kernels {

HWY_EXPORT(MapShares);

void detail::NormaliseOnCpu(const NormaliseCall& call) { HWY_DYNAMIC_DISPATCH(MapShares)(call); }

}  // namespace oneflow::kernels
#endif
