// The leaf kernel for reductions by rows. Each row is first reduced to one vector of lanes. The
// lanes of a whole batch of rows are then merged pairwise, so that this step also uses full
// vectors.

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
  // Merging a row's lanes costs as much as transposing about this many elements.
  static constexpr int64_t kMaxShortLength =
      std::max<int64_t>(kLanes<typename R::Lane>, R::kCost == 1 ? 16 : 32);

  static void Run(const ReduceParameters& parameters, const Leaf& leaf, States states) {
    if constexpr (requires { R::ReduceRow(nullptr, 0); }) {
      if (leaf.columns >= R::kMinRowLength) return ReduceEachRow(leaf, states);
    }
    const RowReducer self(parameters, leaf, states);
    // Four rows are read at once, one from each quarter of the leaf.
    const int64_t quarter = leaf.rows / kStreams;
    self.ReduceRows<kStreams>(0, quarter);
    self.ReduceRows<1>(quarter * kStreams, leaf.rows % kStreams);
  }

 private:
  using Input = typename R::Input;
  using Lane = typename R::Lane;
  using Wide = typename R::Wide;
  using V = Vector<Lane>;
  using D = hn::ScalableTag<Lane>;

  static constexpr int64_t kN = kLanes<Lane>;
  // To limit rounding error (see kRounds), a chain covers eight vectors, and four chains make a
  // "span". In longer rows, each span is widened to a state before it is merged.
  static constexpr int64_t kChainLength = 8 * kN;
  static constexpr int64_t kSpanLength = 4 * kChainLength;
  // The size of a batch's lanes, small enough to stay in the L1 cache along with the input.
  static constexpr int64_t kBatchBytes = 2048;
  // The number of elements between tests of IsDecided, the reducer's early exit.
  static constexpr int64_t kEarlyExitInterval = 32 * kN;

  using Buffer = ChainBuffer<R::kParts, kBatchBytes>;

  // Points to the same column in kRows rows.
  template <int kRows>
  struct Cursor {
    HWY_INLINE const Input* operator[](int row) const {
      return reinterpret_cast<const Input*>(first + row * stride);
    }

    const std::byte* first;
    int64_t stride;
  };

  RowReducer(const ReduceParameters& parameters, const Leaf& leaf, States states)
      : reducer_(MakeReducer<R>(parameters)), leaf_(leaf), states_(states) {}

  static void ReduceEachRow(const Leaf& leaf, States states) {
    for (int64_t row = 0; row < leaf.rows; ++row) {
      const State<R> state = R::ReduceRow(
          reinterpret_cast<const Input*>(leaf.data + row * leaf.row_stride), leaf.columns);
      for (int k = 0; k < R::kParts; ++k) PartOf<Wide>(states, k)[row] = state[k];
    }
  }

  // Reduces kRows groups of `count` consecutive rows, starting at row `first`, one row of each
  // group at a time.
  template <int kRows>
  HWY_INLINE void ReduceRows(int64_t first, int64_t count) const {
    constexpr int64_t kBatch = kBatchBytes / sizeof(V) / kRows;
    const bool has_spans = R::kRounds && leaf_.columns > kSpanLength;
    Buffer buffer;
    for (int64_t begin = 0; begin < count; begin += kBatch) {
      const int64_t steps = std::min(kBatch, count - begin);
      for (int64_t step = 0; step < steps; ++step) {
        const Cursor<kRows> rows{leaf_.data + (first + begin + step) * leaf_.row_stride,
                                 count * leaf_.row_stride};
        FoldRows(rows, has_spans, buffer.states(), step * kRows);
      }
      if (has_spans) {
        Deliver<Wide, kRows>(buffer.states(), steps, first + begin, count);
      } else {
        Deliver<Lane, kRows>(buffer.states(), steps, first + begin, count);
      }
    }
  }

  // Writes one vector for each row to `buffer`: states if `has_spans`, and otherwise chains.
  template <int kRows>
  HWY_INLINE void FoldRows(Cursor<kRows> rows, bool has_spans, States buffer, int64_t slot) const {
    Chains<R> chains[kRows];
    if constexpr (!R::kRounds) {
      Fold(rows, 0, leaf_.columns, chains);
    } else {
      static_assert(!R::kPositional, "offsets would start again in each chain");
      // The first pass overwrites these, which GCC for Arm cannot see.
      OF_UNROLL
      for (int r = 0; r < kRows; ++r) chains[r] = Identities<R, Lane>();
      for (int64_t begin = 0; begin < leaf_.columns; begin += kChainLength) {
        const int64_t end = std::min(begin + kChainLength, leaf_.columns);
        Chains<R> next[kRows];
        if (end - begin == kChainLength) {
          Fold(rows, begin, std::integral_constant<int64_t, kChainLength>(), next);
        } else {
          Fold(rows, begin, end - begin, next);
        }
        OF_UNROLL
        for (int r = 0; r < kRows; ++r)
          chains[r] = begin % kSpanLength == 0 ? next[r] : reducer_.Merge(chains[r], next[r]);
        if (!has_spans || (end % kSpanLength != 0 && end != leaf_.columns)) continue;
        OF_UNROLL
        for (int r = 0; r < kRows; ++r)
          AddSpan(chains[r], begin < kSpanLength, buffer, (slot + r) * kLanes<Wide>);
      }
      if (has_spans) return;
    }
    OF_UNROLL
    for (int r = 0; r < kRows; ++r) StoreChains(chains[r], buffer, (slot + r) * kN);
  }

  HWY_INLINE void AddSpan(const Chains<R>& chains, bool is_first, States buffer,
                          int64_t index) const {
    Chains<R, Wide> states;
    if constexpr (std::same_as<Lane, Wide>) {
      states = chains;
    } else {
      states = reducer_.Merge(WidenHalf<R, false>(chains), WidenHalf<R, true>(chains));
    }
    StoreChains(is_first ? states : reducer_.Merge(LoadChains<R, Wide>(buffer, index), states),
                buffer, index);
  }

  // Lane j of each row's chain takes the elements begin + j, begin + j + kN, ...
  template <int kRows, typename Length>
  HWY_INLINE void Fold(Cursor<kRows> rows, int64_t begin, Length length,
                       Chains<R> (&chains)[kRows]) const {
    V offset = hn::Iota(D(), 0);
    if (R::kRounds && length < kN) {
      OF_UNROLL
      for (int r = 0; r < kRows; ++r) {
        const Chains<R> start =
            StartChain(reducer_, LoadBefore<R>(rows[r] + begin, leaf_.limit), offset);
        chains[r] = Choose(hn::FirstN(D(), length), start, Identities<R, Lane>());
      }
      return;
    }
    OF_UNROLL
    for (int r = 0; r < kRows; ++r)
      chains[r] = StartChain(reducer_, LoadInStream<R>(rows[r] + begin, leaf_), offset);
    int64_t i = kN;
    if constexpr (requires { R::LiftFourVectors(rows[0]); }) {
      for (; i + 4 * kN <= length; i += 4 * kN) {
        OF_UNROLL
        for (int r = 0; r < kRows; ++r)
          chains[r] = reducer_.Merge(chains[r], R::LiftFourVectors(rows[r] + begin + i));
      }
    }
    for (; i + kN <= length; i += kN) {
      if (i % kEarlyExitInterval == kN && AreDecided(chains)) return;
      offset = Add(offset, Splat<V>(kN));
      OF_UNROLL
      for (int r = 0; r < kRows; ++r)
        chains[r] =
            ExtendChain(reducer_, chains[r], LoadInStream<R>(rows[r] + begin + i, leaf_), offset);
    }
    if (i == length) return;
    // The last load ends at the end of the row, so the lanes that overlap the previous are masked.
    const auto taken = hn::FirstN(D(), i + kN - length);
    offset = Add(offset, Splat<V>(length - i));
    OF_UNROLL
    for (int r = 0; r < kRows; ++r) {
      chains[r] = Choose(
          taken, chains[r],
          ExtendChain(reducer_, chains[r], LoadLanes<Lane>(rows[r] + begin + length - kN), offset));
    }
  }

  template <int kRows>
  HWY_INLINE bool AreDecided(const Chains<R> (&chains)[kRows]) const {
    if constexpr (requires { reducer_.IsDecided(chains[0]); }) {
      bool all = true;
      OF_UNROLL
      for (int r = 0; r < kRows; ++r)
        all = all && !hn::AllFalse(D(), reducer_.IsDecided(chains[r]));
      return all;
    }
    return false;
  }

  // Reduces each vector of a batch to one state, and stores the state at its row's index.
  template <typename T, int kRows>
  HWY_INLINE void Deliver(States buffer, int64_t steps, int64_t first, int64_t count) const {
    MergeLanes<T>(reducer_, buffer, steps * kRows, kLanes<T>);
    for (int k = 0; k < R::kParts; ++k) {
      const T* const from = PartOf<T>(buffer, k);
      Wide* const to = PartOf<Wide>(states_, k) + first;
      for (int64_t step = 0; step < steps; ++step) {
        OF_UNROLL
        for (int r = 0; r < kRows; ++r) to[r * count + step] = from[step * kRows + r];
      }
    }
  }

  // Merges adjacent lanes pairwise, in place, until each row has one lane left.
  template <typename T>
  static HWY_NOINLINE void MergeLanes(const R reducer, States buffer, int64_t rows,
                                      int64_t lanes_per_row) {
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
        StoreChains(reducer.Merge(even, odd), buffer, i);
      }
    }
  }

  const R reducer_;
  const Leaf leaf_;
  const States states_;
};

}  // namespace oneflow::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // ONEFLOW_USER_KERNELS_REDUCE_CPU_ROWS_INL_H_
