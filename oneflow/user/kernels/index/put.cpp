#include "oneflow/core/common/config.h"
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
// elements than are added. Then sorting the entries is cheaper. Both give identical results.
constexpr int64_t kMaxWidenedShare = 8;
// How many accumulators of a slice a thread keeps at once.
constexpr int kGroupWidth = 128;

// Calls `write(target, value)` in row-major order. It runs in parallel over the outermost axis if
// different steps along that axis cannot write to the same element.
template <typename T, typename Value, typename Write>
void WriteInOrder(const Addressing& addressing, const Tensor& values, const Write& write) {
  const Tensor& places = addressing.places;
  Axes<3> axes = RowMajorAxes<3>(places.shape(), {&places, &values, &addressing.index});
  const int64_t parts = axes.size() > 1 && axes.back().strides[0] != 0 ? axes.back().size : 1;
  const Axis<3> inner = axes[0];
  axes[0] = {};
  const int64_t rows_per_part = CountSteps(axes) / parts;
  const int64_t work_each = cpu::TotalWork(places.numel() / parts, 4 * sizeof(T));
  cpu::ParallelForRanges(
      parts, work_each, [&, inner, bounds = addressing.bounds](int64_t begin, int64_t end) {
        for (int64_t row = begin * rows_per_part; row < end * rows_per_part; ++row) {
          const auto offsets = OffsetsAt(axes, row);
          std::byte* const to = places.data() + offsets[0];
          const std::byte* const from = values.data() + offsets[1];
          const std::byte* const at = addressing.index.data() + offsets[2];
          // The indices have been checked, but another thread may have changed them since.
          if (inner.strides == std::array<int64_t, 3>{sizeof(T), sizeof(Value), 0}) {
            const int64_t index = IndexAt(at);
            if (!bounds.Holds(index)) continue;
            T* const targets = reinterpret_cast<T*>(to + bounds.Offset(index));
            for (int64_t i = 0; i < inner.size; ++i)
              write(targets[i], reinterpret_cast<const Value*>(from)[i]);
            continue;
          }
          for (int64_t i = 0; i < inner.size; ++i) {
            const int64_t index = IndexAt(at + i * inner.strides[2]);
            if (!bounds.Holds(index)) continue;
            write(*reinterpret_cast<T*>(to + i * inner.strides[0] + bounds.Offset(index)),
                  *reinterpret_cast<const Value*>(from + i * inner.strides[1]));
          }
        }
      });
}

template <typename T, typename Value>
void AddInOrder(const Addressing& addressing, const Tensor& values) {
  WriteInOrder<T, Value>(addressing, values, [](T& target, Value value) {
    target = ElementCast<T>(ops::Plus(ElementCast<Total<T>>(target), ElementCast<Total<T>>(value)));
  });
}

template <typename T>
Maybe<void> AddOnCpu(const Tensor& target, const Selection& selection, const Addressing& addressing,
                     const Tensor& values) {
  if constexpr (std::same_as<T, Total<T>> || std::same_as<Total<T>, int64_t>) {
    AddInOrder<T, T>(addressing, values);
  } else if (target.numel() / kMaxWidenedShare <= addressing.places.numel()) {
    const Tensor wide = JUST(Tensor::EmptyLike(target, kDTypeOf<Total<T>>, target.device()));
    JUST(Copy(target, wide));
    AddInOrder<Total<T>, T>(JUST(detail::Address(wide, selection, {})), values);
    JUST(Copy(wide, target));
  } else {
    const detail::Groups groups = JUST(detail::Groups::Find(addressing, values));
    const detail::WriteGroup<T, PutMode::kAdd, kGroupWidth> body(groups, addressing.places, values);
    ForEachPositionOnCpu(body.count(), body, {},
                         kPositionWork + 16 * std::min<int64_t>(groups.slice[0].size, kGroupWidth));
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
    detail::VisitBySize(target.dtype(), [&]<typename T>() {
      WriteInOrder<T, T>(addressing, values, [](T& element, T value) { element = value; });
    });
    return Ok();
  });
}

}  // namespace oneflow::kernels
