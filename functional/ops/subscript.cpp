#include "functional/arithmetic.yaml.h"
#include "functional/assign.yaml.h"
#include "functional/common/advanced_indexing.h"
#include "functional/common/checks.h"
#include "functional/common/elementwise.h"
#include "functional/common/index_selection.h"
#include "functional/convert.yaml.h"
#include "functional/create.yaml.h"
#include "functional/selection.yaml.h"
#include "functional/subscript.yaml.h"

namespace oneflow::functional::impl {
namespace {

using kernels::PutMode;

// A kernel that meets an index out of bounds cannot say which parameter it came from.
template <typename T>
Maybe<T> BlameIndex(Maybe<T> outcome) {
  if (outcome.IsOk() || outcome.error().kind() != ErrorKind::kIndex) return outcome;
  return std::move(outcome).error() << Named("index", "") << Named("indices", "");
}

// A value may have more dimensions than its target, if those are of size 1.
Maybe<Tensor> WithAtMost(size_t ndim, const Tensor& value) {
  size_t extra = 0;
  while (value.ndim() - extra > ndim && value.shape()[extra] == 1) ++extra;
  if (extra == 0) return value;
  return value.View(Shape(value.shape().begin() + extra, value.shape().end()),
                    Strides(value.strides().begin() + extra, value.strides().end()));
}

Maybe<void> WriteSelected(const Subscript& subscript, const Operand& value, PutMode mode) {
  const auto& [view, selection] = subscript;
  Tensor values = JUST(value.tensor() != nullptr
                           ? WithAtMost(selection->shape.size(), *value.tensor())
                           : functional::Full({}, *value.number(), view.dtype(), view.device()));
  if (values.ndim() > 0) JUST(CheckSameDType(view, values, "the value"));
  JUST(CheckBroadcastsTo(values.shape(), selection->shape));
  return BlameIndex(PutSafely(view, *selection, JUST(functional::ToLike(values, view)), mode));
}

// x[mask] = number needs no list of positions, and so no wait for a GPU.
bool FillsByMask(const Tensor& input, const TensorIndex& index, const Operand& value) {
  const Tensor* const mask = index.size() == 1 ? std::get_if<Tensor>(index.data()) : nullptr;
  return value.number() != nullptr && mask != nullptr && mask->dtype() == DType::kBool &&
         mask->shape() == input.shape() && mask->device() == input.device();
}

}  // namespace

Maybe<Tensor> GetItem(const Tensor& input, const TensorIndex& index) {
  Subscript subscript = JUST(ResolveSubscript(input, index));
  if (!subscript.selection.has_value()) return std::move(subscript.view);
  return JUST(BlameIndex(kernels::Take(subscript.view, *subscript.selection)));
}

Maybe<void> SetItem(const Tensor& input, const TensorIndex& index, const Operand& value) {
  if (FillsByMask(input, index, value)) {
    JUST(functional::MaskedFillInPlace(input, std::get<Tensor>(index[0]), value));
    return Ok();
  }
  const Subscript subscript = JUST(ResolveSubscript(input, index));
  if (subscript.selection.has_value()) return WriteSelected(subscript, value, PutMode::kAssign);
  const Operand source =
      value.tensor() != nullptr ? JUST(WithAtMost(subscript.view.ndim(), *value.tensor())) : value;
  JUST(functional::CopyInPlace(subscript.view, source));
  return Ok();
}

Maybe<Tensor> AddItem(const Tensor& input, const TensorIndex& index, const Operand& value) {
  const Subscript subscript = JUST(ResolveSubscript(input, index));
  if (subscript.selection.has_value()) {
    JUST(WriteSelected(subscript, value, PutMode::kAdd));
  } else {
    JUST(functional::AddInPlace(subscript.view, value));
  }
  return input;
}

Maybe<Tensor> IndexPut(const Tensor& input, TensorSpan indices, const Tensor& values,
                       bool accumulate, Destination destination) {
  CHECK_OR_RETURN(!indices.empty())
      << Error::IndexError() << Named("indices") << " must hold at least one tensor";
  TensorIndex index(indices.begin(), indices.end());
  // 0-d indices alone would make a view. With True before them, they select it.
  if (std::all_of(indices.begin(), indices.end(),
                  [](const Tensor& item) { return item.ndim() == 0; })) {
    index.insert(index.begin(), JUST(functional::Full({}, true)));
  }
  Tensor output = JUST(Unchanged(input, destination));
  const Subscript subscript = JUST_MSG(ResolveSubscript(output, index), AboutParameter("indices"));
  JUST(WriteSelected(subscript, values, accumulate ? PutMode::kAdd : PutMode::kAssign));
  return output;
}

}  // namespace oneflow::functional::impl
