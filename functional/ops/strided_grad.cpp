#include "functional/ops/strided_grad.h"

#include <algorithm>

#include "functional/autograd/formula_helpers.h"
#include "functional/functional.h"

namespace oneflow::functional {

Maybe<Tensor> StridedPositions(Int64List size, Int64List stride, int64_t offset,
                               const Tensor& model) {
  if (std::ranges::count(size, 0) > 0) return NewZeros(model, size, DType::kInt64);
  Tensor positions = JUST(NewFull(model, {}, offset, DType::kInt64));
  for (size_t d = 0; d < size.size(); ++d)
    positions =
        JUST(Add(JUST(Unsqueeze(positions, -1)), JUST(Positions({size[d]}, model)), stride[d]));
  return positions;
}

Maybe<Tensor> RestrideGrad(const Tensor& grad, const TensorSpec& input, Int64List input_stride,
                           Int64List stride, int64_t offset) {
  if (grad.numel() == 0 || std::ranges::count(input.shape, 0) > 0) return ZerosOf(input);
  // The memory from `low` to `high` holds both the input and the view.
  int64_t low = 0;
  int64_t high = 0;
  for (size_t d = 0; d < input_stride.size(); ++d)
    (input_stride[d] < 0 ? low : high) += (input.shape[d] - 1) * input_stride[d];
  int64_t last = offset;
  for (size_t d = 0; d < stride.size(); ++d) last += (grad.shape()[d] - 1) * stride[d];
  low = std::min(low, offset);
  const auto add_up = [size = std::max(high, last) - low + 1](
                          const Tensor& values, const Tensor& positions) -> Maybe<Tensor> {
    const Tensor index = JUST(Flatten(positions));
    return IndexAddInPlace(JUST(NewZeros(values, {size})), 0, index, JUST(Flatten(values)));
  };
  const Tensor written = JUST(StridedPositions(grad.shape(), stride, offset - low, grad));
  if (low == 0 && last <= high && input_stride == Int64List(ContiguousStrides(input.shape)))
    return Reshape(JUST(add_up(grad, written)), input.shape);
  const Tensor read = JUST(StridedPositions(input.shape, input_stride, -low, grad));
  Tensor total = JUST(TakeFlat(JUST(add_up(grad, written)), read));
  if (!MayOverlapItself(input.shape, Strides(input_stride.begin(), input_stride.end())))
    return total;
  return Div(total, JUST(TakeFlat(JUST(add_up(JUST(OnesLike(read)), read)), read)));
}

}  // namespace oneflow::functional
