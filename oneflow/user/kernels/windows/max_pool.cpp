#include "oneflow/user/kernels/windows/max_pool.h"

#include "oneflow/user/kernels/iteration/positions.h"

namespace oneflow::kernels {
namespace {

constexpr int64_t kPoolTapWork = 16;

template <typename T>
Maybe<void> MaxPoolAs(const Tensor& input, WindowAxis y, WindowAxis x, const Tensor& values,
                      const Tensor& indices) {
  const int64_t height = values.shape()[values.ndim() - 2];
  const int64_t width = values.shape().back();
  const int64_t run = input.device().is_cpu() ? width : 1;
  const auto taps = [](const WindowAxis& axis, int64_t outputs) {
    return axis.taps > 0 ? std::min(axis.taps, axis.length) : CeilDiv(axis.length, outputs);
  };
  return ForEachPosition(input.device(), values.numel() / run,
                         detail::MaxPoolRun<T>{input.data<T>(), values.data<T>(),
                                               indices.data<int64_t>(), y, x, height, width, run},
                         {}, cpu::TotalWork(taps(y, height) * taps(x, width), run * kPoolTapWork));
}

}  // namespace

Maybe<void> MaxPool(const Tensor& input, WindowAxis y, WindowAxis x, const Tensor& values,
                    const Tensor& indices) {
  return (input.dtype() == DType::kFloat32   ? MaxPoolAs<float>
          : input.dtype() == DType::kFloat64 ? MaxPoolAs<double>
                                             : MaxPoolAs<int64_t>)(input, y, x, values, indices);
}

}  // namespace oneflow::kernels
