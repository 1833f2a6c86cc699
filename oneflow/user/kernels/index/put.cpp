#include <atomic>
#include <cfenv>

#include "oneflow/core/common/catch_exceptions.h"
#include "oneflow/core/common/config.h"
#include "oneflow/core/common/integer_math.h"
#include "oneflow/core/device/blocking_region.h"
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
// elements than are added, or is large and gets long slices. Then it is cheaper to sort the
// additions. All the ways give identical results.
constexpr int64_t kMaxWidenedShare = 8;
// How many accumulators of a slice a thread keeps at once.
constexpr int kGroupWidth = 128;
// Slices of at least this many elements are grouped by sorting, which costs the same for any slice.
constexpr int64_t kMinSortedSlice = 16;
constexpr int64_t kWidenedBlock = 1 << 15;
// The totals of a region stay in the cache.
constexpr int64_t kRegionSize = 1 << 15;
constexpr int64_t kWritesBetweenInterrupts = 1 << 20;

void Run(absl::FunctionRef<void()> task) { task(); }

// Calls `write(target, value)` in row-major order. If allowed, it runs in parallel over the
// outermost axis when different steps along that axis cannot write to the same element. Each
// thread passes its tasks to `run_task`.
template <typename T, typename Value, typename Write>
Maybe<void> WriteInOrder(const Addressing& addressing, const Tensor& values, const Write& write,
                         bool allows_threads = true,
                         absl::FunctionRef<void(absl::FunctionRef<void()>)> run_task = Run) {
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
      if (inner.strides == std::array<int64_t, 3>{0, sizeof(Value), sizeof(int64_t)} &&
          bounds.low == 0 && bounds.stride == sizeof(T)) {
        const auto size = static_cast<uint64_t>(bounds.size);
        for (int64_t i = 0; i < count; ++i) {
          const uint64_t index = reinterpret_cast<const uint64_t*>(at)[i];
          if (index < size)
            write(reinterpret_cast<T*>(to)[index], reinterpret_cast<const Value*>(from)[i]);
        }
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
  cpu::ParallelForRanges(
      parts, work_each,
      [&](int64_t begin, int64_t end) { run_task([&] { write_parts(begin, end); }); },
      &interruption);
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

// For few additions to a large target. A counting sort groups them by the region of memory that
// they go to, so that the wide totals of one region at a time are enough.
template <typename T>
Maybe<void> AddSparsely(const Tensor& target, const Addressing& addressing, const Tensor& values) {
  T* lowest = target.data<T>();
  int64_t extent = 1;
  for (int d = 0; d < target.ndim(); ++d) {
    const int64_t reach = (target.shape()[d] - 1) * target.strides()[d];
    lowest += std::min<int64_t>(reach, 0);
    extent += std::abs(reach);
  }
  struct Addition {
    uint16_t offset;
    T value;
  };
  struct Region {
    int64_t next = 0;
    int64_t end = 0;
  };
  std::vector<Region> regions(CeilDiv(extent, kRegionSize));
  const auto region_of = [lowest, all = regions.data()](const T& element) -> Region& {
    return all[static_cast<uint64_t>(&element - lowest) / kRegionSize];
  };
  const auto count = [=](T& element, T /*value*/) { ++region_of(element).end; };
  JUST(WriteInOrder<T, T>(addressing, values, count, /*allows_threads=*/false));
  int64_t total = 0;
  for (Region& region : regions) {
    region.next = total;
    total += region.end;
    region.end = total;
  }

  const Tensor sorted =
      JUST(Tensor::Empty({total, int64_t{sizeof(Addition)}}, DType::kUInt8, Device::Cpu()));
  auto* const additions = reinterpret_cast<Addition*>(sorted.data());
  const auto place = [=](T& element, T value) {
    // A region is full too early only if another thread has changed the indices.
    if (Region& region = region_of(element); region.next < region.end)
      additions[region.next++] = {static_cast<uint16_t>((&element - lowest) % kRegionSize), value};
  };
  JUST(WriteInOrder<T, T>(addressing, values, place, /*allows_threads=*/false));

  const Tensor wide = JUST(Tensor::Empty({kRegionSize}, kDTypeOf<Total<T>>, Device::Cpu()));
  Total<T>* const totals = wide.data<Total<T>>();
  int64_t begin = 0;
  for (size_t i = 0; i < regions.size(); begin = regions[i++].end) {
    T* const elements = lowest + i * kRegionSize;
    const absl::Span<const Addition> own(additions + begin, regions[i].next - begin);
    for (const auto& [at, value] : own) totals[at] = ElementCast<Total<T>>(elements[at]);
    for (const auto& [at, value] : own) AddRounding(totals[at], value);
    for (const auto& [at, value] : own) elements[at] = ElementCast<T>(totals[at]);
  }
  return Ok();
}

// Accumulates in a 64-bit copy of the target. If each row of the selection stays in its own row of
// the target, the copy holds only a few rows at a time.
Maybe<void> AccumulateWidened(
    const Tensor& target, const Selection& selection, const Tensor& values, DType wide_dtype,
    absl::FunctionRef<Maybe<void>(const Addressing&, const Tensor& values)> accumulate) {
  const auto add = [=](const Tensor& part, const Tensor& wide, const Selection& selected,
                       const Tensor& terms) -> Maybe<void> {
    JUST(Copy(part, wide));
    JUST(accumulate(JUST(detail::Address(wide, selected, {})), terms));
    return Copy(wide, part);
  };
  const auto widened = [=](const Tensor& part) {
    return Tensor::EmptyLike(part, wide_dtype, part.device());
  };
  const Tensor& index = selection.lookups[0].index;
  if (target.numel() <= kWidenedBlock || selection.lookups.size() > 1 || selection.shape.empty() ||
      selection.dims[0] != 0 || index.shape() != selection.shape ||
      values.shape() != selection.shape)
    return add(target, JUST(widened(target)), selection, values);

  const int64_t rows = selection.shape[0];
  const int64_t block = std::min(rows, CeilDiv(kWidenedBlock, target.numel() / target.shape()[0]));
  const int64_t blocks = CeilDiv(rows, block);
  const int64_t work = cpu::TotalWork(target.numel() + index.numel(), 4 * SizeOf(target.dtype()));
  const int threads = static_cast<int>(std::min<int64_t>(cpu::ThreadsFor(work), blocks));
  std::vector<Tensor> copies;
  for (int i = 0; i < threads; ++i) copies.push_back(JUST(widened(JUST(RowsOf(target, 0, block)))));
  const auto add_blocks = [&](int64_t begin, int64_t end, const Tensor& wide) -> Maybe<void> {
    const cpu::Uninterruptible in_the_pool(true);
    Selection part = selection;
    for (int64_t start = begin * block; start < std::min(end * block, rows); start += block) {
      const int64_t count = part.shape[0] = std::min(block, rows - start);
      part.lookups[0].index = JUST(RowsOf(index, start, count));
      JUST(add(JUST(RowsOf(target, start, count)), JUST(RowsOf(wide, 0, count)), part,
               JUST(RowsOf(values, start, count))));
    }
    return Ok();
  };
  std::vector<Maybe<void>> outcomes(threads, Ok());
  const BlockingRegion region(work >= cpu::kBlockingWork);
  cpu::Interruption interruption;
  cpu::ParallelForParts(
      blocks, cpu::TasksFor(work, threads), threads,
      [&](int64_t begin, int64_t end, int thread) {
        if (outcomes[thread].IsOk())
          outcomes[thread] =
              CatchExceptions([&] { return add_blocks(begin, end, copies[thread]); });
      },
      &interruption);
  for (Maybe<void>& outcome : outcomes) JUST(std::move(outcome));
  return std::move(interruption).Outcome();
}

bool IsWorthWidening(const Tensor& target, const Addressing& addressing) {
  return target.numel() / kMaxWidenedShare <= addressing.places.numel() &&
         (target.numel() <= kWidenedBlock ||
          addressing.places.numel() / kGroupWidth < addressing.index.numel());
}

// For float32. Each block of indices is checked just before its use, so it leaves memory only once.
Maybe<void> AddCheckingEachBlock(const Tensor& target, const Selection& selection,
                                 const Addressing& addressing, const Tensor& values,
                                 FaultSink sink) {
  std::atomic<bool> all_hold = true;
  const auto add = [&](const Addressing& block, const Tensor& terms) -> Maybe<void> {
    if (detail::AllHold(block.bounds, block.index)) return AddInOrder<double, float>(block, terms);
    all_hold = false;
    return Ok();
  };
  JUST(AccumulateWidened(target, selection, values, DType::kFloat64, add));
  return all_hold ? Ok() : detail::CheckIndices(addressing, sink);
}

template <typename T>
Maybe<void> AddOnCpu(const Tensor& target, const Selection& selection, const Addressing& addressing,
                     const Tensor& values) {
  if constexpr (std::same_as<T, Total<T>> || std::same_as<Total<T>, int64_t>) {
    JUST(AddInOrder<T, T>(addressing, values));
  } else if (IsWorthWidening(target, addressing)) {
    JUST(AccumulateWidened(target, selection, values, kDTypeOf<Total<T>>, AddInOrder<Total<T>, T>));
  } else if (addressing.places.numel() / kMinSortedSlice < addressing.index.numel()) {
    JUST(AddSparsely<T>(target, addressing, values));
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

template <typename Value>
Maybe<void> MultiplyInOrder(const Addressing& addressing, const Tensor& values,
                            std::atomic<bool>& has_left_range) {
  // The processor's flags cost nothing, whereas a test of each product doubles the loop's time.
  const auto watching_flags = [&](absl::FunctionRef<void()> multiply) {
    std::feclearexcept(FE_OVERFLOW | FE_UNDERFLOW);
    multiply();
    if (std::fetestexcept(FE_OVERFLOW | FE_UNDERFLOW) != 0) has_left_range = true;
  };
  return WriteInOrder<double, Value>(
      addressing, values, [](double& element, Value x) { element *= x; },
      /*allows_threads=*/true, watching_flags);
}

template <typename T>
Maybe<void> KeepExtremesInOrder(const Addressing& addressing, const Tensor& values,
                                Combination combination) {
  // Written so that the comparison, which no predictor can guess, needs no branch.
  const T sign = combination == Combination::kMax ? 1 : -1;
  return WriteInOrder<T, T>(addressing, values, [sign](T& element, T x) {
    const T best = sign * std::max(sign * element, sign * x);
    element = IsNan(x) ? x : best;
  });
}

}  // namespace

Maybe<bool> CombineOnCpu(const Tensor& target, const Selection& selection, const Tensor& values,
                         Combination combination) {
  std::atomic<bool> has_left_range = false;
  JUST(detail::RunFor(selection, target.device(), [&](FaultSink sink) -> Maybe<void> {
    const Addressing addressing = JUST(detail::Address(target, selection, sink));
    if (selection.lookups.size() == 1) JUST(detail::CheckIndices(addressing, sink));
    if (addressing.places.numel() == 0 || target.numel() == 0 || sink.failed()) return Ok();
    const bool is_narrow = target.dtype() == DType::kFloat32;
    if (combination != Combination::kProduct)
      return (is_narrow ? KeepExtremesInOrder<float>
                        : KeepExtremesInOrder<double>)(addressing, values, combination);
    const auto multiply = [&](const Addressing& places, const Tensor& factors) {
      return (factors.dtype() == DType::kFloat32
                  ? MultiplyInOrder<float>
                  : MultiplyInOrder<double>)(places, factors, has_left_range);
    };
    return is_narrow ? AccumulateWidened(target, selection, values, DType::kFloat64, multiply)
                     : multiply(addressing, values);
  }));
  return !has_left_range;
}

Maybe<void> Put(const Tensor& target, const Selection& selection, const Tensor& values,
                PutMode mode) {
  return detail::RunFor(selection, target.device(), [&](FaultSink sink) -> Maybe<void> {
    const Addressing addressing = JUST(detail::Address(target, selection, sink));
    if (selection.is_target_new && mode == PutMode::kAdd && target.device().is_cpu() &&
        target.dtype() == DType::kFloat32 && target.numel() > kWidenedBlock &&
        selection.lookups.size() == 1 && addressing.index.is_contiguous() &&
        IsWorthWidening(target, addressing))
      return AddCheckingEachBlock(target, selection, addressing, values, sink);
    if (selection.lookups.size() == 1) JUST(detail::CheckIndices(addressing, sink));
    if (addressing.places.numel() == 0 || target.numel() == 0) return Ok();
    if constexpr (kWithCuda) {
      if (target.device().is_cuda()) return detail::PutOnCuda(addressing, values, mode, sink);
    }
    if (sink.failed()) return Ok();
    if (mode == PutMode::kAdd) {
      return VisitDType(target.dtype(), [&]<typename T>() {
        using Bits = std::conditional_t<WideUnsignedElement<T>, SignedOfSize<sizeof(T)>, T>;
        return AddOnCpu<Bits>(target, selection, addressing, values);
      });
    }
    return detail::VisitBySize(target.dtype(), [&]<typename T>() {
      return WriteInOrder<T, T>(addressing, values, [](T& element, T value) { element = value; });
    });
  });
}

}  // namespace oneflow::kernels
