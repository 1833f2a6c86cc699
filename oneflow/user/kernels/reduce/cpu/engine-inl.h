// Builds a reducer's LeafKernels for one SIMD target, and passes them to the driver.

#if defined(ONEFLOW_USER_KERNELS_REDUCE_CPU_ENGINE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEFLOW_USER_KERNELS_REDUCE_CPU_ENGINE_INL_H_
#undef ONEFLOW_USER_KERNELS_REDUCE_CPU_ENGINE_INL_H_
#else
#define ONEFLOW_USER_KERNELS_REDUCE_CPU_ENGINE_INL_H_
#endif

#include "oneflow/user/kernels/reduce/cpu/columns-inl.h"
#include "oneflow/user/kernels/reduce/cpu/retry-inl.h"
#include "oneflow/user/kernels/reduce/cpu/rows-inl.h"
#include "oneflow/user/kernels/reduce/families.h"

HWY_BEFORE_NAMESPACE();
namespace oneflow::kernels::HWY_NAMESPACE {

template <typename R>
constexpr LeafKernels::ReduceLeaf* RowKernel() {
  if constexpr (Retries<R>) return RetryingReducer<R>::ReduceRows;
  return RowReducer<R>::Run;
}

template <typename R>
constexpr LeafKernels::ReduceLeaf* ColumnKernel() {
  if constexpr (Retries<R>) return RetryingReducer<R>::ReduceColumns;
  return ColumnReducer<R>::Run;
}

template <typename R>
void ClearStates(States states, int64_t count) {
  using Wide = typename R::Wide;
  for (int64_t i = 0; i < count; i += kLanes<Wide>) StoreChains(Identities<R, Wide>(), states, i);
}

// Merges the first `count` states of `from` into `into`, and leaves the rest of `into` unchanged.
template <typename R>
void MergeStates(const ReduceParameters& parameters, States into, States from, int64_t count) {
  using Wide = typename R::Wide;
  const R reducer = MakeReducer<R>(parameters);
  for (int64_t i = 0; i < count; i += kLanes<Wide>) {
    const auto before = LoadChains<R, Wide>(into, i);
    auto merged = reducer.Merge(before, LoadChains<R, Wide>(from, i));
    if (count - i < kLanes<Wide>)
      merged = Choose(hn::FirstN(hn::ScalableTag<Wide>(), count - i), merged, before);
    StoreChains(merged, into, i);
  }
}

template <typename R>
void SettleStates(const ReduceParameters& parameters, States states, int64_t count) {
  if constexpr (Settles<R>) {
    using Wide = typename R::Wide;
    const R reducer = MakeReducer<R>(parameters);
    for (int64_t i = 0; i < count; i += kLanes<Wide>)
      StoreChains(reducer.Settle(LoadChains<R, Wide>(states, i)), states, i);
  }
}

template <typename Wide, int kPart>
void PlaceStates(States states, int64_t count, int64_t first, int64_t step) {
  Wide* const positions = PartOf<Wide>(states, kPart);
  for (int64_t i = 0; i < count; ++i)
    positions[i] = static_cast<Wide>(first) + positions[i] * static_cast<Wide>(step);
}

template <typename R, int kResult>
using ResultOf = decltype(Result<kResult>(std::declval<R>(), State<R>()));

template <typename R, int kResult>
void FinishStates(const ReduceParameters& parameters, States states, int64_t count,
                  void* HWY_RESTRICT results) {
  const R reducer = MakeReducer<R>(parameters);
  for (int64_t i = 0; i < count; ++i) {
    State<R> state;
    OF_UNROLL
    for (int k = 0; k < R::kParts; ++k) state[k] = PartOf<typename R::Wide>(states, k)[i];
    static_cast<ResultOf<R, kResult>*>(results)[i] = Result<kResult>(reducer, state);
  }
}

struct CpuEngine {
  template <typename R>
  static Maybe<void> Run(const ReduceCall& call) {
    constexpr int kLast = HasSecondResult<R> ? 1 : 0;
    static constexpr LeafKernels kKernels = {
        .parts = R::kParts,
        .part_size = sizeof(typename R::Wide),
        .lane_size = sizeof(typename R::Lane),
        .max_short_row = RowReducer<R>::kMaxShortLength,
        .max_column_length = ColumnReducer<R>::kMaxLength,
        .cost = R::kCost,
        .reduce_rows = RowKernel<R>(),
        .reduce_columns = ColumnKernel<R>(),
        .clear = ClearStates<R>,
        .merge = MergeStates<R>,
        .place = R::kPositional ? PlaceStates<typename R::Wide, R::kParts - 1> : nullptr,
        .settle = Settles<R> ? SettleStates<R> : nullptr,
        .finish = {FinishStates<R, 0>, FinishStates<R, kLast>},
        .result_dtypes = {kDTypeOf<ResultOf<R, 0>>, kDTypeOf<ResultOf<R, kLast>>},
    };
    return ReduceOnCpu(call, kKernels);
  }
};

template <typename Family>
Maybe<void> RunFamily(const ReduceCall& call) {
  return VisitFamily<Family, CpuEngine>(call);
}

}  // namespace oneflow::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // ONEFLOW_USER_KERNELS_REDUCE_CPU_ENGINE_INL_H_
