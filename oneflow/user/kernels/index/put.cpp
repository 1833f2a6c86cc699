#include "absl/container/flat_hash_map.h"
#include "oneflow/core/common/config.h"
#include "oneflow/core/common/integer_math.h"
#include "oneflow/user/kernels/copy/copy.h"
#include "oneflow/user/kernels/index/groups.h"
#include "oneflow/user/kernels/iteration/broadcast.h"
#include "oneflow/user/kernels/iteration/positions.h"

namespace oneflow::kernels {
namespace {

using detail::Addressing;
using detail::IndexAt;
using detail::Total;

// A target of a narrow dtype accumulates in a 64-bit copy, unless it has this many times more
// elements than are added. Then it is cheaper to find the elements that are added to several times.
// All the ways give identical results.
constexpr int64_t kMaxWidenedShare = 8;
// How many accumulators of a slice a thread keeps at once.
constexpr int kGroupWidth = 128;
// Slices of at least this many elements are grouped by sorting, which costs the same for any slice.
constexpr int64_t kMinSortedSlice = 16;
constexpr int64_t kWritesBetweenInterrupts = 1 << 20;

// Calls `write(target, value)` in row-major order. If allowed, it runs in parallel over the
// outermost axis when different steps along that axis cannot write to the same element.
template <typename T, typename Value, typename Write>
Maybe<void> WriteInOrder(const Addressing& addressing, const Tensor& values, const Write& write,
                         bool allows_threads = true) {
  const Tensor& places = addressing.places;
  Axes<3> axes = RowMajorAxes<3>(places.shape(), {&places, &values, &addressing.index});
  const int64_t parts =
      allows_threads && axes.size() > 1 && axes.back().strides[0] != 0 ? axes.back().size : 1;
  const Axis<3> inner = axes[0];
  axes[0] = Pieces(inner, kWritesBetweenInterrupts);
  const int64_t runs_per_part = CountSteps(axes) / parts;
  const int64_t work_each = cpu::TotalWork(places.numel() / parts, 4 * sizeof(T));
  cpu::Interruption interruption;
  const auto write_parts = [&, inner, bounds = addressing.bounds](int64_t begin, int64_t end) {
    int64_t unchecked = 0;
    for (int64_t run = begin * runs_per_part; run < end * runs_per_part; ++run) {
      if (unchecked >= kWritesBetweenInterrupts && (unchecked = 0, interruption.ShouldStop()))
        return;
      const int64_t count =
          axes[0].size == 1 ? inner.size
                            : std::min(kWritesBetweenInterrupts,
                                       inner.size - run % axes[0].size * kWritesBetweenInterrupts);
      unchecked += count;
      const auto offsets = OffsetsAt(axes, run);
      std::byte* const to = places.data() + offsets[0];
      const std::byte* const from = values.data() + offsets[1];
      const std::byte* const at = addressing.index.data() + offsets[2];
      // The indices have been checked, but another thread may have changed them since.
      if (inner.strides == std::array<int64_t, 3>{sizeof(T), sizeof(Value), 0}) {
        const int64_t index = IndexAt(at);
        if (!bounds.Holds(index)) continue;
        T* const targets = reinterpret_cast<T*>(to + bounds.Offset(index));
        for (int64_t i = 0; i < count; ++i)
          write(targets[i], reinterpret_cast<const Value*>(from)[i]);
        continue;
      }
      for (int64_t i = 0; i < count; ++i) {
        const int64_t index = IndexAt(at + i * inner.strides[2]);
        if (!bounds.Holds(index)) continue;
        write(*reinterpret_cast<T*>(to + i * inner.strides[0] + bounds.Offset(index)),
              *reinterpret_cast<const Value*>(from + i * inner.strides[1]));
      }
    }
  };
  cpu::ParallelForRanges(parts, work_each, write_parts, &interruption);
  return std::move(interruption).Outcome();
}

template <typename T, typename Value>
OF_HOST_DEVICE void AddRounding(T& target, Value value) {
  target = ElementCast<T>(ops::Plus(ElementCast<Total<T>>(target), ElementCast<Total<T>>(value)));
}

template <typename T, typename Value>
Maybe<void> AddInOrder(const Addressing& addressing, const Tensor& values) {
  return WriteInOrder<T, Value>(addressing, values,
                                [](T& target, Value value) { AddRounding(target, value); });
}

// For few additions to a large target. An element that is added to once needs no wide total. A
// bitmap finds the others, and some more whose addresses share a bit with another.
template <typename T>
Maybe<void> AddSparsely(const Addressing& addressing, const Tensor& values) {
  const auto words = CeilPowerOfTwo(CeilDiv(addressing.places.numel(), 4));
  const Tensor bitmaps = JUST(Tensor::Empty({words, 2}, DType::kInt64, Device::Cpu()));
  auto* const seen = bitmaps.data<std::array<uint64_t, 2>>();  // At least {once, twice}.
  std::fill_n(seen, words, std::array<uint64_t, 2>{});
  const auto number_of = [](const T& target) {
    return reinterpret_cast<uintptr_t>(&target) / sizeof(T);
  };
  const auto word_of = [=](const T& target) -> auto& {
    return seen[number_of(target) / 64 & (words - 1)];
  };
  const auto bit_of = [=](const T& target) { return uint64_t{1} << number_of(target) % 64; };
  const auto mark = [=](T& target, T /*value*/) {
    auto& [once, twice] = word_of(target);
    twice |= once & bit_of(target);
    once |= bit_of(target);
  };
  JUST(WriteInOrder<T, T>(addressing, values, mark, /*allows_threads=*/false));

  // This pass may run out of memory, so it writes nothing yet.
  absl::flat_hash_map<T*, Total<T>> totals;
  const auto add_repeated = [=, &totals](T& target, T value) {
    if ((word_of(target)[1] & bit_of(target)) != 0)
      AddRounding(totals.try_emplace(&target, ElementCast<Total<T>>(target)).first->second, value);
  };
  JUST(WriteInOrder<T, T>(addressing, values, add_repeated, /*allows_threads=*/false));

  // The repeated elements are overwritten afterward, which is cheaper than telling them apart.
  JUST(AddInOrder<T, T>(addressing, values));
  for (const auto& [target, total] : totals) *target = ElementCast<T>(total);
  return Ok();
}

template <typename T>
Maybe<void> AddOnCpu(const Tensor& target, const Selection& selection, const Addressing& addressing,
                     const Tensor& values) {
  if constexpr (std::same_as<T, Total<T>> || std::same_as<Total<T>, int64_t>) {
    JUST(AddInOrder<T, T>(addressing, values));
  } else if (target.numel() / kMaxWidenedShare <= addressing.places.numel()) {
    const Tensor wide = JUST(Tensor::EmptyLike(target, kDTypeOf<Total<T>>, target.device()));
    JUST(Copy(target, wide));
    JUST(AddInOrder<Total<T>, T>(JUST(detail::Address(wide, selection, {})), values));
    JUST(Copy(wide, target));
  } else if (addressing.places.numel() / kMinSortedSlice < addressing.index.numel()) {
    JUST(AddSparsely<T>(addressing, values));
  } else {
    const detail::Groups groups = JUST(detail::Groups::Find(addressing, values));
    const detail::WriteGroup<T, PutMode::kAdd, kGroupWidth> body(groups, addressing.places, values);
    cpu::Interruption interruption;
    ForEachPositionOnCpu(body.count(), body, {},
                         kPositionWork + 16 * std::min<int64_t>(groups.slice[0].size, kGroupWidth),
                         &interruption);
    JUST(std::move(interruption).Outcome());
  }
  return Ok();
}

}  // namespace

Maybe<void> Put(const Tensor& target, const Selection& selection, const Tensor& values,
                PutMode mode) {
  return detail::RunFor(selection, target.device(), [&](FaultSink sink) -> Maybe<void> {
    const Addressing addressing = JUST(detail::Address(target, selection, sink));
    if (selection.lookups.size() == 1) JUST(detail::CheckIndices(addressing, sink));
    if (addressing.places.numel() == 0 || target.numel() == 0) return Ok();
    if constexpr (kWithCuda) {
      if (target.device().is_cuda()) return detail::PutOnCuda(addressing, values, mode, sink);
    }
    if (sink.failed()) return Ok();
    if (mode == PutMode::kAdd) {
      return VisitDType(target.dtype(), [&]<typename T>() {
        return AddOnCpu<T>(target, selection, addressing, values);
      });
    }
    return detail::VisitBySize(target.dtype(), [&]<typename T>() {
      return WriteInOrder<T, T>(addressing, values, [](T& element, T value) { element = value; });
    });
  });
}

}  // namespace oneflow::kernels
