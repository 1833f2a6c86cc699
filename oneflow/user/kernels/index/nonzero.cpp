#include "oneflow/user/kernels/index/nonzero.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "oneflow/core/common/integer_math.h"
#include "oneflow/user/kernels/iteration/positions.h"

namespace oneflow::kernels {
namespace {

constexpr int64_t kChunk = 1 << 15;

Maybe<Tensor> FlatNonzeroOnCpu(const Tensor& mask) {
  const auto* const bytes = mask.data<uint8_t>();
  const int64_t chunks = CeilDiv(mask.numel(), kChunk);
  const auto end_of = [&](int64_t chunk) { return std::min(mask.numel(), (chunk + 1) * kChunk); };
  std::vector<int64_t> starts(chunks + 1);
  JUST(cpu::InterruptibleFor(chunks, kChunk, [&](int64_t begin, int64_t end) {
    for (int64_t chunk = begin; chunk < end; ++chunk) {
      uint16_t count = 0;
      for (int64_t i = chunk * kChunk, stop = end_of(chunk); i < stop; ++i) count += bytes[i] != 0;
      starts[chunk + 1] = count;
    }
  }));
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  Tensor output = JUST(Tensor::Empty({starts.back()}, DType::kInt64, mask.device()));
  JUST(cpu::InterruptibleFor(
      chunks, 16 * kChunk, [&, positions = output.data<int64_t>()](int64_t begin, int64_t end) {
        for (int64_t chunk = begin; chunk < end; ++chunk) {
          // To avoid a branch, every position is written, and the cursor advances only for a true
          // one. The counts bound the loop, even if another thread has changed the mask.
          int64_t next = starts[chunk];
          const int64_t full = starts[chunk + 1];
          for (int64_t i = chunk * kChunk, stop = end_of(chunk); i < stop && next < full; ++i) {
            positions[next] = i;
            next += bytes[i] != 0;
          }
          std::fill(positions + next, positions + full, 0);
        }
      }));
  return output;
}

}  // namespace

Maybe<Tensor> FlatNonzero(const Tensor& mask) {
  if (mask.numel() == 0) return Tensor::Empty({0}, DType::kInt64, mask.device());
  if constexpr (kWithCuda) {
    if (mask.device().is_cuda()) return detail::FlatNonzeroOnCuda(mask);
  }
  return FlatNonzeroOnCpu(mask);
}

Maybe<Tensor> Unravel(const Tensor& positions, const Shape& shape) {
  const auto ndim = static_cast<int>(shape.size());
  if (ndim == 1) return positions.View({positions.numel(), 1}, {1, 1});
  Tensor output = JUST(Tensor::Empty({positions.numel(), ndim}, DType::kInt64, positions.device()));
  if (output.numel() == 0) return output;
  detail::UnravelOne body{positions.data<int64_t>(), output.data<int64_t>(), ndim, {}};
  std::ranges::transform(shape, body.shape.begin(), Divisor::Of);
  JUST(ForEachPosition(positions.device(), positions.numel(), body));
  return output;
}

}  // namespace oneflow::kernels
