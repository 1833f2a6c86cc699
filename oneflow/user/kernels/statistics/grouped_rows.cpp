#include "oneflow/user/kernels/statistics/grouped_rows.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "oneflow/user/kernels/statistics/grouped_rows.cpp"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "oneflow/user/kernels/statistics/accumulators-inl.h"

HWY_BEFORE_NAMESPACE();
namespace oneflow::kernels::HWY_NAMESPACE {

using detail::GroupRows;
using detail::GroupTable;

// V is a vector of the accumulator's lanes, or one lane.
template <typename A, typename V>
class GroupLoops {
 public:
  static void Clear(const Statistic& statistic, GroupTable table) {
    const A accumulator = Of(statistic);
    ForEachState(table, table.groups + 1, [&](Lane* state) HWY_ATTR {
      StoreState(accumulator.template Empty<V>(), state, table.width);
    });
  }

  template <typename T>
  static void Fold(const Statistic& statistic, GroupTable table, GroupRows rows) {
    const A accumulator = Of(statistic);
    const int64_t width = OneLane<V> ? 1 : table.width;
    for (int64_t i = 0; i < rows.count; ++i) {
      const auto label = *reinterpret_cast<const uint64_t*>(rows.labels + i * rows.label_stride);
      Lane* const states = reinterpret_cast<Lane*>(table.data) +
                           std::min<uint64_t>(label, table.groups) * A::kParts * width;
      const auto* const row = reinterpret_cast<const T*>(rows.elements + i * rows.stride);
      for (int64_t j = 0; j < width; j += kN) {
        V x;
        if constexpr (OneLane<V>) {
          x = row[j];
        } else {
          // The next row may be too far away for the processor's own prefetching.
          Prefetch<2>(row + j, 2 * rows.stride);
          x = LoadLanes<Lane>(row + j);
        }
        StoreState(accumulator.Fold(LoadState<V, A::kParts>(states + j, width), x), states + j,
                   width);
      }
    }
  }

  static void FinishAll(const Statistic& statistic, GroupTable table) {
    const A accumulator = Of(statistic);
    ForEachState(table, table.groups, [&](Lane* state) HWY_ATTR {
      const V result = Finish(accumulator, LoadState<V, A::kParts>(state, table.width));
      StoreState(Parts<V, 1>{{result}}, state, 0);
    });
  }

  static void Merge(const Statistic& statistic, PieceStates states, int64_t begin, int64_t end) {
    const A accumulator = Of(statistic);
    for (int64_t result = begin; result < end; ++result) MergePiecesOf(accumulator, states, result);
  }

 private:
  using Lane = typename A::Lane;
  static constexpr int64_t kN = OneLane<V> ? 1 : kLanes<Lane>;
  static_assert(kN <= detail::kMaxGroupLanes);

  static HWY_INLINE A Of(const Statistic& statistic) {
    A accumulator;
    static_cast<Statistic&>(accumulator) = statistic;
    return accumulator;
  }

  template <typename Visit>
  static HWY_INLINE void ForEachState(GroupTable table, int64_t groups, const Visit& visit) {
    for (int64_t group = 0; group < groups; ++group) {
      for (int64_t j = 0; j < table.width; j += kN)
        visit(reinterpret_cast<Lane*>(table.data) + group * A::kParts * table.width + j);
    }
  }
};

template <typename A, typename V>
detail::GroupFunctions GroupFunctionsOf(DType dtype) {
  using Loops = GroupLoops<A, V>;
  detail::GroupFunctions functions{A::kParts, Loops::Clear, Loops::template Fold<typename A::Lane>,
                                   Loops::FinishAll, GroupLoops<A, typename A::Lane>::Merge};
  if constexpr (std::floating_point<typename A::Lane>) {
    if (dtype == DType::kFloat32) functions.fold = Loops::template Fold<float>;
  }
  return functions;
}

detail::GroupFunctions GroupFunctionsFor(const Statistic& statistic, DType dtype,
                                         bool is_one_line) {
  return VisitAccumulator(statistic, dtype, [&]<typename A>(const A&) {
    return is_one_line ? GroupFunctionsOf<A, typename A::Lane>(dtype)
                       : GroupFunctionsOf<A, Vector<typename A::Lane>>(dtype);
  });
}

}  // namespace oneflow::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oneflow::kernels {

HWY_EXPORT(GroupFunctionsFor);

detail::GroupFunctions detail::FindGroupFunctions(const Statistic& statistic, DType dtype,
                                                  bool is_one_line) {
  return HWY_DYNAMIC_DISPATCH(GroupFunctionsFor)(statistic, dtype, is_one_line);
}

}  // namespace oneflow::kernels
#endif
