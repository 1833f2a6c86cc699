// The CUDA scan. A team of threads scans one segment of a line. If a line has several segments,
// their totals are computed first and scanned recursively, to give each segment its carry.

#include <algorithm>

#include "oneflow/core/common/integer_math.h"
#include "oneflow/core/device/cuda/kernel.cuh"
#include "oneflow/user/kernels/iteration/convert.cuh"
#include "oneflow/user/kernels/iteration/lines.h"
#include "oneflow/user/kernels/scan/totals.h"

namespace oneflow::kernels {
namespace {

constexpr int kLoadsInFlight = 4;
// Longer segments give less parallelism. Shorter ones make more lines need three passes.
constexpr int64_t kStepsPerSegment = 128;
// With this many columns, one thread for each column fills a GPU.
constexpr int64_t kEnoughColumns = 1 << 16;

struct ScanGrid {
  const std::byte* input;
  DType input_dtype;
  std::byte* output;  // Null to write each segment's total to `totals` instead.
  DType output_dtype;
  void* totals;  // By segment and then by line. Null if there is one segment.
  Axis<2> along;
  int team;
  int64_t segment_length;
  int64_t segments;
  int64_t line_count;
  FixedAxes<2> lines;
};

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
    const auto offsets = grid.lines.At(unit % grid.line_count);
    const int64_t begin = unit / grid.line_count * grid.segment_length;
    const int64_t end = unit < units ? grid.along.size : 0;
    const bool has_carry = grid.output != nullptr && begin > 0 && unit < units;
    Total carry = has_carry ? totals[unit - grid.line_count] : NoTotal<kOp, Total>();
    for (int64_t step = 0; step < grid.segment_length; step += kLoadsInFlight * grid.team) {
      const int64_t index = begin + step + member;
      T elements[kLoadsInFlight] = {};
      OF_UNROLL
      for (int j = 0; j < kLoadsInFlight; ++j) {
        const int64_t i = index + j * grid.team;
        if (i < end)
          elements[j] =
              LoadAs<T>(grid.input + offsets[0] + i * grid.along.strides[0], grid.input_dtype);
      }
      OF_UNROLL
      for (int j = 0; j < kLoadsInFlight; ++j) {
        const int64_t i = index + j * grid.team;
        Total all = i < end ? ElementCast<Total>(elements[j]) : NoTotal<kOp, Total>();
        Total prefix = all;
        for (int distance = 1; distance < grid.team; distance *= 2) {
          const Total other = cuda::ShuffleXor(all, distance);
          if ((member & distance) != 0) prefix = Combine<kOp>(other, prefix);
          all = Combine<kOp>(all, other);
        }
        if (grid.output != nullptr && i < end) {
          StoreAs(ElementCast<T>(Combine<kOp>(carry, prefix)),
                  grid.output + offsets[1] + i * grid.along.strides[1], grid.output_dtype);
        }
        carry = Combine<kOp>(carry, all);
      }
    }
    if (grid.output == nullptr && unit < units && member == 0) totals[unit] = carry;
  }
}

template <ScanOp kOp, typename T>
Maybe<void> Run(const Tensor& input, int dim, const Tensor& output, bool may_use_teams = true) {
  const LinePlan plan(input, dim, output);
  const bool by_rows = plan.by_rows && may_use_teams;
  const int64_t lines = CountSteps(plan.lines);
  const auto team = static_cast<int>(
      by_rows ? std::min<int64_t>(CeilPowerOfTwo(plan.along.size), cuda::kWarpSize) : 1);
  const int64_t whole = RoundUp(plan.along.size, int64_t{kLoadsInFlight} * team);
  const bool is_one_segment = !by_rows && may_use_teams && lines >= kEnoughColumns;
  const int64_t length = is_one_segment ? whole : std::min(whole, team * kStepsPerSegment);
  ScanGrid grid{input.data(),
                input.dtype(),
                output.data(),
                output.dtype(),
                nullptr,
                plan.along,
                team,
                length,
                CeilDiv(plan.along.size, length),
                lines,
                FixedAxes(plan.lines)};
  const auto launch = [&] {
    return cuda::Launch(input.device().index(), ScanKernel<kOp, T>,
                        CeilDiv(grid.segments * lines, cuda::kBlockSize / team), grid);
  };
  if (grid.segments == 1) return launch();

  const Tensor totals =
      JUST(Tensor::Empty({grid.segments, lines}, kDTypeOf<ops::Total<T>>, input.device()));
  grid.totals = totals.data();
  grid.output = nullptr;
  JUST(launch());
  // The order of the operations must not depend on the number of lines.
  JUST(Run<kOp, ops::Total<T>>(totals, 0, totals, /*may_use_teams=*/false));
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
