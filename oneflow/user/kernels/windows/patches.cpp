#include "oneflow/user/kernels/windows/patches.h"

#include "oneflow/user/kernels/iteration/positions.h"
#include "oneflow/user/kernels/simd/vectorized.h"
#include "oneflow/user/kernels/windows/tap_runs.h"

namespace oneflow::kernels::detail {
namespace {

// Calls `move(runs, plane, tap)` for each tap of each plane. One thread gets all the taps of a
// channel.
template <typename T, typename Move>
Maybe<void> ForEachTap(const Patches<T>& p, const Move& move) {
  const int64_t work =
      p.y.taps * p.x.taps * p.count * p.area() * 4 * static_cast<int64_t>(sizeof(T));
  return cpu::InterruptibleFor(p.channels, work, [&](int64_t begin, int64_t end) {
    RunVectorized([&] {
      for (int64_t channel = begin; channel < end; ++channel) {
        for (int64_t tap = 0; tap < p.y.taps * p.x.taps; ++tap) {
          const int64_t ky = tap / p.x.taps;
          const int64_t kx = tap % p.x.taps;
          const TapRuns runs(p.y, p.x, p.rows, p.columns, ky, kx, p.columns.count());
          for (int64_t image = 0; image < p.count; ++image)
            move(runs, p.PlaneOf(image, channel), p.TapOf(image, channel, ky, kx));
        }
      }
    });
  });
}

IndexRange InputsCovered(const WindowAxis& axis, IndexRange outputs) {
  return {std::clamp<int64_t>(axis.InputOf(outputs.begin, 0), 0, axis.length),
          std::clamp<int64_t>(axis.InputOf(outputs.end - 1, axis.taps - 1) + 1, 0, axis.length)};
}

}  // namespace

template <typename T>
Maybe<void> GatherPatches(Device device, const Patches<T>& patches) {
  const int64_t area = patches.area();
  if constexpr (kWithCuda) {
    const int64_t windows = patches.channels * patches.count * area;
    if (device.is_cuda() && windows > 0)
      return ForEachPositionOnCuda(device.index(), windows, GatherPatchElement<T>{patches}, {});
    if (device.is_cuda()) return Ok();
  }
  return ForEachTap(patches, [area](const TapRuns& runs, const T* plane, T* tap) {
    if (runs.count() < area) std::fill_n(tap, area, T{0});
    runs.Each([=](int64_t output, int64_t input, int64_t /*j*/) { tap[output] = plane[input]; });
  });
}

template <typename T>
Maybe<void> AddPatches(Device device, const Patches<T>& patches) {
  const IndexRange rows = InputsCovered(patches.y, patches.rows);
  const IndexRange columns = InputsCovered(patches.x, patches.columns);
  const int64_t covered = patches.count * patches.channels * rows.count() * columns.count();
  if (covered == 0) return Ok();
  if constexpr (kWithCuda) {
    if (device.is_cuda())
      return ForEachPositionOnCuda(device.index(), covered,
                                   AddPatchElements<T>{patches, rows, columns}, {});
  }
  return ForEachTap(patches, [](const TapRuns& runs, T* plane, const T* tap) {
    runs.Each([=](int64_t output, int64_t input, int64_t /*j*/) { plane[input] += tap[output]; });
  });
}

template Maybe<void> GatherPatches(Device, const Patches<float>&);
template Maybe<void> GatherPatches(Device, const Patches<double>&);
template Maybe<void> AddPatches(Device, const Patches<float>&);
template Maybe<void> AddPatches(Device, const Patches<double>&);

}  // namespace oneflow::kernels::detail
