// The CUDA engine. A thread takes one "chunk" of a block of one line. If a block has several
// chunks, two earlier launches find the state of each, and then the states before and after each.

#include "oneflow/user/kernels/copy/line_tiles.h"
#include "oneflow/user/kernels/iteration/convert.cuh"
#include "oneflow/user/kernels/iteration/positions.cuh"
#include "oneflow/user/kernels/statistics/accumulators-inl.h"
#include "oneflow/user/kernels/statistics/moving.h"

namespace oneflow::kernels {
namespace {

// A thread keeps this many suffixes in local memory.
constexpr int64_t kWindowChunk = 32;

template <typename A>
struct WindowChunks {
  using State = one_lane::Parts<double, A::kParts>;
  enum Stage { kTotals, kNeighbors, kResults };

  __device__ void operator()(int64_t position, KernelContext /*context*/) const {
    const int64_t line = position % line_count;
    if (stage == kNeighbors)
      return FindNeighbors(position / line_count * chunks * line_count + line);
    const int64_t block = position / line_count / chunks;
    const int64_t top = position / line_count % chunks * kWindowChunk;
    const int64_t rows = window.length - top < kWindowChunk ? window.length - top : kWindowChunk;
    const int64_t start = block * window.length + top;
    if (stage == kResults && start >= along.size) return;
    const auto offsets = lines.At(line);
    const auto element = [&](int64_t padded) {
      const int64_t i = padded - window.lead;
      if (i < 0 || i >= along.size) return A::kNan;
      const std::byte* const address = input + offsets[0] + i * along.strides[0];
      return input_dtype == DType::kFloat32 ? double{*reinterpret_cast<const float*>(address)}
                                            : LoadAs<double>(address, input_dtype);
    };

    const bool has_neighbors = stage == kResults && chunks > 1;
    State suffixes[kWindowChunk];
    State suffix = has_neighbors ? after[position] : A::template Empty<double>();
    for (int64_t i = rows - 1; i >= 0; --i)
      suffixes[i] = suffix = accumulator.Fold(suffix, element(start + i));
    if (stage == kTotals) {
      after[position] = suffix;
      return;
    }
    State prefix =
        has_neighbors ? before[position + chunks * line_count] : A::template Empty<double>();
    for (int64_t i = 0; i < rows && start + i < along.size; ++i) {
      StoreAs(one_lane::Finish(accumulator, A::Merge(suffixes[i], prefix)),
              output + offsets[1] + (start + i) * along.strides[1], output_dtype);
      prefix = accumulator.Fold(prefix, element(start + i + window.length));
    }
  }

  // Turns the totals of one block's chunks, which are in `after`, into `before` and `after`.
  __device__ void FindNeighbors(int64_t first) const {
    State state = A::template Empty<double>();
    for (int64_t chunk = 0; chunk < chunks; ++chunk) {
      before[first + chunk * line_count] = state;
      state = A::Merge(state, after[first + chunk * line_count]);
    }
    state = A::template Empty<double>();
    for (int64_t chunk = chunks - 1; chunk >= 0; --chunk) {
      const State total = after[first + chunk * line_count];
      after[first + chunk * line_count] = state;
      state = A::Merge(state, total);
    }
  }

  A accumulator;
  const std::byte* input;
  DType input_dtype;
  std::byte* output;
  DType output_dtype;
  Window window;
  Axis<2> along;
  int64_t chunks;  // Of a block.
  int64_t line_count;
  FixedAxes<2> lines;
  // By block, chunk and line.
  State* before = nullptr;
  State* after = nullptr;
  Stage stage = kResults;
};

}  // namespace

Maybe<void> detail::ReduceWindowsOnCuda(const Statistic& statistic, const Tensor& input, int dim,
                                        Window window, const Tensor& output) {
  const Axes<2> lines = AxesOfLines<2>({&input, &output}, dim);
  const Axis<2> along{input.shape()[dim], {ByteStride(input, dim), ByteStride(output, dim)}};
  const int64_t chunks = CeilDiv(window.length, kWindowChunk);
  const int64_t blocks = CeilDiv(along.size, window.length);
  const int64_t line_count = CountSteps(lines);
  return one_lane::VisitMovingAccumulator(statistic, [&]<typename A>(A accumulator) -> Maybe<void> {
    using Body = WindowChunks<A>;
    Body body{accumulator, input.data(), input.dtype(), output.data(), output.dtype(),
              window,      along,        chunks,        line_count,    FixedAxes(lines)};
    const auto launch = [&](typename Body::Stage stage, int64_t count) {
      body.stage = stage;
      return ForEachPositionOnCuda(input.device().index(), count, body, {});
    };
    if (chunks == 1) return launch(Body::kResults, blocks * line_count);
    // The prefixes of the last block's windows are in one more block.
    const int64_t totals = (blocks + 1) * chunks * line_count;
    const Tensor states =
        JUST(Tensor::Empty({2, totals, A::kParts}, DType::kFloat64, input.device()));
    body.before = reinterpret_cast<typename Body::State*>(states.data());
    body.after = body.before + totals;
    JUST(launch(Body::kTotals, totals));
    JUST(launch(Body::kNeighbors, totals / chunks));
    return launch(Body::kResults, blocks * chunks * line_count);
  });
}

}  // namespace oneflow::kernels
