#include "oneflow/user/kernels/reduce/exact/accumulate.h"

#include <algorithm>

#include "oneflow/core/common/integer_math.h"
#include "oneflow/core/device/cpu/thread_count.h"
#include "oneflow/user/kernels/copy/copy.h"
#include "oneflow/user/kernels/iteration/positions.h"
#include "oneflow/user/kernels/reduce/reduce.h"

namespace oneflow::kernels {
namespace {

// An addition takes about as long as reading this many bytes.
constexpr int64_t kWorkPerAdd = 64;
// By columns, the CPU takes this many results at once: enough to use whole cache lines of the
// input, and few enough that the words in use stay in the L1 cache.
constexpr int64_t kColumnsAtOnce = 256;
// A segment has an accumulator of its own, which costs about as much as this many additions.
constexpr int64_t kMinSegmentLength = 128;
// With this many accumulators, a GPU has enough threads.
constexpr int64_t kGpuAccumulators = 1 << 16;

// Where the elements of the chosen results are.
struct Terms {
  Tensor offsets;  // On the CPU. The offset of each result's first element, in bytes.
  Axes<1> reduced;
  bool by_rows;
};

Maybe<Terms> LocateTerms(const Tensor& input, DimSet dims, Int64List results) {
  Axes<1> kept;
  Axes<1> reduced;
  for (int d = input.ndim() - 1; d >= 0; --d) {
    // The strides of an empty tensor, and its other sizes, may be too large to multiply.
    const Axis<1> axis = input.numel() == 0 ? Axis<1>{dims[d] ? 0 : input.shape()[d], {0}}
                                            : Axis<1>{input.shape()[d],
                                                      {input.strides()[d] * SizeOf(input.dtype())}};
    if (axis.size != 1) (dims[d] ? reduced : kept).push_back(axis);
  }
  JoinNeighbors(kept);
  Simplify(reduced);
  Tensor offsets = JUST(Tensor::Empty({std::ssize(results)}, DType::kInt64, Device::Cpu()));
  std::ranges::transform(results, offsets.data<int64_t>(),
                         [&](int64_t result) { return OffsetsAt(kept, result)[0]; });
  const bool by_rows = results.size() == 1 || Spacing(reduced[0]) <= Spacing(kept[0]);
  return Terms{std::move(offsets), reduced, by_rows};
}

// Returns how many segments to split each result's elements into, given how many would be welcome.
template <typename T>
int64_t CountSegments(const Terms& terms, int64_t wanted) {
  const int64_t count = CountSteps(terms.reduced);
  return std::max({std::min(wanted, count / kMinSegmentLength),
                   CeilDiv(count, LongAccumulator<T>::kMaxAdds), int64_t{1}});
}

// Adds the elements [begin, end) of `width` results, whose accumulators are back to back.
template <typename T>
void AddRange(const std::byte* input, const Axes<1>& reduced, const int64_t* offsets, int64_t width,
              int64_t begin, int64_t end, int64_t* words) {
  constexpr int kWords = LongAccumulator<T>::kWords;
  const auto element = [](const std::byte* at) { return *reinterpret_cast<const T*>(at); };
  const Axis<1> inner = reduced[0];
  std::fill_n(words, width * kWords, 0);
  while (begin < end) {
    const int64_t length = std::min(inner.size - begin % inner.size, end - begin);
    const std::byte* const first = input + OffsetsAt(reduced, begin)[0];
    if (width == 1) {
      const std::byte* const row = first + offsets[0];
      for (int64_t i = 0; i < length; ++i)
        LongAccumulator<T>(words).Add(element(row + i * inner.strides[0]));
    } else {
      for (int64_t i = 0; i < length; ++i) {
        const std::byte* const row = first + i * inner.strides[0];
        for (int64_t j = 0; j < width; ++j)
          LongAccumulator<T>(words + j * kWords).Add(element(row + offsets[j]));
      }
    }
    begin += length;
  }
}

// This function and the next return words of shape [segments, results, words].
template <typename T>
Maybe<Tensor> AccumulateOnCpu(const Tensor& input, const Terms& terms) {
  constexpr int kWords = LongAccumulator<T>::kWords;
  const int64_t results = terms.offsets.numel();
  const int64_t count = CountSteps(terms.reduced);
  const int64_t width =
      terms.by_rows && count >= kMinSegmentLength ? 1 : std::min(results, kColumnsAtOnce);
  const int64_t groups = CeilDiv(results, width);
  const int64_t segments = CountSegments<T>(
      terms, std::max(CeilDiv(int64_t{4} * cpu::NumThreads(), groups),
                      cpu::TotalWork(count, width * kWorkPerAdd) / cpu::kWorkBetweenInterrupts));
  const int64_t length = CeilDiv(count, segments);
  Tensor words = JUST(Tensor::Empty({segments, results, kWords}, DType::kInt64, Device::Cpu()));
  const auto run = [&](int64_t segment, int64_t first) {
    const int64_t columns = std::min(width, results - first);
    int64_t* const own = words.data<int64_t>() + (segment * results + first) * kWords;
    AddRange<T>(input.data(), terms.reduced, terms.offsets.data<int64_t>() + first, columns,
                segment * length, std::min((segment + 1) * length, count), own);
    for (int64_t j = 0; j < columns; ++j) LongAccumulator<T>(own + j * kWords).Carry();
  };
  JUST(cpu::InterruptibleFor(segments * groups, width * (length + kWords) * kWorkPerAdd,
                             [&](int64_t begin, int64_t end) {
                               for (int64_t task = begin; task < end; ++task)
                                 run(task / groups, task % groups * width);
                             }));
  return words;
}

template <typename T>
Maybe<Tensor> AccumulateOnCuda(const Tensor& input, const Terms& terms) {
  constexpr int kWords = LongAccumulator<T>::kWords;
  const int64_t results = terms.offsets.numel();
  const int64_t segments = CountSegments<T>(terms, kGpuAccumulators / results);
  const Tensor offsets = JUST(Tensor::Empty({results}, DType::kInt64, input.device()));
  JUST(Copy(terms.offsets, offsets));
  const Tensor words =
      JUST(Tensor::Empty({kWords, segments * results}, DType::kInt64, input.device()));
  const detail::AccumulateSegment<T> body{input.data(),
                                          offsets.data<int64_t>(),
                                          results,
                                          segments,
                                          CountSteps(terms.reduced),
                                          terms.by_rows,
                                          words.data<int64_t>(),
                                          FixedAxes<1>(terms.reduced)};
  JUST(ForEachPositionOnCuda(input.device().index(), segments * results, body, {}));
  return words.View(
      {segments, results, kWords},
      {terms.by_rows ? 1 : results, terms.by_rows ? segments : 1, segments * results});
}

}  // namespace

Maybe<Tensor> Accumulate(const Tensor& input, DimSet dims, Int64List results) {
  const Terms terms = JUST(LocateTerms(input, dims, results));
  Tensor segments = JUST(VisitDType(input.dtype(), [&]<typename T>() -> Maybe<Tensor> {
    if constexpr (FloatElement<T>) {
      if constexpr (kWithCuda) {
        if (input.device().is_cuda()) return AccumulateOnCuda<T>(input, terms);
      }
      return AccumulateOnCpu<T>(input, terms);
    } else {
      RETURN_ERROR() << "there is no long accumulator for " << input.dtype();
    }
  }));
  const Shape shape = {segments.shape()[1], segments.shape()[2]};
  if (segments.shape()[0] == 1 && segments.is_contiguous())
    return segments.View(shape, ContiguousStrides(shape));
  Tensor sums = JUST(Tensor::Empty(shape, DType::kInt64, input.device()));
  JUST(Reduce({Reduction::kSum, segments, DimSet(1), {&sums, nullptr}}));
  return sums;
}

}  // namespace oneflow::kernels
