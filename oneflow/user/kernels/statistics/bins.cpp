#include "oneflow/user/kernels/statistics/bins.h"

#include <cmath>
#include <limits>

#include "oneflow/user/kernels/copy/line_tiles.h"
#include "oneflow/user/kernels/generate/generate.h"
#include "oneflow/user/kernels/index/histogram.h"
#include "oneflow/user/kernels/iteration/positions.h"
#include "oneflow/user/kernels/simd/vectorized.h"

namespace oneflow::kernels {
namespace {

constexpr int64_t kBinWorkPerElement = 32;
// A thread has its own counts, which pay only if it has this many elements for each.
constexpr int64_t kMinElementsPerCount = 16;

template <typename T>
detail::BinFinder<T> FinderOf(const EqualBins& bins) {
  constexpr double kShrink = 0.25 / kMaxBins;
  const bool is_huge = std::max(-bins.low, bins.high) > std::numeric_limits<T>::max() * kShrink;
  return {static_cast<T>(bins.low), static_cast<T>(bins.high),
          static_cast<T>(is_huge ? kShrink : 1), static_cast<int32_t>(bins.count),
          bins.edges.has_value() ? bins.edges->data<T>() : nullptr};
}

template <typename T>
Maybe<Tensor> CountOnCpu(const Tensor& input, const EqualBins& bins) {
  const int64_t work = cpu::TotalWork(input.numel(), kBinWorkPerElement);
  const auto threads = static_cast<int>(std::clamp<int64_t>(
      input.numel() / kMinElementsPerCount / bins.count, 1, cpu::ThreadsFor(work)));
  const int64_t pitch = RoundUp(bins.count + 1, cpu::kCacheLine);
  const Tensor tables = JUST(Tensor::Empty({threads, pitch}, DType::kInt64, input.device()));
  JUST(Fill(0, tables));
  const BlockGrid<1> grid({&input}, kBlockElements);
  const auto count = [&](int64_t begin, int64_t end, int thread_index) {
    const detail::BinFinder<T> finder = FinderOf<T>(bins);
    int64_t* const counts = tables.data<int64_t>() + thread_index * pitch;
    T elements[kBlockElements];
    int32_t guesses[kBlockElements];
    grid.Visit(begin, end, [&](const std::array<Block, 1>& blocks, int64_t rows, int64_t columns) {
      CopyBlock(blocks[0], Block::Dense(elements, kDTypeOf<T>, columns), rows, columns);
      const int64_t size = rows * columns;
      RunVectorized([&, finder] {
        for (int64_t i = 0; i < size; ++i) guesses[i] = finder.Guess(elements[i]);
      });
      for (int64_t i = 0; i < size; ++i) ++counts[finder.Corrected(guesses[i], elements[i])];
    });
  };
  const BlockingRegion region(work >= cpu::kBlockingWork);
  cpu::Interruption interruption;
  cpu::ParallelForParts(grid.count(), cpu::TasksFor(work, threads), threads, count, &interruption);
  JUST(std::move(interruption).Outcome());
  int64_t* const totals = tables.data<int64_t>();
  for (int thread = 1; thread < threads; ++thread) {
    for (int64_t bin = 0; bin < bins.count; ++bin) totals[bin] += totals[thread * pitch + bin];
  }
  return tables.View({bins.count}, {1});
}

template <typename T>
Maybe<void> FindAs(const Tensor& elements, const EqualBins& bins, const Tensor& found) {
  detail::BinFinder<T> finder = FinderOf<T>(bins);
  finder.elements = elements.data<T>();
  finder.found = found.data<int64_t>();
  return ForEachPosition(elements.device(), elements.numel(), finder);
}

}  // namespace

Maybe<Tensor> FindBins(const Tensor& input, const EqualBins& bins) {
  Tensor found = JUST(Tensor::Empty({input.numel()}, DType::kInt64, input.device()));
  if (input.numel() == 0) return found;
  Tensor elements = input;
  if (!input.is_contiguous() || input.dtype() != bins.dtype) {
    elements = JUST(Tensor::Empty(input.shape(), bins.dtype, input.device()));
    JUST(Copy(input, elements));
  }
  JUST((bins.dtype == DType::kFloat32 ? FindAs<float> : FindAs<double>)(elements, bins, found));
  return found;
}

Maybe<Tensor> CountInBins(const Tensor& input, const EqualBins& bins) {
  if (input.device().is_cpu() && input.numel() > 0)
    return (bins.dtype == DType::kFloat32 ? CountOnCpu<float> : CountOnCpu<double>)(input, bins);
  const Tensor counts = JUST(Tensor::Empty({bins.count + 1}, DType::kInt64, input.device()));
  JUST(Fill(0, counts));
  JUST(AddToBins(JUST(FindBins(input, bins)), std::nullopt, counts));
  return counts.View({bins.count}, {1});
}

}  // namespace oneflow::kernels
