// The leaf kernel for reductions by columns. Each SIMD lane accumulates one column, in passes over
// a few rows at a time. The rows of a pass are far apart, and the next pass takes the row after
// each, so memory is read as a few long sequential streams. If those streams would share a page, a
// pass takes adjacent rows instead.

#if defined(ONEFLOW_USER_KERNELS_REDUCE_CPU_COLUMNS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEFLOW_USER_KERNELS_REDUCE_CPU_COLUMNS_INL_H_
#undef ONEFLOW_USER_KERNELS_REDUCE_CPU_COLUMNS_INL_H_
#else
#define ONEFLOW_USER_KERNELS_REDUCE_CPU_COLUMNS_INL_H_
#endif

#include <algorithm>

#include "oneflow/core/common/integer_math.h"
#include "oneflow/user/kernels/reduce/cpu/chains-inl.h"

HWY_BEFORE_NAMESPACE();
namespace oneflow::kernels::HWY_NAMESPACE {

template <typename R>
class ColumnReducer {
 public:
  // More rows in a pass mean fewer loads and stores of chains, but more streams to prefetch.
  static constexpr int64_t kRowsPerPass = 8;
  static constexpr int64_t kMaxLength = kRowsPerPass * (R::kRounds ? 8 : 64);

  static void Run(const ReduceParameters& parameters, const Leaf& leaf, States states) {
    const ColumnReducer self(parameters, leaf, states);
    ChainBuffer<R::kParts, kTileBytes / R::kParts / sizeof(typename R::Wide) * sizeof(Lane)> buffer;
    for (int64_t pass = 0; pass < self.passes_; ++pass) {
      int64_t column = 0;
      for (; column + kWays * kN <= leaf.columns; column += kWays * kN)
        self.Pass<kWays>(pass, column, buffer.states());
      for (; column < leaf.columns; column += kN) self.Pass<1>(pass, column, buffer.states());
    }
  }

 private:
  using Input = typename R::Input;
  using Lane = typename R::Lane;
  using V = Vector<Lane>;

  static constexpr int64_t kN = kLanes<Lane>;
  // The hardware prefetcher follows one stream in each page.
  static constexpr int64_t kPageBytes = 4096;
  // The number of vectors processed together: as many as fit in registers.
  static constexpr int kWays = R::kParts <= 2 ? 4 : 2;

  ColumnReducer(const ReduceParameters& parameters, const Leaf& leaf, States states)
      : reducer_(MakeReducer<R>(parameters)),
        leaf_(leaf),
        states_(states),
        passes_(CeilDiv(leaf.rows, kRowsPerPass)),
        is_spread_(!leaf.is_staged && passes_ * std::abs(leaf.row_stride) >= kPageBytes) {}

  // Only the single-vector pass can reach past the end of a row, so only it checks the limit.
  template <int kVectors>
  HWY_INLINE auto Load(const std::byte* from, int vector) const {
    const Input* const elements = reinterpret_cast<const Input*>(from) + vector * kN;
    if constexpr (kVectors == 1) {
      return LoadBefore<R>(elements, leaf_.limit);
    } else {
      return LoadInStream<R>(elements, leaf_);
    }
  }

  template <int kVectors>
  HWY_INLINE void Pass(int64_t pass, int64_t column, States buffer) const {
    const int64_t first_row = is_spread_ ? pass : pass * kRowsPerPass;
    const int64_t step = is_spread_ ? passes_ : 1;
    const int64_t end_row = std::min(first_row + kRowsPerPass * step, leaf_.rows);
    const std::byte* from =
        leaf_.data + first_row * leaf_.row_stride + column * static_cast<int64_t>(sizeof(Input));
    V offset = Splat<V>(first_row);
    Chains<R> chains[kVectors];
    OF_UNROLL
    for (int v = 0; v < kVectors; ++v)
      chains[v] = StartChain(reducer_, Load<kVectors>(from, v), offset);
    for (int64_t row = first_row + step; row < end_row; row += step) {
      from += step * leaf_.row_stride;
      offset = Add(offset, Splat<V>(step));
      OF_UNROLL
      for (int v = 0; v < kVectors; ++v)
        chains[v] = ExtendChain(reducer_, chains[v], Load<kVectors>(from, v), offset);
    }
    OF_UNROLL
    for (int v = 0; v < kVectors; ++v) {
      const int64_t index = column + v * kN;
      if (pass > 0) chains[v] = reducer_.Merge(LoadChains<R, Lane>(buffer, index), chains[v]);
      if (pass + 1 < passes_) {
        StoreChains(chains[v], buffer, index);
      } else {
        StoreWidened<R>(chains[v], states_, index);
      }
    }
  }

  const R reducer_;
  const Leaf leaf_;
  const States states_;
  const int64_t passes_;
  const bool is_spread_;
};

}  // namespace oneflow::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // ONEFLOW_USER_KERNELS_REDUCE_CPU_COLUMNS_INL_H_
