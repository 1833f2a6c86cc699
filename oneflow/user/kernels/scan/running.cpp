#include "oneflow/user/kernels/scan/running.h"

#include "oneflow/user/kernels/copy/line_tiles.h"
#include "oneflow/user/kernels/iteration/positions.h"

namespace oneflow::kernels {
namespace {

// The CPU scans this many neighboring lines together, so that it reads long runs of memory.
constexpr int64_t kRunningColumns = 1024;
constexpr int64_t kElementsBetweenInterrupts = 1 << 20;
// On a GPU, a shorter chunk would not pay for the further launches.
constexpr int64_t kMinChunkLength = 64;

template <typename Op>
Maybe<void> RunningOnCpu(const Op& given, Slabs slabs) {
  using State = typename Op::State;
  const int64_t width = std::min(slabs.width, kRunningColumns);
  const int64_t tiles = CeilDiv(slabs.width, width);
  const int64_t rows_at_once = kElementsBetweenInterrupts / width;
  const auto run = [&](int64_t task, std::byte* scratch, cpu::Interruption& interruption) {
    const Op op = given;  // This copy is known not to alias the stores.
    auto* const states = reinterpret_cast<State*>(scratch);
    const int64_t column = task % tiles * width;
    const int64_t columns = std::min(width, slabs.width - column);
    const int64_t first = task / tiles * slabs.length * slabs.width + column;
    for (int64_t j = 0; j < columns; ++j) op.Store(first + j, states[j] = op.Lift(first + j, 0));
    for (int64_t top = 1; top < slabs.length; top += rows_at_once) {
      if (top > 1 && interruption.ShouldStop()) return;
      const int64_t bottom = std::min(slabs.length, top + rows_at_once);
      if (slabs.width == 1) {
        State state = states[0];
        for (int64_t row = top; row < bottom; ++row)
          op.Store(first + row, state = op.Merge(state, op.Lift(first + row, row)));
        states[0] = state;
        continue;
      }
      for (int64_t row = top; row < bottom; ++row) {
        const int64_t offset = first + row * slabs.width;
        for (int64_t j = 0; j < columns; ++j)
          op.Store(offset + j, states[j] = op.Merge(states[j], op.Lift(offset + j, row)));
      }
    }
  };
  return ForEachTile(slabs.count * tiles,
                     cpu::TotalWork(slabs.count * slabs.length * slabs.width, Op::kWork),
                     width * sizeof(State), run);
}

template <typename Op>
Maybe<void> Running(const Op& op, const Tensor& input, int dim) {
  if (input.numel() == 0) return Ok();
  const Slabs slabs = Slabs::Of(input.shape(), dim);
  const Device device = input.device();
  if (device.is_cpu()) return RunningOnCpu(op, slabs);

  using Body = detail::ScanChunks<Op>;
  const int64_t lines = slabs.count * slabs.width;
  const int64_t chunk_length =
      std::max(kMinChunkLength, static_cast<int64_t>(std::sqrt(static_cast<double>(slabs.length))));
  const int64_t chunks = CeilDiv(slabs.length, chunk_length);
  const Buffer totals =
      JUST(Buffer::Allocate(device, chunks > 1 ? chunks * lines * sizeof(typename Op::State) : 0));
  const auto launch = [&](typename Body::Stage stage, int64_t count) {
    return ForEachPosition(
        device, count,
        Body{op, slabs, chunk_length, reinterpret_cast<typename Op::State*>(totals.data()), stage});
  };
  if (chunks > 1) {
    JUST(launch(Body::kTotals, chunks * lines));
    JUST(launch(Body::kCarries, lines));
  }
  return launch(Body::kResults, chunks * lines);
}

}  // namespace

Maybe<void> RunningExtrema(bool largest, const Tensor& input, int dim, const Tensor& values,
                           const Tensor& indices) {
  const auto run = [&]<typename T>(T) {
    return Running(detail::RunningExtremum<T>{input.data<T>(), values.data<T>(),
                                              indices.data<int64_t>(), largest},
                   input, dim);
  };
  if (input.dtype() == DType::kInt64) return run(int64_t{});
  return input.dtype() == DType::kFloat32 ? run(float{}) : run(double{});
}

Maybe<void> RunningLogSumExp(const Tensor& input, int dim, const Tensor& values) {
  const auto run = [&]<typename T>(T) {
    return Running(detail::RunningLogSum<T>{input.data<T>(), values.data<T>()}, input, dim);
  };
  return input.dtype() == DType::kFloat32 ? run(float{}) : run(double{});
}

}  // namespace oneflow::kernels
