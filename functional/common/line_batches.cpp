#include "functional/common/line_batches.h"

#include <algorithm>
#include <optional>

#include "functional/autograd/recording.h"
#include "functional/functional.h"

namespace oneflow::functional {

Maybe<Tensor> InBatchesOfLines(const Tensor& input, int dim,
                               absl::FunctionRef<Maybe<Tensor>(const Tensor&)> reduce) {
  if (input.is_global() || !input.device().is_cpu() || autograd::RequiresGrad(input) ||
      input.numel() <= std::max(kBatchElements, input.shape()[dim]))
    return reduce(input);
  int outer = 0;
  while (outer == dim || input.shape()[outer] == 1) ++outer;
  const int64_t size = input.shape()[outer];
  const int64_t step = std::max<int64_t>(1, kBatchElements / (input.numel() / size));
  std::optional<Tensor> output;
  for (int64_t start = 0; start < size; start += step) {
    const int64_t count = std::min(step, size - start);
    const Tensor part =
        JUST(InBatchesOfLines(JUST(Narrow(input, outer, start, count)), dim, reduce));
    if (!output.has_value()) {
      Shape shape = part.shape();
      shape[outer] = size;
      output = JUST(NewEmpty(part, shape));
    }
    JUST(CopyInPlace(JUST(Narrow(*output, outer, start, count)), part));
  }
  return *output;
}

}  // namespace oneflow::functional
