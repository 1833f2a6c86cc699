#include "functional/reduction.h"

namespace oneflow::functional {

Maybe<Tensor> EmptyReduced(const Tensor& input, DimSet dims, bool keepdim, DType dtype) {
  Shape shape;
  for (int d = 0; d < input.ndim(); ++d) {
    if (!dims[d] || keepdim) shape.push_back(dims[d] ? 1 : input.shape()[d]);
  }
  return Tensor::Empty(std::move(shape), dtype, input.device());
}

Maybe<void> CheckNotEmptyAlong(const Shape& shape, OptionalInt32List dim, DimSet dims) {
  for (size_t d = 0; d < shape.size(); ++d) {
    CHECK_OR_RETURN(!dims[d] || shape[d] != 0)
        << (dim.has_value() ? Error::IndexError() : Error::RuntimeError())
        << "Expected reduction dim " << d << " to have non-zero size, but the input has shape "
        << ToString(shape);
  }
  return Ok();
}

}  // namespace oneflow::functional
