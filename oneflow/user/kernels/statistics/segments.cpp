#include "oneflow/user/kernels/statistics/segments.h"

#include <algorithm>
#include <bit>
#include <limits>

#include "oneflow/core/device/cpu/thread_pool.h"
#include "oneflow/user/kernels/simd/vectorized.h"

namespace oneflow::kernels {
namespace {

template <typename T>
void ShareAmongExtrema(T grad, T sign, const T* x, int64_t count, T* output) {
  // The maximum of integers vectorizes, so each element becomes one of the same order. A NaN is the
  // largest, and -0 is the same as 0.
  using Key = SignedOfSize<sizeof(T)>;
  constexpr Key kHighest = std::numeric_limits<Key>::max();
  const auto key_of = [sign](T element) -> Key {
    const auto bits = std::bit_cast<Key>(sign * element + 0);
    return IsNan(element) ? kHighest : bits < 0 ? bits ^ kHighest : bits;
  };
  Key best = std::numeric_limits<Key>::min();
  for (int64_t i = 0; i < count; ++i) best = std::max(best, key_of(x[i]));
  int64_t ties = 0;
  for (int64_t i = 0; i < count; ++i) ties += key_of(x[i]) == best ? 1 : 0;
  const T share = grad / static_cast<T>(ties);
  for (int64_t i = 0; i < count; ++i) output[i] = key_of(x[i]) == best ? share : 0;
}

template <typename T>
Maybe<void> ShareInLines(const Tensor& grad, const Tensor& data, const Tensor& offsets, bool is_max,
                         const Tensor& output) {
  const int64_t length = data.shape().back();
  const int64_t segments = grad.shape().back();
  const auto share_lines = [&](int64_t first, int64_t last) {
    for (int64_t line = first; line < last; ++line) {
      const int64_t* const bounds = offsets.data<int64_t>() + line * (segments + 1);
      T* const shares = output.data<T>() + line * length;
      int64_t begin = std::clamp<int64_t>(bounds[0], 0, length);
      std::fill_n(shares, begin, T{0});
      for (int64_t k = 0; k < segments; ++k) {
        const int64_t end = std::clamp(bounds[k + 1], begin, length);
        RunVectorized([=, own = grad.data<T>()[line * segments + k],
                       x = data.data<T>() + line * length + begin] {
          ShareAmongExtrema<T>(own, is_max ? 1 : -1, x, end - begin, shares + begin);
        });
        begin = end;
      }
      std::fill(shares + begin, shares + length, T{0});
    }
  };
  return cpu::InterruptibleFor(data.numel() / length,
                               cpu::TotalWork(length + segments, 4 * sizeof(T)), share_lines);
}

}  // namespace

Maybe<Tensor> SegmentExtremumGrad(const Tensor& grad, const Tensor& data, const Tensor& offsets,
                                  bool is_max) {
  Tensor output = JUST(Tensor::Empty(data.shape(), data.dtype(), data.device()));
  JUST((data.dtype() == DType::kFloat32
            ? ShareInLines<float>
            : ShareInLines<double>)(grad, data, offsets, is_max, output));
  return output;
}

}  // namespace oneflow::kernels
