#include <algorithm>
#include <numeric>

#include "oneflow/core/device/cpu/thread_pool.h"
#include "oneflow/user/kernels/simd/vectorized.h"
#include "oneflow/user/kernels/windows/convolution.h"
#include "oneflow/user/kernels/windows/tap_runs.h"

namespace oneflow::kernels::detail {
namespace {

// A weight's gradient is summed in strips of this many columns, with a total for each column. After
// this many rows, the totals move to float64.
constexpr int64_t kStripColumns = 128;
constexpr int64_t kStripRows = 256;
// In a plane of this many outputs, a tap takes long enough to check for an interrupt before each.
constexpr int64_t kLargePlane = 1 << 14;

template <typename T>
struct Planes {
  T* InputAt(int64_t plane) const {
    return call.input.data<T>() + plane * call.y.length * call.x.length;
  }
  T* OutputAt(int64_t plane) const { return call.output.data<T>() + plane * height * width; }

  void Spread(int64_t plane, bool to_output, cpu::Interruption& interruption) const {
    T* const input = InputAt(plane);
    T* const output = OutputAt(plane);
    std::fill(to_output ? output : input, to_output ? OutputAt(plane + 1) : InputAt(plane + 1),
              T{0});
    const T* weights = call.weight.data<T>() + plane % call.groups * call.y.taps * call.x.taps;
    for (int64_t ky = 0; ky < call.y.taps; ++ky) {
      for (int64_t kx = 0; kx < call.x.taps; ++kx) {
        if (height * width >= kLargePlane && interruption.ShouldStop()) return;
        const TapRuns runs(call.y, call.x, {0, height}, {0, width}, ky, kx, width);
        const T weight = *weights++;
        if (to_output) {
          runs.Each([=](int64_t o, int64_t i, int64_t /*j*/) { output[o] += weight * input[i]; });
        } else {
          runs.Each([=](int64_t o, int64_t i, int64_t /*j*/) { input[i] += weight * output[o]; });
        }
      }
    }
  }

  double Correlate(int64_t plane, int64_t ky, int64_t kx) const {
    const T* const input = InputAt(plane);
    double total = 0;
    for (int64_t row = 0; row < height; row += kStripRows) {
      for (int64_t column = 0; column < width; column += kStripColumns) {
        const IndexRange columns{column, std::min(column + kStripColumns, width)};
        const T* const output = OutputAt(plane) + row * width + column;
        T totals[kStripColumns];
        std::fill_n(totals, columns.count(), T{0});
        TapRuns(call.y, call.x, {row, std::min(row + kStripRows, height)}, columns, ky, kx, width)
            .Each([&](int64_t o, int64_t i, int64_t j) { totals[j] += output[o] * input[i]; });
        total = std::accumulate(totals, totals + columns.count(), total);
      }
    }
    return total;
  }

  const Convolution& call;
  int64_t height = call.output.shape()[2];
  int64_t width = call.output.shape()[3];
};

template <typename T>
Maybe<void> ConvolvePlanes(const Convolution& call, ConvolutionPart wanted) {
  const Planes<T> planes{call};
  const int64_t count = call.input.shape()[0] * call.groups;
  const int64_t taps = call.y.taps * call.x.taps;
  const int64_t work = cpu::TotalWork(planes.height * planes.width, 2 * sizeof(T));
  if (wanted != ConvolutionPart::kWeight) {
    cpu::Interruption interruption;
    const auto spread = [&](int64_t begin, int64_t end) {
      RunVectorized([&] {
        for (int64_t plane = begin; plane < end; ++plane)
          planes.Spread(plane, wanted == ConvolutionPart::kOutput, interruption);
      });
    };
    cpu::ParallelForRanges(count, cpu::TotalWork(work, taps), spread, &interruption);
    return std::move(interruption).Outcome();
  }
  const int64_t work_each = cpu::TotalWork(work, call.input.shape()[0]);
  return cpu::InterruptibleFor(call.groups * taps, work_each, [&](int64_t begin, int64_t end) {
    RunVectorized([&] {
      for (int64_t index = begin; index < end; ++index) {
        double total = 0;
        for (int64_t plane = index / taps; plane < count; plane += call.groups)
          total += planes.Correlate(plane, index % taps / call.x.taps, index % call.x.taps);
        call.weight.data<T>()[index] = static_cast<T>(total);
      }
    });
  });
}

}  // namespace

Maybe<void> ConvolveDepthwiseOnCpu(const Convolution& call, ConvolutionPart wanted) {
  return (call.input.dtype() == DType::kFloat32 ? ConvolvePlanes<float>
                                                : ConvolvePlanes<double>)(call, wanted);
}

}  // namespace oneflow::kernels::detail
