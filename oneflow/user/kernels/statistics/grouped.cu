// The CUDA engine of the grouped reductions. It sorts the labels, so that a thread can fold one
// piece of one group of one line in a fixed order, without atomics.

#include <algorithm>

#include "oneflow/user/kernels/copy/line_tiles.h"
#include "oneflow/user/kernels/iteration/convert.cuh"
#include "oneflow/user/kernels/iteration/positions.cuh"
#include "oneflow/user/kernels/sort/sort.h"
#include "oneflow/user/kernels/statistics/accumulators-inl.h"
#include "oneflow/user/kernels/statistics/grouped.h"

namespace oneflow::kernels {
namespace {

// Groups are cut into pieces until this many threads have work, or the pieces get this short. One
// thread merges a group's pieces, which limits their number.
constexpr int64_t kWantedThreads = 1 << 17;
constexpr int64_t kMinPieceLength = 32;
constexpr int64_t kMaxPieces = 4096;

// Finds where each group starts in a line's sorted order, and where the last one ends.
struct FindGroupStarts {
  __device__ void operator()(int64_t position, KernelContext /*context*/) const {
    const int64_t group = position % (groups + 1);
    const int64_t line = position / (groups + 1);
    const std::byte* const own = labels + lines.At(line)[0];
    int64_t low = 0;
    for (int64_t high = length; low < high;) {
      const int64_t middle = low + (high - low) / 2;
      if (*reinterpret_cast<const int64_t*>(own + order[line * length + middle] * stride) < group) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    starts[position] = low;
  }

  const std::byte* labels;
  int64_t stride;
  int64_t length;
  int64_t groups;
  const int64_t* order;
  int64_t* starts;
  FixedAxes<1> lines;
};

template <typename A>
struct FoldGroupPieces {
  using Lane = typename A::Lane;

  __device__ void operator()(int64_t position, KernelContext /*context*/) const {
    const auto at = lines.At(position % line_count);
    const int64_t group = position / line_count % groups;
    const int64_t piece = position / line_count / groups;
    const int64_t* const bounds = starts + at[1] * (groups + 1) + group;
    auto state = accumulator.template Empty<Lane>();
    for (int64_t i = bounds[0] + piece; i < bounds[1]; i += pieces) {
      const std::byte* const address = input + at[0] + order[at[1] * length + i] * stride;
      state =
          accumulator.Fold(state, dtype == DType::kFloat32
                                      ? ElementCast<Lane>(*reinterpret_cast<const float*>(address))
                                      : LoadAs<Lane>(address, dtype));
    }
    const int64_t results = line_count * groups;
    one_lane::StoreState(state, states + piece * A::kParts * results + at[2] + group * group_stride,
                         results);
  }

  A accumulator;
  const std::byte* input;
  DType dtype;
  int64_t stride;
  int64_t length;
  const int64_t* order;
  const int64_t* starts;
  Lane* states;
  int64_t groups;
  int64_t group_stride;
  int64_t pieces;
  int64_t line_count;
  FixedAxes<3> lines;  // Strides: {bytes of input, lines of labels, results}.
};

template <typename A>
struct MergePieces {
  __device__ void operator()(int64_t result, KernelContext /*context*/) const {
    one_lane::MergePiecesOf(accumulator, states, result);
  }

  A accumulator;
  PieceStates states;
};

}  // namespace

Maybe<void> detail::MergePiecesOnCuda(const Statistic& statistic, DType lane,
                                      const PieceStates& states, int device) {
  return one_lane::VisitAccumulator(statistic, lane, [&]<typename A>(A accumulator) {
    return ForEachPositionOnCuda(device, states.results, MergePieces<A>{accumulator, states}, {});
  });
}

Maybe<Tensor> detail::FoldGroupsOnCuda(const GroupCall& call) {
  const Tensor& input = call.input;
  const Device device = input.device();
  const int last = input.ndim() - 1;
  const int64_t length = input.shape()[call.dim];
  const Tensor labels = JUST(WithSwappedDims(call.labels, call.dim, last));
  const Tensor order = JUST(ArgSort(labels, length, /*descending=*/false));
  Shape label_lines = labels.shape();
  label_lines.back() = 1;
  const int64_t label_line_count = JUST(CountElements(label_lines));
  const Tensor starts =
      JUST(Tensor::Empty({label_line_count, call.groups + 1}, DType::kInt64, device));
  JUST(ForEachPositionOnCuda(
      device.index(), starts.numel(),
      FindGroupStarts{labels.data(), ByteStride(labels, last), length, call.groups,
                      order.data<int64_t>(), starts.data<int64_t>(),
                      FixedAxes(RowMajorAxes<1>(label_lines, {&labels}))},
      {}));

  Strides label_strides = ContiguousStrides(label_lines);
  std::swap(label_strides[call.dim], label_strides[last]);
  const Strides result_strides = ContiguousStrides(call.ResultShape());
  Axes<3> lines;
  for (int d = last; d >= 0; --d) {
    if (d == call.dim || input.shape()[d] == 1) continue;
    lines.push_back({input.shape()[d],
                     {ByteStride(input, d), call.labels.shape()[d] > 1 ? label_strides[d] : 0,
                      result_strides[d]}});
  }
  Simplify(lines);
  const int64_t results = JUST(CountElements(call.ResultShape()));
  const int64_t pieces = std::clamp<int64_t>(
      std::min(length / call.groups / kMinPieceLength, kWantedThreads / results), 1, kMaxPieces);
  return one_lane::VisitAccumulator(
      call.statistic, call.lane, [&]<typename A>(A accumulator) -> Maybe<Tensor> {
        Tensor states = JUST(Tensor::Empty({pieces, A::kParts, results}, call.lane, device));
        JUST(ForEachPositionOnCuda(
            device.index(), pieces * results,
            FoldGroupPieces<A>{
                accumulator, input.data(), input.dtype(), ByteStride(input, call.dim), length,
                order.data<int64_t>(), starts.data<int64_t>(), states.data<typename A::Lane>(),
                call.groups, result_strides[call.dim], pieces, CountSteps(lines), FixedAxes(lines)},
            {}));
        return states;
      });
}

}  // namespace oneflow::kernels
