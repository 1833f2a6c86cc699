#include "oneflow/user/kernels/scan/cumprod_backward.h"

#include "oneflow/core/common/integer_math.h"

namespace oneflow::kernels {
namespace {

// A CPU thread takes this many lines that lie side by side, so that it reads whole cache lines.
constexpr int64_t kLinesPerTile = 128;

template <typename T>
Maybe<void> CumProdBackwardAs(const Tensor& grad, const Tensor& input, int dim,
                              const Tensor& output) {
  const Slabs size = Slabs::Of(input.shape(), dim);
  const int64_t tile = input.device().is_cpu() ? std::min(size.width, kLinesPerTile) : 1;
  const Tensor sums = JUST(Tensor::Empty(input.shape(), DType::kFloat64, input.device()));
  const detail::CumProdBackwardLines<T> body{
      grad.data<T>(), input.data<T>(), output.data<T>(), sums.data<double>(), size, tile};
  return ForEachPosition(input.device(), size.count * CeilDiv(size.width, tile), body, {},
                         cpu::TotalWork(size.length, tile * kPositionWork));
}

}  // namespace

Maybe<void> CumProdBackward(const Tensor& grad, const Tensor& input, int dim,
                            const Tensor& output) {
  return (input.dtype() == DType::kFloat64 ? CumProdBackwardAs<double>
                                           : CumProdBackwardAs<float>)(grad, input, dim, output);
}

}  // namespace oneflow::kernels
