// Reduces a tensor without Python, and prints an error with its frames.
#include <iostream>

#include "functional/functional.h"

namespace {

using oneflow::Maybe;
using oneflow::Tensor;
namespace flow = oneflow::functional;

Maybe<void> PrintSums(int32_t dim) {
  const Tensor matrix = JUST(flow::Reshape(JUST(flow::ArangeFromZero(6)), {2, 3}));
  const Tensor sums = JUST(flow::ReduceSum(matrix, {dim}));
  std::cout << "the sums along dimension " << dim << " are";
  for (const Tensor& sum : JUST(flow::Unbind(sums))) std::cout << " " << JUST(flow::Item(sum));
  std::cout << "\n";
  return oneflow::Ok();
}

}  // namespace

int main() {
  for (const int32_t dim : {1, 2}) {
    if (const Maybe<void> outcome = PrintSums(dim); !outcome.IsOk())
      std::cout << outcome.error() << "\n";
  }
}
