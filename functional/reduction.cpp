#include "functional/reduction.h"

namespace oneflow::functional {

Maybe<std::array<Tensor, 2>> Reducing::Both(Kind kind, DType first, DType second) const {
  const Tensor a = JUST(EmptyResult(first));
  const Tensor b = JUST(EmptyResult(second));
  JUST(kernels::Reduce({kind, input_, dims_, {&a, &b}, read_as_, scalar_}));
  return std::array{a, b};
}

Maybe<Tensor> Reducing::One(Kind kind, int which, DType dtype) const {
  Tensor output = JUST(EmptyResult(dtype));
  std::array<const Tensor*, 2> outputs{};
  outputs[which] = &output;
  JUST(kernels::Reduce({kind, input_, dims_, outputs, read_as_, scalar_}));
  return output;
}

Maybe<Tensor> Reducing::EmptyResult(DType dtype) const {
  Shape shape;
  for (int d = 0; d < input_.ndim(); ++d) {
    if (!dims_[d] || keepdim_) shape.push_back(dims_[d] ? 1 : input_.shape()[d]);
  }
  return Tensor::Empty(std::move(shape), dtype, input_.device());
}

Maybe<void> CheckNotEmptyAlong(const Shape& shape, DimSet dims, ErrorKind kind) {
  for (size_t d = 0; d < shape.size(); ++d) {
    CHECK_OR_RETURN(!dims[d] || shape[d] != 0)
        << Error(kind) << "Expected reduction dim " << d
        << " to have non-zero size, but the input has shape " << ToString(shape);
  }
  return Ok();
}

}  // namespace oneflow::functional
