#include "oneflow/user/kernels/statistics/moving_rows.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "oneflow/user/kernels/statistics/moving_rows.cpp"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "oneflow/user/kernels/statistics/accumulators-inl.h"

HWY_BEFORE_NAMESPACE();
namespace oneflow::kernels::HWY_NAMESPACE {

template <typename T>
HWY_INLINE void StoreRounded(Vector<double> values, T* to) {
  const hn::Rebind<T, hn::ScalableTag<double>> d;
  if constexpr (std::same_as<T, float>) {
    hn::StoreU(hn::DemoteTo(d, values), d, to);
  } else {
    hn::StoreU(values, d, to);
  }
}

template <typename A, typename T>
void ReduceWindowRows(const Statistic& statistic, const detail::WindowRows& given) {
  using V = Vector<double>;
  constexpr int64_t kN = kLanes<double>;
  constexpr int kParts = A::kParts;
  static_assert(kParts <= detail::kMaxWindowParts && kN <= detail::kMaxWindowLanes);
  // These copies are known not to alias the stores.
  const A accumulator{{statistic}};
  const detail::WindowRows rows = given;
  for (int64_t top = 0; top == 0 || top < rows.result_rows; top += rows.block_rows) {
    const int64_t results = std::min(rows.block_rows, rows.result_rows - top);
    for (int64_t lane = 0; lane < rows.width; lane += kN) {
      const int64_t corner = top * rows.stride + lane;
      const T* const first = reinterpret_cast<const T*>(rows.first) + corner;
      const T* const next = reinterpret_cast<const T*>(rows.next) + corner;
      T* const to = reinterpret_cast<T*>(rows.results) + corner;

      auto suffix = rows.suffix != nullptr ? LoadState<V, kParts>(rows.suffix + lane, rows.width)
                                           : A::template Empty<V>();
      for (int64_t i = rows.block_rows - 1; i >= 0; --i) {
        suffix = accumulator.Fold(suffix, LoadLanes<double>(first + i * rows.stride));
        StoreState(suffix, rows.scratch + i * kParts * kN, kN);
      }
      if (rows.longer_suffix != nullptr) StoreState(suffix, rows.longer_suffix + lane, rows.width);

      auto prefix = rows.starts_block ? A::template Empty<V>()
                                      : LoadState<V, kParts>(rows.prefix + lane, rows.width);
      for (int64_t i = 0; i < results; ++i) {
        const auto window =
            A::Merge(LoadState<V, kParts>(rows.scratch + i * kParts * kN, kN), prefix);
        StoreRounded(Finish(accumulator, window), to + i * rows.stride);
        prefix = accumulator.Fold(prefix, LoadLanes<double>(next + i * rows.stride));
      }
      if (rows.prefix != nullptr) StoreState(prefix, rows.prefix + lane, rows.width);
    }
  }
}

detail::WindowRowsFunction WindowRowsFunctionFor(const Statistic& statistic, DType dtype) {
  return VisitMovingAccumulator(statistic, [&]<typename A>(const A&) {
    return dtype == DType::kFloat32 ? &ReduceWindowRows<A, float> : &ReduceWindowRows<A, double>;
  });
}

}  // namespace oneflow::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oneflow::kernels {

HWY_EXPORT(WindowRowsFunctionFor);

detail::WindowRowsFunction detail::FindWindowRowsFunction(const Statistic& statistic, DType dtype) {
  return HWY_DYNAMIC_DISPATCH(WindowRowsFunctionFor)(statistic, dtype);
}

}  // namespace oneflow::kernels
#endif
