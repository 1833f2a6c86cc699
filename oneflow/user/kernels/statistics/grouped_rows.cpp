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

HWY_INLINE uint64_t LabelAt(const GroupRows& rows, int64_t i) {
  return *reinterpret_cast<const uint64_t*>(rows.labels + i * rows.label_stride);
}

// The end of a run of equal labels costs a mispredicted branch, which only a long run repays.
inline bool StartsWithLongRuns(const GroupRows& rows) {
  constexpr int64_t kSampled = 128;
  constexpr int64_t kLongRun = 6;
  const int64_t count = std::min(rows.count, kSampled);
  int64_t runs = 1;
  for (int64_t i = 1; i < count; ++i) runs += LabelAt(rows, i) != LabelAt(rows, i - 1) ? 1 : 0;
  return runs * kLongRun <= count;
}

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
    const auto states_at = [&](int64_t i) HWY_ATTR {
      return reinterpret_cast<Lane*>(table.data) +
             std::min<uint64_t>(LabelAt(rows, i), table.groups) * A::kParts * width;
    };
    if constexpr (OneLane<V>) {
      // The state stays in registers during a run. The arithmetic is the same as below.
      if (StartsWithLongRuns(rows)) {
        for (int64_t i = 0; i < rows.count;) {
          const uint64_t label = LabelAt(rows, i);
          Lane* const states = states_at(i);
          auto state = LoadState<V, A::kParts>(states, 1);
          do {
            const V x = *reinterpret_cast<const T*>(rows.elements + i * rows.stride);
            state = accumulator.Fold(state, x);
          } while (++i < rows.count && LabelAt(rows, i) == label);
          StoreState(state, states, 1);
        }
        return;
      }
    }
    for (int64_t i = 0; i < rows.count; ++i) {
      Lane* const states = states_at(i);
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
