#include "oneflow/core/global/state.h"

#include <algorithm>

namespace oneflow::global {

namespace {

Tensor WithState(Shape&& shape, std::shared_ptr<State> shared) {
  State& state = *shared;
  // The stride of a dimension of size 1 is arbitrary, so normalize it to match longer shards.
  const bool has_short_dim =
      std::ranges::any_of(state.piece.shape(), [](int64_t size) { return size <= 1; });
  if (state.is_row_major && has_short_dim && state.piece.is_contiguous()) {
    const Strides row_major = ContiguousStrides(state.piece.shape());
    if (state.piece.strides() != row_major)
      state.piece = state.piece.View(state.piece.shape(), row_major).value();
  }
  const Tensor& memory = state.mirror != nullptr ? state.mirror->source : state.piece;
  const DType dtype = state.piece.dtype();
  return Tensor::Global(std::move(shape), dtype, memory, std::move(shared));
}

}  // namespace

Tensor MakeTensor(Shape shape, State state) {
  return WithState(std::move(shape), std::make_shared<State>(std::move(state)));
}

Tensor MakeTensor(Shape shape, const Layout& layout, Tensor piece, const Lineage& lineage) {
  auto state = std::make_shared<State>(State{layout, std::move(piece)});
  state->contents->lineage = lineage;
  return WithState(std::move(shape), std::move(state));
}

}  // namespace oneflow::global
