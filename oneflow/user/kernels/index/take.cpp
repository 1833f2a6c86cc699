#include <atomic>
#include <cstring>

#include "oneflow/core/common/config.h"
#include "oneflow/core/device/cpu/allocator.h"
#include "oneflow/core/device/cpu/thread_pool.h"
#include "oneflow/user/kernels/index/addressing.h"
#include "oneflow/user/kernels/iteration/blocks.h"

namespace oneflow::kernels {
namespace {

using detail::IndexAt;
using detail::IndexBounds;

// A random access takes about as long as reading this many bytes sequentially.
constexpr int64_t kScatteredWork = 32;

// The hardware prefetcher cannot predict where a row starts, but takes over after a few cache
// lines. Prefetching further ahead would evict rows before they are used.
constexpr int64_t kRowsAhead = 4;
constexpr int64_t kBytesAhead = 512;

// For a short row, a call of memcpy would take longer than the copy.
template <int kPiece>
inline void CopyShort(std::byte* to, const std::byte* from, int64_t bytes) {
  std::memcpy(to, from, kPiece);
  std::memcpy(to + bytes - kPiece, from + bytes - kPiece, kPiece);
}

// TakeRows and TakeElements return whether all indices were in range. If not, a second pass finds
// the first bad one.

// Each row has one index, and is `bytes` long: from kPiece to twice that, unless kPiece is 0.
template <int kPiece>
bool TakeRows(const Block output, const Block places, const Block index, int64_t rows,
              int64_t bytes, const IndexBounds bounds) {
  for (int64_t row = 0; row < rows; ++row) {
    const int64_t value = IndexAt(index.At(row, 0).data);
    if (!bounds.Holds(value)) return false;
    const std::byte* const from = places.At(row, 0).data + bounds.Offset(value);
    if constexpr (kPiece == 0) {
      if (row + kRowsAhead < rows) {
        const int64_t later = IndexAt(index.At(row + kRowsAhead, 0).data);
        const std::byte* const start =
            places.At(row + kRowsAhead, 0).data + (bounds.Holds(later) ? bounds.Offset(later) : 0);
        for (int64_t at = 0; at < std::min(bytes, kBytesAhead); at += cpu::kCacheLine)
          __builtin_prefetch(start + at);
      }
      std::memcpy(output.At(row, 0).data, from, bytes);
    } else {
      CopyShort<kPiece>(output.At(row, 0).data, from, bytes);
    }
  }
  return true;
}

// With kIsPlain, the output, the indices and the indexed dimension are all contiguous.
template <int kSize, bool kIsPlain>
bool TakeElements(const Block output, const Block places, const Block index, int64_t rows,
                  int64_t columns, const IndexBounds bounds) {
  const int64_t stride = kIsPlain ? kSize : bounds.stride;
  for (int64_t row = 0; row < rows; ++row) {
    std::byte* const to = output.At(row, 0).data;
    const std::byte* const from = places.At(row, 0).data;
    const std::byte* const at = index.At(row, 0).data;
#pragma GCC unroll 4
    for (int64_t i = 0; i < columns; ++i) {
      int64_t value = IndexAt(at + i * (kIsPlain ? 8 : index.column_stride));
      // One comparison handles the common case of an index that is neither negative nor too large.
      if (static_cast<uint64_t>(value) >= static_cast<uint64_t>(bounds.size)) [[unlikely]] {
        if (!bounds.Holds(value)) return false;
        value += bounds.wrap_by;
      }
      std::memcpy(to + i * (kIsPlain ? kSize : output.column_stride),
                  from + (kIsPlain ? 0 : i * places.column_stride) + value * stride, kSize);
    }
  }
  return true;
}

template <int kSize>
bool TakeBlock(const Block& output, const Block& places, const Block& index, int64_t rows,
               int64_t columns, const IndexBounds& bounds) {
  const bool packs = output.column_stride == kSize;
  if (packs && index.column_stride == 0 && places.column_stride == kSize) {
    const int64_t bytes = columns * kSize;
    const auto take = bytes < 4 || bytes > 64 ? TakeRows<0>
                      : bytes <= 8            ? TakeRows<4>
                      : bytes <= 16           ? TakeRows<8>
                      : bytes <= 32           ? TakeRows<16>
                                              : TakeRows<32>;
    return take(output, places, index, rows, bytes, bounds);
  }
  const bool is_plain =
      packs && index.column_stride == 8 && places.column_stride == 0 && bounds.stride == kSize;
  return (is_plain ? TakeElements<kSize, true> : TakeElements<kSize, false>)(output, places, index,
                                                                             rows, columns, bounds);
}

Maybe<void> TakeOnCpu(const detail::Addressing& addressing, const Tensor& output, FaultSink sink) {
  const auto take = VisitDType(output.dtype(), []<typename T>() { return &TakeBlock<sizeof(T)>; });
  const BlockGrid<3> grid({&output, &addressing.places, &addressing.index}, kBlockElements);
  // The grid's cost estimate assumes an index for each element, but a whole slice may share one.
  const int64_t per_index = output.numel() / addressing.index.numel();
  const bool has_slices = addressing.index.ndim() == 0 || addressing.index.shape().back() == 1;
  const int64_t work_each = has_slices ? (kScatteredWork + 8) / per_index - 8 : kScatteredWork;
  std::atomic<bool> is_good{true};
  JUST(cpu::InterruptibleFor(
      grid.count(), grid.WorkPerBlock(work_each), [&](int64_t begin, int64_t end) {
        grid.Visit(begin, end, [&](const auto& blocks, int64_t rows, int64_t columns) {
          if (!take(blocks[0], blocks[1], blocks[2], rows, columns, addressing.bounds))
            is_good = false;
        });
      }));
  if (is_good) return Ok();
  JUST(detail::CheckIndices(addressing, sink));
  CHECK_OR_RETURN(sink.failed()) << Error::IndexError()
                                 << "an index was out of bounds, until another thread changed it";
  return Ok();
}

}  // namespace

Maybe<Tensor> Take(const Tensor& source, const Selection& selection) {
  Tensor output = JUST(Tensor::Empty(selection.shape, source.dtype(), source.device()));
  const auto launch = [&](FaultSink sink) -> Maybe<void> {
    const detail::Addressing addressing = JUST(detail::Address(source, selection, sink));
    if (output.numel() == 0) return detail::CheckIndices(addressing, sink);
    if constexpr (kWithCuda) {
      if (source.device().is_cuda()) return detail::TakeOnCuda(addressing, output, sink);
    }
    return TakeOnCpu(addressing, output, sink);
  };
  JUST(detail::RunFor(selection, source.device(), launch));
  return output;
}

}  // namespace oneflow::kernels
