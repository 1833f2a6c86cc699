#include "functional/ops/pooling_grad.h"

#include "functional/autograd/formula_helpers.h"
#include "functional/functional.h"

namespace oneflow::functional {

Maybe<Tensor> MaxPoolGrad(const Tensor& grad, const Tensor& indices, const TensorSpec& input) {
  const Tensor zeros = JUST(Flatten(JUST(ZerosOf(input)), -2));
  const Tensor places = JUST(Flatten(indices, -2));
  const Tensor terms = JUST(Flatten(grad, -2));
  return Reshape(JUST(ScatterAdd(zeros, -1, places, terms)), input.shape);
}

Maybe<Tensor> ResampleGrad(const Tensor& grad, Int64List input_shape, int32_t dim,
                           std::string_view filter, Int64List window, double step, double offset,
                           bool transposed) {
  return Resample(grad, dim, input_shape[JUST(WrapDim(dim, grad.ndim()))], filter, window, step,
                  offset, !transposed);
}

}  // namespace oneflow::functional
