#include "oneflow/core/global/state.h"

namespace oneflow::global {

Tensor MakeTensor(Shape shape, State state) {
  // The stride of a dimension of size 1 is arbitrary, so normalize it to match longer shards.
  const Strides row_major = ContiguousStrides(state.piece.shape());
  if (state.is_row_major && state.piece.strides() != row_major && state.piece.is_contiguous())
    state.piece = state.piece.View(state.piece.shape(), row_major).value();
  const Tensor memory = state.mirror != nullptr ? state.mirror->source : state.piece;
  const DType dtype = state.piece.dtype();
  return Tensor::Global(std::move(shape), dtype, memory, std::make_shared<State>(std::move(state)));
}

}  // namespace oneflow::global
