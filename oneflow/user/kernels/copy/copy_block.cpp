// CopyBlock. Its loops are plain C++, which the compiler vectorizes once for each SIMD target.

#include <cstring>

#include "oneflow/user/kernels/copy/copy.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "oneflow/user/kernels/copy/copy_block.cpp"
#include "hwy/foreach_target.h"
//
#include "hwy/highway.h"
#include "oneflow/user/kernels/simd/load-inl.h"

HWY_BEFORE_NAMESPACE();
namespace oneflow::kernels::HWY_NAMESPACE {
namespace {

// For a few vectors, a call of memcpy takes longer than the copy.
HWY_INLINE void MoveBytes(const std::byte* source, std::byte* target, int64_t size) {
  constexpr int64_t kN = kLanes<uint8_t>;
  const hn::ScalableTag<uint8_t> d;
  const auto* const from = reinterpret_cast<const uint8_t*>(source);
  auto* const to = reinterpret_cast<uint8_t*>(target);
  if (size < kN || size > 8 * kN) {
    std::memcpy(to, from, size);
    return;
  }
  OF_UNROLL
  for (int64_t i = 0; i < 7 * kN; i += kN) {
    if (i >= size - kN) break;
    hn::StoreU(hn::LoadU(d, from + i), d, to + i);
  }
  hn::StoreU(hn::LoadU(d, from + size - kN), d, to + size - kN);
}

// kStep is the source's column stride in elements, for a target without gaps.
template <int kSize, int kStep>
HWY_INLINE void MoveEvenly(const std::byte* HWY_RESTRICT from, std::byte* HWY_RESTRICT to,
                           int64_t count) {
  for (int64_t i = 0; i < count; ++i) std::memcpy(to + i * kSize, from + i * kStep * kSize, kSize);
}

// Equivalent to MoveEvenly<kSize, 2>, where the compiler would leave a long scalar tail to avoid
// reading past the end.
template <int kSize>
HWY_INLINE void MoveEveryOther(const std::byte* from, std::byte* to, int64_t count) {
  if constexpr (kSize <= 8) {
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
  // Loop setup would dominate for short rows, so iterate along the longer dimension instead.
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
      MoveBytes(from, to, columns * kSize);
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

// Transposes in square tiles of 128-bit vectors, for a source with contiguous columns and a target
// with contiguous rows. Requires that `rows` and `columns` are multiples of the tile's edge.
template <int kSize>
HWY_INLINE void TransposeSquares(const Block source, const Block target, int64_t rows,
                                 int64_t columns) {
  static constexpr int kEdge = 16 / kSize;
  const hn::FixedTag<hwy::UnsignedFromSize<kSize>, kEdge> d;
  const hn::FixedTag<uint8_t, 16> bytes;
  for (int64_t column = 0; column < columns; column += kEdge) {
    for (int64_t row = 0; row < rows; row += kEdge) {
      hn::Vec<decltype(d)> lines[kEdge];
      OF_UNROLL
      for (int i = 0; i < kEdge; ++i)
        lines[i] = hn::BitCast(
            d, hn::LoadU(bytes, reinterpret_cast<const uint8_t*>(source.At(row, column + i).data)));
      // Each round interleaves the two halves of the square (a perfect shuffle).
      OF_UNROLL
      for (int round = 1; round < kEdge; round *= 2) {
        hn::Vec<decltype(d)> mixed[kEdge];
        OF_UNROLL
        for (int i = 0; i < kEdge / 2; ++i) {
          mixed[2 * i] = hn::InterleaveLower(d, lines[i], lines[i + kEdge / 2]);
          mixed[2 * i + 1] = hn::InterleaveUpper(d, lines[i], lines[i + kEdge / 2]);
        }
        OF_UNROLL
        for (int i = 0; i < kEdge; ++i) lines[i] = mixed[i];
      }
      OF_UNROLL
      for (int i = 0; i < kEdge; ++i)
        hn::StoreU(hn::BitCast(bytes, lines[i]), bytes,
                   reinterpret_cast<uint8_t*>(target.At(row + i, column).data));
    }
  }
}

// Returns false, and does nothing, unless the block is transposed.
template <int kSize>
bool TryTranspose(const Block& source, const Block& target, int64_t rows, int64_t columns) {
  if constexpr (kSize <= 8) {
    constexpr int64_t kEdge = 16 / kSize;
    // A few rows at a time, since far-apart rows of the target compete for one set of the cache.
    constexpr int64_t kBand = std::max<int64_t>(kEdge, 8);
    if (source.row_stride != kSize || target.column_stride != kSize ||
        std::abs(source.column_stride) <= kSize || std::min(rows, columns) < kEdge)
      return false;
    const int64_t height = rows - rows % kEdge;
    const int64_t width = columns - columns % kEdge;
    for (int64_t row = 0; row < height; row += kBand) {
      TransposeSquares<kSize>(source.At(row, 0), target.At(row, 0), std::min(kBand, height - row),
                              width);
    }
    if (width < columns)
      MoveRows<kSize>(source.At(0, width), target.At(0, width), height, columns - width);
    if (height < rows)
      MoveRows<kSize>(source.At(height, 0), target.At(height, 0), rows - height, columns);
    return true;
  }
  return false;
}

// Memory is read fastest as a few concurrent streams, so long strided rows are interleaved.
template <int kSize>
void Move(Block source, Block target, int64_t rows, int64_t columns) {
  if (TryTranspose<kSize>(source, target, rows, columns)) return;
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

// Vectorizes the conversions between float32 and the 16-bit floats, which every op on those needs.
// Returns how many elements it has converted.
template <typename From, typename To>
HWY_INLINE int64_t CastVectors(const From* from, To* to, int64_t count) {
  const hn::ScalableTag<float> d;
  constexpr int64_t kN = kLanes<float>;
  int64_t i = 0;
  if constexpr (HalfElement<From> && std::same_as<To, float>) {
#pragma GCC unroll 4
    for (; i + kN <= count; i += kN) hn::StoreU(LoadLanes<float>(from + i), d, to + i);
  } else if constexpr (std::same_as<From, float> && std::same_as<To, BFloat16>) {
    const hn::RebindToUnsigned<decltype(d)> words;
    const hn::ScalableTag<uint16_t> halves;
    const auto rounded = [&](const float* at) HWY_ATTR {
      const auto bits = hn::BitCast(words, hn::LoadU(d, at));
      const auto bias =
          Add(And(hn::ShiftRight<16>(bits), hn::Set(words, 1)), hn::Set(words, 0x7FFF));
      const auto is_nan = hn::RebindMask(words, IsNaN(hn::BitCast(d, bits)));
      return hn::BitCast(halves, IfThenElse(is_nan, hn::Set(words, 0x7FC00000), Add(bits, bias)));
    };
    for (; i + 2 * kN <= count; i += 2 * kN) {
      hn::StoreU(hn::ConcatOdd(halves, rounded(from + i + kN), rounded(from + i)), halves,
                 reinterpret_cast<uint16_t*>(to + i));
    }
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2  // Without F16C, Highway 1.0 truncates.
  } else if constexpr (std::same_as<From, float> && std::same_as<To, Float16>) {
    const hn::Rebind<hwy::float16_t, decltype(d)> halves;
#pragma GCC unroll 4
    for (; i + kN <= count; i += kN)
      hn::StoreU(hn::DemoteTo(halves, hn::LoadU(d, from + i)), halves,
                 reinterpret_cast<hwy::float16_t*>(to + i));
#endif
  }
  return i;
}

template <typename From, typename To>
void Cast(const void* HWY_RESTRICT source, void* HWY_RESTRICT target, int64_t count) {
  const auto* const from = static_cast<const From*>(source);
  auto* const to = static_cast<To*>(target);
  for (int64_t i = CastVectors(from, to, count); i < count; ++i) to[i] = ElementCast<To>(from[i]);
}

CastRun CastOf(DType from, DType to) {
  return VisitDType(from, [to]<typename From>() {
    return VisitDType(to, []<typename To>() { return &Cast<From, To>; });
  });
}

void CastBlock(const Block& source, const Block& target, int64_t rows, int64_t columns) {
  const CastRun cast = CastOf(source.dtype, target.dtype);
  if (source.IsDense(rows, columns) && target.IsDense(rows, columns))
    return cast(source.data, target.data, rows * columns);
  // A strided source or target is staged through a small contiguous buffer.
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
HWY_EXPORT(CastOf);

CastRun FindCastRun(DType from, DType to) { return HWY_DYNAMIC_DISPATCH(CastOf)(from, to); }

void CopyBlock(const Block& source, const Block& target, int64_t rows, int64_t columns) {
  HWY_DYNAMIC_DISPATCH(CopyBlockOnTarget)(source, target, rows, columns);
}

}  // namespace oneflow::kernels
#endif
