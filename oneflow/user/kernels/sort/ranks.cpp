#include "oneflow/user/kernels/sort/ranks.h"

#include <bit>
#include <limits>
#include <utility>

#include "oneflow/user/kernels/copy/line_tiles.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "oneflow/user/kernels/sort/ranks.cpp"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "oneflow/user/kernels/sort/quickselect-inl.h"

HWY_BEFORE_NAMESPACE();
namespace oneflow::kernels::HWY_NAMESPACE {

// Lines that are not contiguous are copied side by side, up to this many bytes and lines at once.
constexpr int64_t kRankTileBytes = 512 << 10;
constexpr int64_t kRankTileLines = 64;
constexpr int64_t kRankWorkPerElement = 64;

// T holds every element exactly, or for uint64 its bits.
template <typename T>
Maybe<void> SelectRanksAs(const Tensor& input, int dim, const Tensor& ranks, bool wants_positions,
                          const Tensor& output) {
  const int64_t length = input.shape()[dim];
  const int64_t count = ranks.shape()[dim];
  const int64_t along = ByteStride(input, dim);
  const int64_t line_bytes = JUST(CountElements({length, sizeof(T)}));
  Axes<4> tiles;  // The last operand counts the lines of the first axis.
  for (const Axis<3>& axis : AxesOfLines<3>({&input, &ranks, &output}, dim))
    tiles.push_back({axis.size, {axis.strides[0], axis.strides[1], axis.strides[2], 0}});
  tiles[0].strides[3] = 1;
  const Axis<4> lines = tiles[0];
  const int64_t width = std::clamp<int64_t>(kRankTileBytes / std::max(line_bytes, count * 8), 1,
                                            std::min(lines.size, kRankTileLines));
  tiles[0] = Pieces(lines, width);
  const bool is_read_in_place = input.dtype() == kDTypeOf<T> && along == sizeof(T);

  // The padding also keeps staged lines from competing for one set of the cache.
  const int64_t pitch =
      RoundUp(line_bytes + kFewElements<T> * 8, cpu::kCacheLine) | cpu::kCacheLine;
  const int64_t elements_bytes = JUST(CountElements({pitch, 2 + (is_read_in_place ? 0 : width)}));
  const int64_t wanted_bytes = count * sizeof(WantedRank<T>);
  const auto run = [&](int64_t task, std::byte* scratch, cpu::Interruption& interruption) {
    const auto at = OffsetsAt(tiles, task);
    const int64_t tile_lines = std::min(width, lines.size - at[3]);
    T* const data = reinterpret_cast<T*>(scratch);
    const std::span wanted(reinterpret_cast<WantedRank<T>*>(scratch + elements_bytes), count);
    const Block found = Block::Dense(scratch + elements_bytes + wanted_bytes,
                                     wants_positions ? DType::kInt64 : kDTypeOf<T>, count);
    Block tile{input.data() + at[0], input.dtype(), lines.strides[0], along};
    if (!is_read_in_place) {
      const Block staged{scratch + 2 * pitch, kDTypeOf<T>, pitch, sizeof(T)};
      CopyTile(std::exchange(tile, staged), staged, tile_lines, length);
    }
    for (int64_t j = 0; j < tile_lines; ++j) {
      T* const line = reinterpret_cast<T*>(tile.At(j, 0).data);
      // Flipping the top bit gives unsigned integers the order of signed ones.
      const bool flips = input.dtype() == DType::kUInt64;
      if constexpr (std::integral<T>) {
        for (int64_t i = 0; flips && i < length; ++i) line[i] ^= kLowest<T>;
      }
      const int64_t numbers = CopyNumbers(line, length, data);
      size_t among_numbers = 0;
      for (int64_t k = 0; k < count; ++k) {
        const int64_t rank = *reinterpret_cast<const int64_t*>(
            ranks.data() + at[1] + j * lines.strides[1] + k * ByteStride(ranks, dim));
        wanted[k] = {std::clamp<int64_t>(rank, 0, length - 1), k,
                     std::numeric_limits<T>::quiet_NaN()};
        among_numbers += wanted[k].rank < numbers ? 1 : 0;
      }
      if (!std::ranges::is_sorted(wanted, {}, &WantedRank<T>::rank))
        std::ranges::sort(wanted, {}, &WantedRank<T>::rank);
      QuickSelect(
          data, reinterpret_cast<T*>(scratch + pitch), numbers, 0, wanted.first(among_numbers),
          3 * static_cast<int>(std::bit_width(static_cast<uint64_t>(length))), interruption);
      for (WantedRank<T>& each : wanted) {
        std::byte* const to = found.At(j, each.slot).data;
        if (wants_positions) {
          *reinterpret_cast<int64_t*>(to) = PositionOfRank(line, length, numbers, each);
        } else {
          if constexpr (std::integral<T>) each.value ^= flips ? kLowest<T> : 0;
          *reinterpret_cast<T*>(to) = each.value;
        }
      }
    }
    CopyTile(found,
             {output.data() + at[2], output.dtype(), lines.strides[2], ByteStride(output, dim)},
             tile_lines, count);
  };
  return ForEachTile(CountSteps(tiles),
                     cpu::TotalWork(std::max(input.numel(), ranks.numel()), kRankWorkPerElement),
                     elements_bytes + wanted_bytes + width * count * 8, run);
}

Maybe<void> SelectRanksOnTarget(const Tensor& input, int dim, const Tensor& ranks,
                                bool wants_positions, const Tensor& output) {
  const DType dtype = input.dtype();
  const auto select = dtype == DType::kFloat64               ? SelectRanksAs<double>
                      : IsFloat(dtype) || SizeOf(dtype) <= 2 ? SelectRanksAs<float>
                                                             : SelectRanksAs<int64_t>;
  return select(input, dim, ranks, wants_positions, output);
}

}  // namespace oneflow::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oneflow::kernels {

HWY_EXPORT(SelectRanksOnTarget);

Maybe<void> SelectRanksOnCpu(const Tensor& input, int dim, const Tensor& ranks,
                             bool wants_positions, const Tensor& output) {
  return HWY_DYNAMIC_DISPATCH(SelectRanksOnTarget)(input, dim, ranks, wants_positions, output);
}

}  // namespace oneflow::kernels
#endif
