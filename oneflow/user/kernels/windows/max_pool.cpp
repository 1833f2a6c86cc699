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
  const auto taps = [](const WindowAxis& axis, int64_t outputs) {
    return axis.taps > 0 ? std::min(axis.taps, axis.length) : CeilDiv(axis.length, outputs);
  };
  const int64_t work = cpu::TotalWork(taps(y, height) * taps(x, width), kPoolTapWork);
  const bool takes_rows =
      input.device().is_cpu() && cpu::TotalWork(width, work) <= cpu::kMinWorkPerThread;
  const int64_t run = takes_rows ? width : 1;
  return ForEachPosition(input.device(), values.numel() / run,
                         detail::MaxPoolRun<T>{input.data<T>(), values.data<T>(),
                                               indices.data<int64_t>(), y, x, height, width, run},
                         {}, run * work);
}

}  // namespace

Maybe<void> MaxPool(const Tensor& input, WindowAxis y, WindowAxis x, const Tensor& values,
                    const Tensor& indices) {
  return (input.dtype() == DType::kFloat32   ? MaxPoolAs<float>
          : input.dtype() == DType::kFloat64 ? MaxPoolAs<double>
                                             : MaxPoolAs<int64_t>)(input, y, x, values, indices);
}

}  // namespace oneflow::kernels
