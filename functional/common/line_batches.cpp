#include "functional/common/line_batches.h"

#include <algorithm>

#include "functional/autograd/recording.h"
#include "functional/functional.h"
#include "oneflow/core/autograd/mode.h"

namespace oneflow::functional {

Maybe<TensorTuple> InBatches(const TensorTuple& inputs, int dim,
                             absl::FunctionRef<Maybe<TensorTuple>(TensorSpan)> compute,
                             int64_t batch_elements) {
  const Tensor& largest = *std::ranges::max_element(inputs, {}, &Tensor::numel);
  const auto stays_whole = [](const Tensor& input) {
    return input.is_global() || !input.device().is_cpu() || input.numel() == 0 ||
           (autograd::ThreadMode().is_enabled && autograd::RequiresGrad(input));
  };
  if (largest.numel() <= std::max(batch_elements, dim == kNoDim ? 1 : largest.shape()[dim]) ||
      std::ranges::any_of(inputs, stays_whole))
    return compute(inputs);
  int outer = 0;
  while (outer == dim || largest.shape()[outer] == 1) ++outer;
  const int64_t size = largest.shape()[outer];
  const int64_t step = std::max<int64_t>(1, batch_elements / (largest.numel() / size));
  TensorTuple outputs;
  for (int64_t start = 0; start < size; start += step) {
    const int64_t count = std::min(step, size - start);
    TensorTuple parts;
    for (const Tensor& input : inputs)
      parts.push_back(input.shape()[outer] == 1 ? input : JUST(Narrow(input, outer, start, count)));
    parts = JUST(InBatches(parts, dim, compute, batch_elements));
    for (size_t k = 0; k < parts.size(); ++k) {
      Shape shape = parts[k].shape();
      shape[outer] = size;
      if (start == 0) outputs.push_back(JUST(NewEmpty(parts[k], shape)));
      JUST(CopyInPlace(JUST(Narrow(outputs[k], outer, start, count)), parts[k]));
    }
  }
  return outputs;
}

Maybe<Tensor> InBatchesOfLines(const Tensor& input, int dim,
                               absl::FunctionRef<Maybe<Tensor>(const Tensor&)> reduce,
                               int64_t batch_elements) {
  const auto compute = [&](TensorSpan parts) -> Maybe<TensorTuple> {
    return TensorTuple{JUST(reduce(parts[0]))};
  };
  return JUST(InBatches({input}, dim, compute, batch_elements))[0];
}

}  // namespace oneflow::functional
