#include "functional/ops/index_grad.h"

#include <algorithm>

#include "functional/autograd/formula_helpers.h"
#include "functional/functional.h"

namespace oneflow::functional {
namespace {

bool MayRepeat(const TensorIndex& index) {
  return std::any_of(index.begin(), index.end(), [](const IndexItem& item) {
    const Tensor* const tensor = std::get_if<Tensor>(&item);
    return tensor != nullptr && tensor->dtype() != DType::kBool && tensor->numel() > 1;
  });
}

}  // namespace

Maybe<Tensor> GetItemGrad(const Tensor& grad, const TensorSpec& input, const TensorIndex& index) {
  Tensor total = JUST(ZerosOf(input));
  if (MayRepeat(index)) return AddItem(total, index, grad);
  JUST(SetItem(total, index, grad));
  return total;
}

Maybe<Tensor> OverwrittenGrad(const Tensor& grad, const TensorIndex& index) {
  Tensor rest = JUST(Clone(grad));
  JUST(SetItem(rest, index, 0));
  return rest;
}

Maybe<Tensor> WrittenGrad(const Tensor& grad, const TensorIndex& index) {
  Tensor written = JUST(GetItem(grad, index));
  if (!MayRepeat(index)) return written;
  const Tensor order = JUST(Positions(written.shape(), grad));
  const Tensor last = JUST(EmptyLike(grad, DType::kInt64));
  JUST(SetItem(last, index, order));
  return Where(JUST(Equal(JUST(GetItem(last, index)), order)), written, 0);
}

Maybe<TensorIndex> AsSubscript(TensorSpan indices) {
  return TensorIndex(indices.begin(), indices.end());
}

Maybe<Tensor> ScatteredGrad(const Tensor& grad, const TensorSpec& src, int32_t dim,
                            const Tensor& index, bool are_added) {
  if (index.numel() == 0) return ZerosOf(src);
  Tensor written = JUST(Gather(grad, dim, index));
  if (!are_added) {
    // Only writes that differ in their position along `dim` can meet.
    Shape line(index.ndim(), 1);
    if (index.ndim() > 0) {
      const int d = JUST(WrapDim(dim, index.ndim()));
      line[d] = index.shape()[d];
    }
    const DType dtype = index.numel() <= INT32_MAX ? DType::kInt32 : DType::kInt64;
    const Tensor order =
        JUST(Expand(JUST(ToDType(JUST(Positions(line, grad)), dtype)), index.shape()));
    const Tensor last = JUST(ScatterInPlace(JUST(EmptyLike(grad, dtype)), dim, index, order));
    written = JUST(Where(JUST(Equal(JUST(Gather(last, dim, index)), order)), written, 0));
  }
  if (written.numel() == JUST(CountElements(src.shape))) return Reshape(written, src.shape);
  // Only a corner of `src` was read.
  TensorIndex corner;
  for (int d = 0; d < src.ndim(); ++d)
    corner.push_back(Slice{0, index.ndim() > 0 ? index.shape()[d] : 1});
  return GetItemGrad(written, src, corner);
}

Maybe<Tensor> TakeAlongDimGrad(const Tensor& grad, const TensorSpec& input, const Tensor& indices,
                               std::optional<int32_t> dim) {
  if (grad.numel() == 0) return ZerosOf(input);
  if (input.ndim() == 0) return ReduceSum(grad);
  const int d = dim.has_value() ? JUST(WrapDim(*dim, input.ndim())) : 0;
  Shape shape = grad.shape();
  shape[d] = dim.has_value() ? input.shape[d] : JUST(CountElements(input.shape));
  const Tensor from_start = JUST(Remainder(JUST(ToInt64(indices)), shape[d]));
  const Tensor index =
      JUST(dim.has_value() ? Expand(from_start, grad.shape()) : Reshape(from_start, {-1}));
  const Tensor total = JUST(ScatterAddInPlace(JUST(NewZeros(grad, shape)), d, index, grad));
  return dim.has_value() ? total : Reshape(total, input.shape);
}

Maybe<Tensor> UnfoldGrad(const Tensor& grad, const TensorSpec& input, int32_t dim, int64_t step) {
  constexpr int64_t kMaxSlicedWindow = 8;
  if (input.ndim() == 0) return ReduceSum(grad);
  if (grad.numel() == 0) return ZerosOf(input);
  const int d = JUST(WrapDim(dim, input.ndim()));
  const int64_t size = grad.shape().back();
  // If no element is in more than two windows, adding their slices one by one rounds only once too.
  if (size <= kMaxSlicedWindow && (size + 1) / 2 <= step && !grad.is_global()) {
    Tensor total = JUST(ZerosOf(input));
    for (int64_t k = 0; k < size; ++k) {
      const Tensor starts =
          JUST(Unfold(JUST(Narrow(total, d, k, input.shape[d] - size + 1)), d, 1, step));
      const Tensor terms = JUST(Narrow(grad, -1, k, 1));
      JUST(k < step ? CopyInPlace(starts, terms) : AddInPlace(starts, terms));
    }
    return total;
  }
  const Tensor index =
      JUST(Add(JUST(Positions({size}, grad)), JUST(Positions({grad.shape()[d], 1}, grad)), step));
  return IndexAddInPlace(JUST(ZerosOf(input)), d, JUST(Flatten(index)),
                         JUST(Flatten(JUST(MoveDim(grad, {-1}, {d + 1})), d, d + 1)));
}

Maybe<Tensor> RollBack(const Tensor& grad, Int64List shifts, OptionalInt32List dims) {
  Shape back;
  // Each size divides the number of elements, so this keeps the shift and cannot overflow.
  for (const int64_t shift : shifts) back.push_back(-(shift % std::max<int64_t>(grad.numel(), 1)));
  return Roll(grad, back, dims);
}

Maybe<Tensor> MaskedSelectGrad(const Tensor& grad, const Shape& shape, const Tensor& mask) {
  const Shape both = JUST(BroadcastShapes(shape, mask.shape()));
  Tensor total = JUST(NewZeros(grad, both));
  JUST(SetItem(total, {JUST(Expand(mask, both))}, grad));
  return total;
}

Maybe<Tensor> EmbeddingGrad(const Tensor& grad, const Tensor& indices, const TensorSpec& weight,
                            std::optional<int64_t> padding_idx, bool takes_means) {
  const Tensor index = JUST(Reshape(indices, {indices.numel()}));
  Tensor total = JUST(IndexAddInPlace(JUST(ZerosOf(weight)), 0, index,
                                      JUST(Reshape(grad, {indices.numel(), weight.shape[1]}))));
  if (takes_means) {
    const Tensor counts = JUST(ClampMin(JUST(BinCount(index, std::nullopt, weight.shape[0])), 1));
    total = JUST(Div(total, JUST(Unsqueeze(counts, 1))));
  }
  if (padding_idx.has_value()) JUST(SetItem(total, {*padding_idx}, 0));
  return total;
}

Maybe<Tensor> NarrowGrad(const Tensor& grad, const TensorSpec& input, int32_t dim, int64_t start,
                         int64_t length) {
  const int d = JUST(WrapDim(dim, input.ndim()));
  if (start < 0) start += input.shape[d];
  TensorIndex index(d, Slice());
  index.push_back(Slice{start, start + length});
  return GetItemGrad(grad, input, index);
}

Maybe<Tensor> DiagonalGrad(const Tensor& grad, const TensorSpec& input, int64_t offset,
                           int32_t dim1, int32_t dim2) {
  Tensor total = JUST(NewZeros(grad, input.shape));
  if (!total.is_global()) {
    JUST(CopyInPlace(JUST(Diagonal(total, offset, dim1, dim2)), grad));
    return total;
  }
  // By indices, since a write through a view of a global tensor cannot always be recorded.
  const Tensor places = JUST(Diagonal(JUST(Positions(input.shape, grad)), offset, dim1, dim2));
  return Reshape(JUST(IndexPut(JUST(Reshape(total, {total.numel()})), {places}, grad)),
                 input.shape);
}

Maybe<Tensor> DiagGrad(const Tensor& grad, const TensorSpec& input, int64_t diagonal) {
  return input.ndim() == 1 ? Diagonal(grad, diagonal) : DiagonalGrad(grad, input, diagonal, 0, 1);
}

Maybe<Tensor> PermuteGrad(const Tensor& grad, Int32List dims) {
  PerDim<int32_t> inverse(dims.size());
  for (int d = 0; d < grad.ndim(); ++d) inverse[JUST(WrapDim(dims[d], grad.ndim()))] = d;
  return Permute(grad, inverse);
}

Maybe<Tensor> RepeatGrad(const Tensor& grad, const Shape& shape, Int64List repeats) {
  Shape own = shape;
  own.insert(own.begin(), repeats.size() - shape.size(), 1);
  Shape tiled;
  PerDim<int32_t> copies;
  for (size_t d = 0; d < own.size(); ++d) {
    if (repeats[d] != 1) {
      copies.push_back(static_cast<int32_t>(tiled.size()));
      tiled.push_back(repeats[d]);
    }
    if (own[d] != 1) tiled.push_back(own[d]);
  }
  return Reshape(copies.empty() ? grad : JUST(ReduceSum(JUST(Reshape(grad, tiled)), copies)),
                 shape);
}

Maybe<TensorTuple> CatGrad(const Tensor& grad, const std::vector<TensorSpec>& tensors,
                           int32_t dim) {
  const int d = JUST(WrapDim(dim, grad.ndim()));
  Shape lengths;
  for (const TensorSpec& tensor : tensors)
    lengths.push_back(tensor.ndim() == grad.ndim() ? tensor.shape[d] : 0);
  TensorTuple grads = JUST(SplitBySizes(grad, lengths, d));
  for (size_t i = 0; i < tensors.size(); ++i) {
    if (tensors[i].ndim() != grad.ndim()) grads[i] = JUST(ZerosOf(tensors[i]));
  }
  return grads;
}

}  // namespace oneflow::functional
