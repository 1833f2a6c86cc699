// The CUDA scan. A team of threads scans one segment of a line. If a line has several segments,
// their totals are computed first and scanned recursively, to give each segment its carry.

#include <algorithm>

#include "oneflow/core/common/integer_math.h"
#include "oneflow/core/device/cuda/kernel.cuh"
#include "oneflow/user/kernels/iteration/lines.h"
#include "oneflow/user/kernels/iteration/quads.cuh"
#include "oneflow/user/kernels/scan/totals.h"

namespace oneflow::kernels {
namespace {

using detail::kQuad;

constexpr int kQuadsInFlight = 2;
constexpr int kStep = kQuadsInFlight * kQuad;
// A row of up to this length is one segment, and so is read once. A thread takes this many elements
// of a longer one.
constexpr int64_t kWholeRow = 8192;
constexpr int64_t kRowElementsPerThread = 64;
// The segments' totals are too few to fill a GPU, so their own segments are short.
constexpr int64_t kTotalsPerThread = 16;
// Columns are cut into segments until there are this many threads, or each has so few elements.
constexpr int64_t kWantedThreads = 1 << 18;
constexpr int64_t kFewestColumnElements = 32;
// With this many columns, one thread for each column is faster than reading the input twice.
constexpr int64_t kEnoughColumns = 1 << 15;

struct ScanGrid {
  std::byte* input;
  DType input_dtype;
  std::byte* output;  // Null to write each segment's total to `totals` instead.
  DType output_dtype;
  void* totals;  // One for each unit. Null if there is one segment.
  // A "unit" is one segment of one line. Consecutive units read neighboring memory.
  bool by_rows;
  Axis<2> along;
  int team;
  int64_t segment_length;
  int64_t segments;
  int64_t line_count;
  FixedAxes<2> lines;
};

// Extends `carry` by the first `count` elements, one at a time, and writes each total.
template <ScanOp kOp, typename T, typename Total>
__device__ __forceinline__ void ScanInOrder(int count, detail::Quad<T>& quad, Total& carry) {
  OF_UNROLL
  for (int i = 0; i < kQuad; ++i) {
    if (i < count) carry = Combine<kOp>(carry, ElementCast<Total>(quad.elements[i]));
    quad.elements[i] = ElementCast<T>(carry);
  }
}

// Scans the team's quads by Sklansky's method, and advances `carry`. This thread's quad has `count`
// elements.
template <ScanOp kOp, typename T, typename Total>
__device__ __forceinline__ void ScanQuads(int team, int count, detail::Quad<T>& quad,
                                          Total& carry) {
  if (team == 1) return ScanInOrder<kOp>(count, quad, carry);
  Total prefixes[kQuad];
  OF_UNROLL
  for (int i = 0; i < kQuad; ++i) {
    prefixes[i] = i < count ? ElementCast<Total>(quad.elements[i]) : NoTotal<kOp, Total>();
    if (i > 0) prefixes[i] = Combine<kOp>(prefixes[i - 1], prefixes[i]);
  }
  Total all = prefixes[kQuad - 1];
  for (int distance = 1; distance < team; distance *= 2) {
    const Total other = cuda::ShuffleXor(all, distance);
    OF_UNROLL
    for (Total& prefix : prefixes) {
      if ((threadIdx.x & distance) != 0) prefix = Combine<kOp>(other, prefix);
    }
    all = Combine<kOp>(all, other);
  }
  // A product of these factors alone may overflow or underflow where the running product does not.
  // Such a team takes turns instead.
  bool takes_turns = false;
  if constexpr (kOp == ScanOp::kProduct && std::same_as<Total, double>) {
    bool is_extreme = false;
    OF_UNROLL
    for (const double prefix : prefixes)
      is_extreme |= !(0x1p-1022 <= std::fabs(prefix) && std::fabs(prefix) < HUGE_VAL);
    const unsigned extremes = __ballot_sync(0xFFFFFFFFU, is_extreme);
    const int lane = static_cast<int>(threadIdx.x % cuda::kWarpSize);
    const int member = lane & (team - 1);
    takes_turns = (extremes >> (lane - member) & 0xFFFFFFFFU >> (cuda::kWarpSize - team)) != 0;
    for (int turn = 0; extremes != 0 && turn < team; ++turn) {
      if (takes_turns && member == turn) ScanInOrder<kOp>(count, quad, carry);
      carry = cuda::ShuffleXor(carry, member ^ turn);
    }
  }
  if (takes_turns) return;
  OF_UNROLL
  for (int i = 0; i < kQuad; ++i)
    quad.elements[i] = ElementCast<T>(Combine<kOp>(carry, prefixes[i]));
  carry = Combine<kOp>(carry, all);
}

// T is the dtype that the input and the output are likely to have.
template <ScanOp kOp, typename T>
__global__ void __launch_bounds__(cuda::kBlockSize, 2)
    ScanKernel(const __grid_constant__ ScanGrid grid) {
  using Total = ops::Total<T>;
  auto* const totals = static_cast<Total*>(grid.totals);
  const int member = static_cast<int>(threadIdx.x) & (grid.team - 1);
  const int teams = cuda::kBlockSize / grid.team;
  const int64_t units = grid.segments * grid.line_count;
  for (int64_t first = int64_t{blockIdx.x} * teams; first < units;
       first += int64_t{gridDim.x} * teams) {
    const int64_t unit = first + threadIdx.x / grid.team;
    const int64_t width = grid.by_rows ? grid.segments : grid.line_count;
    const auto offsets = grid.lines.At(grid.by_rows ? unit / width : unit % width);
    const int64_t begin = (grid.by_rows ? unit % width : unit / width) * grid.segment_length;
    const int64_t end = unit < units ? grid.along.size : 0;
    const bool has_carry = grid.output != nullptr && begin > 0 && unit < units;
    Total carry = has_carry ? totals[unit - (grid.by_rows ? 1 : width)] : NoTotal<kOp, Total>();
    OF_DO_NOT_UNROLL
    for (int64_t step = 0; step < grid.segment_length; step += kStep * grid.team) {
      const auto place = [&](int j, int k) -> detail::QuadPlace {
        const int64_t i = begin + step + (j * grid.team + member) * kQuad;
        const int64_t stride = grid.along.strides[k];
        return {(k == 0 ? grid.input : grid.output) + offsets[k] + i * stride,
                k == 0 ? grid.input_dtype : grid.output_dtype, stride,
                static_cast<int>(std::clamp<int64_t>(end - i, 0, int64_t{kQuad}))};
      };
      detail::Quad<T> quads[kQuadsInFlight];
      OF_UNROLL
      for (int j = 0; j < kQuadsInFlight; ++j) quads[j] = detail::LoadQuad<T>(place(j, 0));
      OF_UNROLL
      for (int j = 0; j < kQuadsInFlight; ++j) {
        ScanQuads<kOp>(grid.team, place(j, 0).count, quads[j], carry);
        if (grid.output != nullptr) detail::StoreQuad(place(j, 1), quads[j]);
      }
    }
    if (grid.output == nullptr && unit < units && member == 0) totals[unit] = carry;
  }
}

// By rows, the order of the operations does not depend on the number of lines.
template <ScanOp kOp, typename T>
Maybe<void> Run(const Tensor& input, int dim, const Tensor& output, bool is_totals = false) {
  const LinePlan plan(input, dim, output);
  const int64_t size = plan.along.size;
  const int64_t lines = CountSteps(plan.lines);
  const auto team = static_cast<int>(
      plan.by_rows ? std::min<int64_t>(CeilPowerOfTwo(CeilDiv(size, kStep)), cuda::kWarpSize) : 1);
  int64_t longest = size;
  if (plan.by_rows && (is_totals || size > kWholeRow))
    longest = team * (is_totals ? kTotalsPerThread : kRowElementsPerThread);
  if (!plan.by_rows && lines < kEnoughColumns)
    longest = std::max(size / CeilDiv(kWantedThreads, lines), kFewestColumnElements);
  const int64_t length = RoundUp(CeilDiv(size, CeilDiv(size, longest)), int64_t{kStep} * team);
  ScanGrid grid{.input = input.data(),
                .input_dtype = input.dtype(),
                .output = output.data(),
                .output_dtype = output.dtype(),
                .totals = nullptr,
                .by_rows = plan.by_rows,
                .along = plan.along,
                .team = team,
                .segment_length = length,
                .segments = CeilDiv(size, length),
                .line_count = lines,
                .lines = FixedAxes(plan.lines)};
  const auto launch = [&] {
    return cuda::Launch(input.device().index(), ScanKernel<kOp, T>,
                        CeilDiv(grid.segments * lines, cuda::kBlockSize / team), grid);
  };
  if (grid.segments == 1) return launch();

  const Tensor totals =
      JUST(Tensor::Empty(plan.by_rows ? Shape{lines, grid.segments} : Shape{grid.segments, lines},
                         kDTypeOf<ops::Total<T>>, input.device()));
  grid.totals = totals.data();
  grid.output = nullptr;
  JUST(launch());
  JUST(Run<kOp, ops::Total<T>>(totals, plan.by_rows ? 1 : 0, totals, /*is_totals=*/true));
  grid.output = output.data();
  return launch();
}

}  // namespace

Maybe<void> ScanOnCuda(ScanOp op, const Tensor& input, int dim, const Tensor& output) {
  return VisitDType(output.dtype(), [&]<typename Element>() {
    using T = std::conditional_t<IsIntegerOrBool(kDTypeOf<Element>), int64_t, Element>;
    return op == ScanOp::kSum ? Run<ScanOp::kSum, T>(input, dim, output)
                              : Run<ScanOp::kProduct, T>(input, dim, output);
  });
}

}  // namespace oneflow::kernels
