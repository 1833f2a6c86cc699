// A parallel Put that gives the same result as a sequential one when indices repeat. An "entry" is
// one index together with its slice of values. A stable sort makes the entries with the same
// destination adjacent, forming a "group", and a single thread then writes each element.
#ifndef ONEFLOW_USER_KERNELS_INDEX_GROUPS_H_
#define ONEFLOW_USER_KERNELS_INDEX_GROUPS_H_

#include "oneflow/user/kernels/elementwise/numbers.h"
#include "oneflow/user/kernels/index/addressing.h"
#include "oneflow/user/kernels/simd/vectorized.h"

namespace oneflow::kernels::detail {

using ops::Total;

struct Groups {
  // Sorts the entries. Requires a non-empty selection. An out-of-range index is treated as 0.
  static Maybe<Groups> Find(const Addressing& addressing, const Tensor& values);

  Tensor keys;      // For each entry, the byte offset of its destination from `places`.
  Tensor order;     // The numbers of the entries, sorted by key.
  Axes<1> entries;  // Strides: {values}.
  Axes<2> slice;    // Strides: {places, values}.
};

struct FindKey {
  OF_HOST_DEVICE void operator()(int64_t entry, const KernelContext& /*context*/) const {
    const auto offsets = axes.At(entry);
    const int64_t value = IndexAt(index + offsets[1]);
    keys[entry] = offsets[0] + (bounds.Holds(value) ? bounds.Offset(value) : 0);
  }

  int64_t* keys;
  const std::byte* index;
  IndexBounds bounds;
  FixedAxes<2> axes;  // Strides: {places, index}.
};

// A kernel's view of the entries in sorted order.
class SortedEntries {
 public:
  SortedEntries(const Groups& groups, const Tensor& values)
      : values_(values.data()),
        keys_(groups.keys.data<int64_t>()),
        order_(groups.order.data<int64_t>()),
        count_(groups.order.numel()),
        axes_(groups.entries) {}

  OF_HOST_DEVICE int64_t count() const { return count_; }
  OF_HOST_DEVICE int64_t KeyAt(int64_t entry) const { return keys_[order_[entry]]; }
  OF_HOST_DEVICE const std::byte* SliceAt(int64_t entry) const {
    return values_ + axes_.At(order_[entry])[0];
  }

  // In EndsGroup and FirstOfGroup, `key` must be KeyAt(entry).
  OF_HOST_DEVICE bool EndsGroup(int64_t entry, int64_t key) const {
    return entry + 1 == count_ || KeyAt(entry + 1) != key;
  }
  // Uses a galloping search, so that a short group takes few steps.
  OF_HOST_DEVICE int64_t FirstOfGroup(int64_t entry, int64_t key) const {
    int64_t step = 1;
    for (; step <= entry && KeyAt(entry - step) == key; step *= 2) entry -= step;
    while ((step /= 2) > 0) {
      if (step <= entry && KeyAt(entry - step) == key) entry -= step;
    }
    return entry;
  }

 private:
  const std::byte* values_;
  const int64_t* keys_;
  const int64_t* order_;
  int64_t count_;
  FixedAxes<1> axes_;
};

// A body for ForEachPosition. Each position is one sorted entry and up to kWidth adjacent elements
// of its slice. Only the last entry of a group writes.
template <typename T, PutMode kMode, int kWidth>
class WriteGroup {
 public:
  WriteGroup(const Groups& groups, const Tensor& places, const Tensor& values)
      : places_(places.data()),
        inner_(groups.slice[0]),
        entries_(groups, values),
        pieces_(groups.slice) {
    pieces_.axes[0] = Pieces(inner_, kWidth);
    piece_count_ = CountSteps(groups.slice) / inner_.size * pieces_.axes[0].size;
  }

  int64_t count() const { return entries_.count() * piece_count_; }

  OF_HOST_DEVICE void operator()(int64_t position, const KernelContext& context) const {
    const int64_t last = position / piece_count_;
    const int64_t key = entries_.KeyAt(last);
    if (context.sink.failed() || !entries_.EndsGroup(last, key)) return;
    const int64_t piece = position - last * piece_count_;
    const auto offsets = pieces_.At(piece);
    const int64_t left = kWidth == 1 ? 1 : inner_.size - piece % pieces_.axes[0].size * kWidth;
    const int width = left < kWidth ? static_cast<int>(left) : kWidth;
    const Piece own{places_ + key + offsets[0], offsets[1], key, last, width};
#ifndef __CUDACC__
    if constexpr (std::same_as<T, float>) {
      constexpr int64_t kSize = sizeof(T);
      if (inner_.strides == std::array{kSize, kSize})
        return RunVectorized([&] { Write(own, kSize, kSize); });
    }
#endif
    Write(own, inner_.strides[0], inner_.strides[1]);
  }

 private:
  struct Piece {
    std::byte* targets;
    int64_t offset;  // Within a slice of values.
    int64_t key;
    int64_t last;
    int width;
  };

  OF_HOST_DEVICE void Write(Piece piece, int64_t target_stride, int64_t value_stride) const {
    const auto target = [&](int i) -> T& {
      return *reinterpret_cast<T*>(piece.targets + i * target_stride);
    };
    const auto value = [&](const std::byte* slice, int i) {
      return *reinterpret_cast<const T*>(slice + piece.offset + i * value_stride);
    };
    const int width = piece.width;
    if constexpr (kMode == PutMode::kAssign) {
      for (int i = 0; i < width; ++i) target(i) = value(entries_.SliceAt(piece.last), i);
    } else {
      Total<T> totals[kWidth];
      for (int i = 0; i < width; ++i) totals[i] = ElementCast<Total<T>>(target(i));
      for (int64_t entry = entries_.FirstOfGroup(piece.last, piece.key); entry <= piece.last;
           ++entry) {
        const std::byte* const slice = entries_.SliceAt(entry);
        for (int i = 0; i < width; ++i)
          totals[i] = ops::Plus(totals[i], ElementCast<Total<T>>(value(slice, i)));
      }
      for (int i = 0; i < width; ++i) target(i) = ElementCast<T>(totals[i]);
    }
  }

  std::byte* places_;
  int64_t piece_count_ = 0;
  Axis<2> inner_;
  SortedEntries entries_;
  FixedAxes<2> pieces_;
};

}  // namespace oneflow::kernels::detail

#endif  // ONEFLOW_USER_KERNELS_INDEX_GROUPS_H_
