// CopyBlock. Its loops are plain C++, which the compiler vectorizes once for each SIMD target.

#include <cstring>

#include "oneflow/core/common/integer_math.h"
#include "oneflow/core/device/cpu/allocator.h"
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

// Copies contiguous rows of 2 to 2 * kChunk bytes, each with two moves that may overlap.
template <int kChunk>
HWY_INLINE void MoveShortRows(const Block source, const Block target, int64_t rows, int64_t size) {
  if constexpr (kChunk > 1) {
    if (size <= kChunk) return MoveShortRows<kChunk / 2>(source, target, rows, size);
  }
  for (int64_t row = 0; row < rows; ++row) {
    const std::byte* const from = source.data + row * source.row_stride;
    std::byte* const to = target.data + row * target.row_stride;
    std::memcpy(to, from, kChunk);
    std::memcpy(to + size - kChunk, from + size - kChunk, kChunk);
  }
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
    } else if (packs && source.column_stride == 3 * kSize) {
      MoveEvenly<kSize, 3>(from, to, columns);
    } else {
#pragma GCC unroll 4
      for (int64_t i = 0; i < columns; ++i) {
        std::memcpy(to + i * target.column_stride, from + i * source.column_stride, kSize);
      }
    }
  }
}

// A transposing copy of a dense source usually has more of the same after it. Its arithmetic would
// keep those loads from starting early, so this prefetches what follows the `size` bytes at `from`.
HWY_INLINE void PrefetchStream(const void* from, int64_t size) {
  constexpr int64_t kDistance = 8 << 10;
  for (int64_t i = 0; i < size; i += cpu::kCacheLine) Prefetch<2>(from, kDistance + i);
}

// Copies between kWays long rows, `stride` bytes apart, and dense memory in which their elements
// take turns. Requires at least a vector in each row.
template <int kSize, int kWays, bool kToDense>
void Interleave(std::byte* first_row, int64_t stride, std::byte* dense, int64_t length) {
  using T = hwy::UnsignedFromSize<kSize>;
  constexpr int64_t kN = kLanes<T>;
  const hn::ScalableTag<T> d;
  for (int64_t j = 0; j < length; j += kN) {
    const int64_t column = std::min(j, length - kN);
    T* const mixed = reinterpret_cast<T*>(dense) + column * kWays;
    const auto row = [&](int k) { return reinterpret_cast<T*>(first_row + k * stride) + column; };
    Vector<T> v[kWays];
    if constexpr (kToDense) {
      OF_UNROLL
      for (int k = 0; k < kWays; ++k) v[k] = hn::LoadU(d, row(k));
      if constexpr (kWays == 2) hn::StoreInterleaved2(v[0], v[1], d, mixed);
      if constexpr (kWays == 3) hn::StoreInterleaved3(v[0], v[1], v[2], d, mixed);
      if constexpr (kWays == 4) hn::StoreInterleaved4(v[0], v[1], v[2], v[3], d, mixed);
    } else {
      PrefetchStream(mixed, kWays * kN * kSize);
      if constexpr (kWays == 2) hn::LoadInterleaved2(d, mixed, v[0], v[1]);
      if constexpr (kWays == 3) hn::LoadInterleaved3(d, mixed, v[0], v[1], v[2]);
      if constexpr (kWays == 4) hn::LoadInterleaved4(d, mixed, v[0], v[1], v[2], v[3]);
      OF_UNROLL
      for (int k = 0; k < kWays; ++k) hn::StoreU(v[k], d, row(k));
    }
  }
}

// Returns false, and does nothing, unless `split` has two to four long, contiguous rows, and
// `mixed` is dense in the other direction.
template <int kSize, bool kToDense>
bool TryInterleave(const Block& split, const Block& mixed, int64_t rows, int64_t columns) {
  if (rows < 2 || rows > 4 || columns * kSize < kLanes<uint8_t> || split.column_stride != kSize ||
      mixed.row_stride != kSize || mixed.column_stride != rows * kSize)
    return false;
  (rows == 2   ? Interleave<kSize, 2, kToDense>
   : rows == 3 ? Interleave<kSize, 3, kToDense>
               : Interleave<kSize, 4, kToDense>)(split.data, split.row_stride, mixed.data, columns);
  return true;
}

// Returns a vector made of 128-bit loads that are `stride` bytes apart.
template <typename D>
HWY_INLINE hn::Vec<D> LoadSpaced(D d, const std::byte* from, int64_t stride) {
  constexpr int64_t kLoads = hn::MaxLanes(D()) / 16;
  if constexpr (kLoads == 1) {
    return hn::LoadU(d, reinterpret_cast<const uint8_t*>(from));
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, LoadSpaced(half, from + kLoads / 2 * stride, stride),
                       LoadSpaced(half, from, stride));
  }
}

// Transposes one square in each 128 bits of a vector of kBytes, and stores the first `rows` rows.
template <int kSize, int kBytes>
HWY_INLINE void TransposeSquares(const Block& source, const Block& target, int64_t rows) {
  static constexpr int kEdge = 16 / kSize;
  const hn::FixedTag<hwy::UnsignedFromSize<kSize>, kBytes / kSize> d;
  const hn::FixedTag<uint8_t, kBytes> bytes;
  hn::Vec<decltype(d)> lines[kEdge];
  OF_UNROLL
  for (int i = 0; i < kEdge; ++i)
    lines[i] =
        hn::BitCast(d, LoadSpaced(bytes, source.At(0, i).data, kEdge * source.column_stride));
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
  for (int i = 0; i < kEdge; ++i) {
    if (i == rows) break;
    hn::StoreU(hn::BitCast(bytes, lines[i]), bytes,
               reinterpret_cast<uint8_t*>(target.At(i, 0).data));
  }
}

// For a source with contiguous columns and a target with contiguous rows of at least kBytes. The
// last squares overlap the ones before. If a square has more rows than the block, it reads past the
// end of each column.
template <int kSize, int kBytes>
HWY_NOINLINE void Transpose(Block source, Block target, int64_t rows, int64_t columns) {
  constexpr int64_t kEdge = 16 / kSize;
  constexpr int64_t kWidth = kBytes / kSize;
  source.row_stride = target.column_stride = kSize;
  const int64_t height = std::min(rows, kEdge);
  // Rows of the target that are a page apart compete for one set of the cache.
  const int64_t band = std::abs(target.row_stride) < 4096 ? rows : std::max<int64_t>(kEdge, 8);
  const bool is_stream = source.column_stride == rows * kSize && band >= rows;
  const Block last_source = source.At(rows - height, 0);
  const Block last_target = target.At(rows - height, 0);
  for (int64_t top = 0; top < rows; top += band) {
    const int64_t bottom = std::min(top + band, rows);
    for (int64_t j = 0; j < columns; j += kWidth) {
      const int64_t column = std::min(j, columns - kWidth);
      Block from = source.At(top, column);
      Block to = target.At(top, column);
      if (is_stream) PrefetchStream(from.data, kWidth * source.column_stride);
      for (int64_t row = top; row < bottom; row += kEdge) {
        if (row + height > rows) {
          from = last_source.At(0, column);
          to = last_target.At(0, column);
        }
        TransposeSquares<kSize, kBytes>(from, to, height);
        from.data += kEdge * kSize;
        to.data += kEdge * target.row_stride;
      }
    }
  }
}

// Returns how many leading columns it has copied, which is 0 unless the block is transposed.
template <int kSize>
int64_t TryTranspose(const Block& source, const Block& target, int64_t rows, int64_t columns) {
  if constexpr (kSize <= 8) {
    if (TryInterleave<kSize, false>(target, source, rows, columns) ||
        TryInterleave<kSize, true>(source.Transposed(), target.Transposed(), columns, rows))
      return columns;
    if (rows < 2 || source.row_stride != kSize || target.column_stride != kSize ||
        std::abs(source.column_stride) <= kSize)
      return 0;
    // Reading past the end of a column is safe only if the block has more columns after it.
    if (const int64_t excess = 16 - rows * kSize; excess > 0) {
      if (source.column_stride < 0) return 0;
      columns -= CeilDiv(excess, source.column_stride);
    }
    constexpr int kWidest = kLanes<uint8_t>;
    if (columns * kSize < 16) return 0;
    (columns * kSize < kWidest ? Transpose<kSize, 16> : Transpose<kSize, kWidest>)(source, target,
                                                                                   rows, columns);
    return columns;
  }
  return 0;
}

// Memory is read fastest as a few concurrent streams, so long strided rows are interleaved.
template <int kSize>
void Move(Block source, Block target, int64_t rows, int64_t columns) {
  if (const int64_t done = TryTranspose<kSize>(source, target, rows, columns); done > 0) {
    if (done < columns)
      MoveRows<kSize>(source.At(0, done), target.At(0, done), rows, columns - done);
    return;
  }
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
  constexpr int kLongestChunk = 64;
  const int64_t size = SizeOf(source.dtype);
  if (source.column_stride == size && target.column_stride == size && columns > 1 &&
      columns * size <= int64_t{2} * kLongestChunk)
    return MoveShortRows<kLongestChunk>(source, target, rows, columns * size);
  VisitDType(source.dtype, [&]<typename T>() { Move<sizeof(T)>(source, target, rows, columns); });
}

// Calls `convert(i)` for groups of kGroup elements that cover [0, count), of which the last may
// overlap the one before. Returns false, and does nothing, if there are too few for one group.
template <int64_t kGroup, typename Convert>
HWY_INLINE bool ForEachGroup(int64_t count, const Convert& convert) {
  if (count < kGroup) return false;
#pragma GCC unroll 4
  for (int64_t i = 0; i < count - kGroup; i += kGroup) convert(i);
  convert(count - kGroup);
  return true;
}

// Vectorizes the conversions between float32 and the 16-bit floats, which every op on those needs,
// and from float32 to short integers. Returns whether it has converted the elements.
template <typename From, typename To>
HWY_INLINE bool CastVectors(const From* from, To* to, int64_t count) {
  const hn::ScalableTag<float> d;
  constexpr int64_t kN = kLanes<float>;
  if constexpr (HalfElement<From> && std::same_as<To, float>) {
    return ForEachGroup<kN>(
        count, [&](int64_t i) HWY_ATTR { hn::StoreU(LoadLanes<float>(from + i), d, to + i); });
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
    return ForEachGroup<2 * kN>(count, [&](int64_t i) HWY_ATTR {
      hn::StoreU(hn::ConcatOdd(halves, rounded(from + i + kN), rounded(from + i)), halves,
                 reinterpret_cast<uint16_t*>(to + i));
    });
  } else if constexpr (std::same_as<From, float> && std::integral<To> && sizeof(To) <= 2) {
    using Bits = std::make_unsigned_t<To>;
    const hn::RebindToSigned<decltype(d)> integers;
    const hn::RebindToUnsigned<decltype(d)> words;
    const hn::Rebind<Bits, decltype(d)> narrow;
    return ForEachGroup<kN>(count, [&](int64_t i) HWY_ATTR {
      const auto x = hn::LoadU(d, from + i);
      const auto whole = hn::ConvertTo(integers, IfThenZeroElse(IsNaN(x), x));
      hn::StoreU(hn::TruncateTo(narrow, hn::BitCast(words, whole)), narrow,
                 reinterpret_cast<Bits*>(to + i));
    });
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2  // Without F16C, Highway 1.0 truncates.
  } else if constexpr (std::same_as<From, float> && std::same_as<To, Float16>) {
    const hn::Rebind<hwy::float16_t, decltype(d)> halves;
    return ForEachGroup<kN>(count, [&](int64_t i) HWY_ATTR {
      hn::StoreU(hn::DemoteTo(halves, hn::LoadU(d, from + i)), halves,
                 reinterpret_cast<hwy::float16_t*>(to + i));
    });
#endif
  }
  return false;
}

template <typename From, typename To>
void Cast(const void* HWY_RESTRICT source, void* HWY_RESTRICT target, int64_t count) {
  const auto* const from = static_cast<const From*>(source);
  auto* const to = static_cast<To*>(target);
  if (CastVectors(from, to, count)) return;
  for (int64_t i = 0; i < count; ++i) to[i] = ElementCast<To>(from[i]);
}

CastRun CastOf(DType from, DType to) {
  return VisitDType(from, [to]<typename From>() {
    return VisitDType(to, []<typename To>() {
      // An integer wraps to the same bits in a signed type as in an unsigned one.
      constexpr bool kWraps = std::integral<From> && std::integral<To>;
      return &Cast<From, std::conditional_t<kWraps, SignedOfSize<sizeof(To)>, To>>;
    });
  });
}

void CastBlock(const Block& source, const Block& target, int64_t rows, int64_t columns) {
  const CastRun cast = CastOf(source.dtype, target.dtype);
  if (source.IsDense(rows, columns) && target.IsDense(rows, columns))
    return cast(source.data, target.data, rows * columns);
  constexpr int64_t kLongRow = 32;
  if (source.IsDense(1, columns) && target.IsDense(1, columns) && columns >= kLongRow) {
    for (int64_t row = 0; row < rows; ++row)
      cast(source.At(row, 0).data, target.At(row, 0).data, columns);
    return;
  }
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
