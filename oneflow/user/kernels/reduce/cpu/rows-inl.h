// Reduces each row of a leaf. First every row becomes a few lanes, at most a vector. Then the lanes
// of a whole batch of rows are merged pairwise, so that short rows use full vectors too.

#if defined(ONEFLOW_USER_KERNELS_REDUCE_CPU_ROWS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEFLOW_USER_KERNELS_REDUCE_CPU_ROWS_INL_H_
#undef ONEFLOW_USER_KERNELS_REDUCE_CPU_ROWS_INL_H_
#else
#define ONEFLOW_USER_KERNELS_REDUCE_CPU_ROWS_INL_H_
#endif

#include <algorithm>

#include "oneflow/core/common/integer_math.h"
#include "oneflow/user/kernels/reduce/cpu/chains-inl.h"

HWY_BEFORE_NAMESPACE();
namespace oneflow::kernels::HWY_NAMESPACE {

template <typename R>
class RowReducer {
 public:
  static void Run(const ReduceParameters& parameters, const Leaf& leaf, States states) {
    const RowReducer self(parameters, leaf);
    const bool is_long = R::kRounds && leaf.columns > kSpanLength;
    const int64_t lanes_per_row =
        is_long ? kLanes<Wide> : std::min(CeilPowerOfTwo(leaf.columns), kN);
    const int64_t batch = kBatchBytes / (is_long ? sizeof(Wide) : sizeof(Lane)) / lanes_per_row;
    ChainBuffer<R::kParts, kBatchBytes> buffer;
    for (int64_t first = 0; first < leaf.rows; first += batch) {
      const int64_t rows = std::min(batch, leaf.rows - first);
      if constexpr (R::kRounds) {
        if (is_long) {
          self.FoldLongRows(first, rows, buffer.states());
          self.MergeLanes<Wide>(buffer.states(), rows, lanes_per_row);
          for (int64_t i = 0; i < rows; i += kLanes<Wide>) {
            StoreChains(LoadChains<R, Wide>(buffer.states(), i), states, first + i);
          }
          continue;
        }
      }
      if (leaf.columns > kN) {
        self.FoldRows(first, rows, buffer.states());
      } else {
        self.LiftShortRows(first, rows, lanes_per_row, buffer.states());
      }
      self.MergeLanes<Lane>(buffer.states(), rows, lanes_per_row);
      for (int64_t i = 0; i < rows; i += kN) {
        StoreWidened<R>(LoadChains<R, Lane>(buffer.states(), i), states, first + i);
      }
    }
  }

 private:
  using Input = typename R::Input;
  using Lane = typename R::Lane;
  using Wide = typename R::Wide;
  using V = Vector<Lane>;
  using D = hn::ScalableTag<Lane>;

  static constexpr int64_t kN = kLanes<Lane>;
  static constexpr int64_t kVectorBytes = kN * sizeof(Input);
  // Independent chains, to cover the latency of a fold.
  static constexpr int kWays = R::kParts <= 2 ? 4 : 2;
  // For a reducer that rounds: 8 elements in each of the chains.
  static constexpr int64_t kSpanLength = 8 * kWays * kN;
  // The lanes of a batch stay in the first-level cache, beside the input.
  static constexpr int64_t kBatchBytes = 2048;
  // Far enough to cover the latency of memory, and to cross into the next page early.
  static constexpr int64_t kPrefetchBytes = 4096;

  RowReducer(const ReduceParameters& parameters, const Leaf& leaf)
      : reducer_{{parameters}}, leaf_(leaf) {}

  HWY_INLINE const Input* Row(int64_t row) const {
    return reinterpret_cast<const Input*>(leaf_.data + row * leaf_.row_stride);
  }

  // Rows that fit in a vector are padded to `lanes_per_row`.
  HWY_INLINE void LiftShortRows(int64_t first, int64_t rows, int64_t lanes_per_row,
                                States to) const {
    if (leaf_.row_stride == lanes_per_row * static_cast<int64_t>(sizeof(Input)) &&
        leaf_.columns == lanes_per_row) {
      Lane offsets[kN];
      for (int64_t i = 0; i < kN; ++i) offsets[i] = static_cast<Lane>(i & (lanes_per_row - 1));
      const V offset = hn::LoadU(D(), offsets);
      const Input* const data = Row(first);
      for (int64_t i = 0; i < rows * lanes_per_row; i += kN) {
        Prefetch<kVectorBytes>(data + i, kPrefetchBytes);
        StoreChains(StartChain(reducer_, LoadBefore<R>(data + i, leaf_.limit), offset), to, i);
      }
      return;
    }
    const auto inside = hn::FirstN(D(), leaf_.columns);
    const V offset = hn::Iota(D(), 0);
    const Chains<R> padding = Identities<R, Lane>();
    for (int64_t row = 0; row < rows; ++row) {
      Prefetch<1>(Row(first + row), kPrefetchBytes);
      const Chains<R> chains =
          StartChain(reducer_, LoadBefore<R>(Row(first + row), leaf_.limit), offset);
      StoreChains(Choose(inside, chains, padding), to, row * lanes_per_row);
    }
  }

  HWY_INLINE void FoldRows(int64_t first, int64_t rows, States to) const {
    for (int64_t row = 0; row < rows; ++row)
      StoreChains(FoldSpan(Row(first + row), leaf_.columns), to, row * kN);
  }

  HWY_INLINE void FoldLongRows(int64_t first, int64_t rows, States to) const {
    static_assert(!R::kPositional, "offsets would start again in each span");
    for (int64_t row = 0; row < rows; ++row) {
      Chains<R, Wide> states = Identities<R, Wide>();
      for (int64_t i = 0; i < leaf_.columns; i += kSpanLength) {
        const Chains<R> chains =
            FoldSpan(Row(first + row) + i, std::min(kSpanLength, leaf_.columns - i));
        if constexpr (std::same_as<Lane, Wide>) {
          states = reducer_.Merge(states, chains);
        } else {
          states = reducer_.Merge(
              states, reducer_.Merge(WidenHalf<R, false>(chains), WidenHalf<R, true>(chains)));
        }
      }
      StoreChains(states, to, row * kLanes<Wide>);
    }
  }

  // Lane j takes the elements j, j + kN, ...
  HWY_INLINE Chains<R> FoldSpan(const Input* data, int64_t length) const {
    V offset = hn::Iota(D(), 0);
    const V step = Splat<V>(kN);
    Chains<R> chains;
    int64_t i = 0;
    if (length >= kWays * kN) {
      Chains<R> ways[kWays];
      Prefetch<kWays * kVectorBytes>(data, kPrefetchBytes);
      OF_UNROLL
      for (int w = 0; w < kWays; ++w, i += kN, offset = Add(offset, step)) {
        ways[w] = StartChain(reducer_, LoadLanes<Lane>(data + i), offset);
      }
      while (i + kWays * kN <= length) {
        Prefetch<kWays * kVectorBytes>(data + i, kPrefetchBytes);
        OF_UNROLL
        for (int w = 0; w < kWays; ++w) {
          ways[w] = ExtendChain(reducer_, ways[w], LoadLanes<Lane>(data + i + w * kN),
                                Add(offset, Splat<V>(w * kN)));
        }
        i += kWays * kN;
        offset = Add(offset, Splat<V>(kWays * kN));
      }
      chains = reducer_.Merge(ways[0], ways[1]);
      if constexpr (kWays == 4) chains = reducer_.Merge(chains, reducer_.Merge(ways[2], ways[3]));
    } else {
      Prefetch<1>(data, kPrefetchBytes);
      chains = StartChain(reducer_, LoadBefore<R>(data, leaf_.limit), offset);
      if (length < kN) return Choose(hn::FirstN(D(), length), chains, Identities<R, Lane>());
      i = kN;
      offset = Add(offset, step);
    }
    for (; i + kN <= length; i += kN, offset = Add(offset, step)) {
      Prefetch<1>(data + i, kPrefetchBytes);
      chains = ExtendChain(reducer_, chains, LoadLanes<Lane>(data + i), offset);
    }
    if (i == length) return chains;
    return Choose(hn::FirstN(D(), length - i),
                  ExtendChain(reducer_, chains, LoadBefore<R>(data + i, leaf_.limit), offset),
                  chains);
  }

  // Merges neighbouring lanes, in place, until each row has one.
  template <typename T>
  HWY_INLINE void MergeLanes(States buffer, int64_t rows, int64_t lanes_per_row) const {
    const hn::ScalableTag<T> d;
    for (int64_t lanes = lanes_per_row / 2; lanes > 0; lanes /= 2) {
      for (int64_t i = 0; i < rows * lanes; i += kLanes<T>) {
        const Chains<R, T> low = LoadChains<R, T>(buffer, 2 * i);
        const Chains<R, T> high = LoadChains<R, T>(buffer, 2 * i + kLanes<T>);
        Chains<R, T> even;
        Chains<R, T> odd;
        OF_UNROLL
        for (int k = 0; k < R::kParts; ++k) {
          even[k] = hn::ConcatEven(d, high[k], low[k]);
          odd[k] = hn::ConcatOdd(d, high[k], low[k]);
        }
        StoreChains(reducer_.Merge(even, odd), buffer, i);
      }
    }
  }

  const R reducer_;
  const Leaf leaf_;
};

}  // namespace oneflow::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // ONEFLOW_USER_KERNELS_REDUCE_CPU_ROWS_INL_H_
