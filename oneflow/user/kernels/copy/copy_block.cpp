// CopyBlock. Its loops are plain C++, which the compiler vectorises once for each SIMD target.

#include <cstring>

#include "oneflow/user/kernels/copy/copy.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "oneflow/user/kernels/copy/copy_block.cpp"
#include "hwy/foreach_target.h"
//
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace oneflow::kernels::HWY_NAMESPACE {
namespace {

// kStep is the source's column stride in elements, for a target without gaps.
template <int kSize, int kStep>
HWY_INLINE void MoveEvenly(const std::byte* HWY_RESTRICT from, std::byte* HWY_RESTRICT to,
                           int64_t count) {
  for (int64_t i = 0; i < count; ++i) std::memcpy(to + i * kSize, from + i * kStep * kSize, kSize);
}

// MoveEvenly<kSize, 2>, for which the compiler leaves a long scalar tail so as not to read past the
// end.
template <int kSize>
HWY_INLINE void MoveEveryOther(const std::byte* from, std::byte* to, int64_t count) {
  if constexpr (kSize <= 8) {
    namespace hn = hwy::HWY_NAMESPACE;
    const hn::ScalableTag<hwy::UnsignedFromSize<kSize>> d;
    const hn::ScalableTag<uint8_t> bytes;
    constexpr int64_t kN = hn::MaxLanes(d);
    const auto load = [&](int64_t index) HWY_ATTR {
      return hn::BitCast(d,
                         hn::LoadU(bytes, reinterpret_cast<const uint8_t*>(from) + index * kSize));
    };
    const auto store = [&](auto v, int64_t index) HWY_ATTR {
      hn::StoreU(hn::BitCast(bytes, v), bytes, reinterpret_cast<uint8_t*>(to) + index * kSize);
    };
    if (count > kN) {
      const int64_t last = count - kN;
      for (int64_t i = 0; i < last; i += kN)
        store(hn::ConcatEven(d, load(2 * i + kN), load(2 * i)), i);
      store(hn::ConcatOdd(d, load(2 * last - 1 + kN), load(2 * last - 1)), last);
      return;
    }
  }
  MoveEvenly<kSize, 2>(from, to, count);
}

template <int kSize>
HWY_INLINE void MoveRows(Block source, Block target, int64_t rows, int64_t columns) {
  // Setting up a loop for a few elements takes longer than moving them, so go the long way.
  constexpr int64_t kShortRow = 8;
  if (columns < kShortRow && rows > columns) {
    std::swap(rows, columns);
    std::swap(source.row_stride, source.column_stride);
    std::swap(target.row_stride, target.column_stride);
  }
  const bool packs = target.column_stride == kSize;
  for (int64_t row = 0; row < rows; ++row) {
    const std::byte* const from = source.data + row * source.row_stride;
    std::byte* const to = target.data + row * target.row_stride;
    if (packs && source.column_stride == kSize) {
      std::memcpy(to, from, columns * kSize);
    } else if (packs && source.column_stride == 0) {
      MoveEvenly<kSize, 0>(from, to, columns);
    } else if (packs && source.column_stride == -kSize) {
      MoveEvenly<kSize, -1>(from, to, columns);
    } else if (packs && source.column_stride == 2 * kSize) {
      MoveEveryOther<kSize>(from, to, columns);
    } else {
#pragma GCC unroll 4
      for (int64_t i = 0; i < columns; ++i) {
        std::memcpy(to + i * target.column_stride, from + i * source.column_stride, kSize);
      }
    }
  }
}

// Memory is read fastest as a few streams at once, so long rows with gaps take turns.
template <int kSize>
void Move(Block source, Block target, int64_t rows, int64_t columns) {
  constexpr int64_t kRowsAtOnce = 4;
  constexpr int64_t kTurn = 256 / kSize;
  const bool takes_turns =
      rows > 1 && columns >= 8 * kTurn && std::abs(source.column_stride) > kSize;
  const int64_t height = takes_turns ? kRowsAtOnce : rows;
  const int64_t width = takes_turns ? kTurn : columns;
  for (int64_t row = 0; row < rows; row += height) {
    for (int64_t column = 0; column < columns; column += width) {
      MoveRows<kSize>(source.At(row, column), target.At(row, column), std::min(height, rows - row),
                      std::min(width, columns - column));
    }
  }
}

void MoveBlock(const Block& source, const Block& target, int64_t rows, int64_t columns) {
  VisitDType(source.dtype, [&]<typename T>() { Move<sizeof(T)>(source, target, rows, columns); });
}

template <typename From, typename To>
void Cast(const void* HWY_RESTRICT from, void* HWY_RESTRICT to, int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    static_cast<To*>(to)[i] = ElementCast<To>(static_cast<const From*>(from)[i]);
  }
}

void CastBlock(const Block& source, const Block& target, int64_t rows, int64_t columns) {
  const auto cast = VisitDType(source.dtype, [&]<typename From>() {
    return VisitDType(target.dtype, []<typename To>() { return &Cast<From, To>; });
  });
  // A side that has gaps goes through a dense piece.
  constexpr int64_t kPiece = 512;
  Complex<double> gathered[kPiece];
  Complex<double> converted[kPiece];
  const int64_t piece_columns = std::min(columns, kPiece);
  const int64_t piece_rows = kPiece / piece_columns;
  for (int64_t row = 0; row < rows; row += piece_rows) {
    for (int64_t column = 0; column < columns; column += piece_columns) {
      const int64_t height = std::min(piece_rows, rows - row);
      const int64_t width = std::min(piece_columns, columns - column);
      Block from = source.At(row, column);
      const Block to = target.At(row, column);
      if (!from.IsDense(height, width)) {
        MoveBlock(from, Block::Dense(gathered, from.dtype, width), height, width);
        from.data = reinterpret_cast<std::byte*>(gathered);
      }
      if (to.IsDense(height, width)) {
        cast(from.data, to.data, height * width);
      } else {
        cast(from.data, converted, height * width);
        MoveBlock(Block::Dense(converted, to.dtype, width), to, height, width);
      }
    }
  }
}

}  // namespace

void CopyBlockOnTarget(const Block& source, const Block& target, int64_t rows, int64_t columns) {
  (source.dtype == target.dtype ? MoveBlock : CastBlock)(source, target, rows, columns);
}

}  // namespace oneflow::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oneflow::kernels {

HWY_EXPORT(CopyBlockOnTarget);

void CopyBlock(const Block& source, const Block& target, int64_t rows, int64_t columns) {
  HWY_DYNAMIC_DISPATCH(CopyBlockOnTarget)(source, target, rows, columns);
}

}  // namespace oneflow::kernels
#endif
