// The SBP rules of view ops. If the op leaves the first input's split dimension intact, the rule
// says which result dimension it becomes.
#include <algorithm>

#include "functional/common/advanced_indexing.h"
#include "functional/global/rules.h"

namespace oneflow::global::rules {
namespace {

// Returns the first input's split dimension, if any. As a side effect, preserves a partial sum.
std::optional<int> SplitOf(Plan& plan) {
  Plan::Input& input = plan.inputs()[0];
  if (input.sbp().is_partial()) plan.results().sbp = input.wanted = input.sbp();
  return input.sbp().is_split() ? std::optional(input.sbp().dim()) : std::nullopt;
}

const Shape& ShapeOf(Plan& plan) { return plan.inputs()[0].whole.shape(); }

// An invalid dimension gives -1.
int Wrapped(int64_t dim, size_t ndim) {
  const Maybe<int> wrapped = WrapDim(dim, static_cast<int>(ndim));
  return wrapped.IsOk() ? wrapped.value() : -1;
}

void MoveSplit(Plan& plan, int64_t to) {
  Plan::Input& input = plan.inputs()[0];
  input.wanted = input.sbp();
  plan.results().sbp = Sbp::Split(static_cast<int>(to));
  plan.results().length = ShapeOf(plan)[input.sbp().dim()];
}

// The split stays if each rank has the same elements in both shapes.
void KeepSplitInShape(Plan& plan, int split, Shape& requested) {
  const Tensor& input = plan.inputs()[0].whole;
  const Maybe<Shape> shape = InferShape(requested, input.numel());
  if (!shape.IsOk() || input.numel() == 0) return;
  const int members = plan.group().size();
  const int64_t length = input.shape()[split];
  int64_t outside = 1;
  for (int d = 0; d < split; ++d) outside *= input.shape()[d];
  int64_t passed = 1;
  for (int d = 0; d < std::ssize(shape.value()); passed *= shape.value()[d++]) {
    const int64_t size = shape.value()[d];
    if (passed != outside || (size != length && (size % members != 0 || length % members != 0)))
      continue;
    MoveSplit(plan, d);
    plan.results().length = size;
    plan.results().are_row_major = true;
    requested = shape.value();
    requested[d] = PieceLength(size, members, std::max(plan.group().index(), 0));
    return;
  }
}

// Returns the index of dimension `split` in x[index], and the number of dimensions of x[index].
// Returns std::nullopt unless x[index] is a view that keeps that entire dimension.
std::optional<std::pair<int, int>> PlaceInSubscript(const Shape& shape, int split,
                                                    const TensorIndex& index) {
  int spare = static_cast<int>(shape.size());
  for (const IndexItem& item : index)
    spare -= std::holds_alternative<int64_t>(item) || std::holds_alternative<Slice>(item) ? 1 : 0;
  if (spare < 0) return std::nullopt;
  int ndim = static_cast<int>(shape.size());
  int place = split;
  int next = 0;
  for (const IndexItem& item : index) {
    const Slice* const slice = std::get_if<Slice>(&item);
    if (std::holds_alternative<Ellipsis>(item)) {
      next += spare;
    } else if (std::holds_alternative<NewAxis>(item)) {
      ++ndim;
      place += next <= split ? 1 : 0;
    } else if (next++ == split) {
      if (slice == nullptr || slice->step != 1 || slice->start.value_or(0) != 0 ||
          slice->stop.value_or(shape[split]) < shape[split])
        return std::nullopt;
    } else if (slice == nullptr) {
      --ndim;
      place -= next <= split ? 1 : 0;
    }
  }
  return std::pair(place, ndim);
}

// Returns the item that indexes dimension `split` and no other, if there is one.
IndexItem* ItemAt(TensorIndex& index, int ndim, int split) {
  const auto width = [](const IndexItem& item) {
    if (const Tensor* const tensor = std::get_if<Tensor>(&item))
      return tensor->dtype() == DType::kBool ? tensor->ndim() : 1;
    return std::holds_alternative<int64_t>(item) || std::holds_alternative<Slice>(item) ? 1 : 0;
  };
  int spare = ndim;
  for (const IndexItem& item : index) spare -= width(item);
  int next = 0;
  for (IndexItem& item : index) {
    if (next == split && width(item) == 1 && spare >= 0) return &item;
    next += std::holds_alternative<Ellipsis>(item) ? spare : width(item);
  }
  return nullptr;
}

// Gathers only the slices along the split dimension that `index` selects, and rewrites it to suit.
void MoveOnlySelected(Plan& plan, TensorIndex& index) {
  Plan::Input& input = plan.inputs()[0];
  if (!input.sbp().is_split() || plan.group().size() == 1) return;
  const int64_t length = ShapeOf(plan)[input.sbp().dim()];
  IndexItem* const item = ItemAt(index, input.whole.ndim(), input.sbp().dim());
  if (int64_t* const position = std::get_if<int64_t>(item)) {
    input.slices = {.start = -length <= *position && *position < 0 ? *position + length : *position,
                    .count = 1};
    *position = 0;
  } else if (Slice* const slice = std::get_if<Slice>(item); slice != nullptr && slice->step != 0) {
    const auto [first, count] = functional::ResolveSlice(*slice, length);
    if (count == length) return;
    const int64_t step = count > 1 ? slice->step : 1;
    input.slices = {step > 0 ? first : first + (count - 1) * step, std::abs(step), count};
    *slice = {.step = step > 0 ? 1 : -1};
  } else if (const Tensor* const tensor = std::get_if<Tensor>(item)) {
    const bool is_few = tensor->dtype() == DType::kBool
                            ? tensor->numel() == length
                            : CategoryOf(tensor->dtype()) == DTypeCategory::kInteger &&
                                  !IsUnsigned(tensor->dtype()) && tensor->numel() < length;
    if (is_few) input.slice_index = &plan.Of(*tensor);
    input.slice_index_wraps = true;
  }
}

}  // namespace

void Narrow(Plan& plan, int32_t dim, int64_t& start, int64_t length) {
  Slicing(plan, dim);
  Plan::Input& input = plan.inputs()[0];
  const int narrowed = Wrapped(dim, ShapeOf(plan).size());
  if (narrowed < 0 || input.sbp() != Sbp::Split(narrowed) || plan.group().size() == 1) return;
  const int64_t size = ShapeOf(plan)[narrowed];
  const int64_t first = start < 0 ? start + size : start;
  if (first < 0 || length < 0 || length >= size || first > size - length) return;
  input.slices = {.start = first, .count = length};
  start = 0;
}

void Unbind(Plan& plan, int32_t dim) {
  const int dropped = Wrapped(dim, ShapeOf(plan).size());
  if (const auto split = SplitOf(plan); split.has_value() && dropped >= 0 && dropped != *split)
    MoveSplit(plan, *split - (dropped < *split ? 1 : 0));
}

void Contiguous(Plan& plan) {
  if (const auto split = SplitOf(plan)) MoveSplit(plan, *split);
  plan.results().are_copies = !plan.inputs()[0].whole.global().is_row_major;
}

void Reshape(Plan& plan, Shape& shape) {
  const std::optional<int> split = SplitOf(plan);
  if (!split.has_value()) return;
  KeepSplitInShape(plan, *split, shape);
  plan.results().are_copies = !plan.inputs()[0].whole.global().is_row_major;
}

void View(Plan& plan, Shape& shape) {
  if (const auto split = SplitOf(plan);
      split.has_value() && plan.inputs()[0].whole.global().is_row_major)
    KeepSplitInShape(plan, *split, shape);
}

void ViewAsDtype(Plan& plan, DType dtype) {
  const Plan::Input& input = plan.inputs()[0];
  if (input.sbp().is_split() && SizeOf(dtype) == SizeOf(input.whole.dtype()))
    MoveSplit(plan, input.sbp().dim());
}

void Permute(Plan& plan, Int32List dims) {
  const std::optional<int> split = SplitOf(plan);
  for (size_t d = 0; d < dims.size() && dims.size() == ShapeOf(plan).size(); ++d) {
    if (Wrapped(dims[d], dims.size()) == split) MoveSplit(plan, static_cast<int64_t>(d));
  }
}

void Transpose(Plan& plan, int32_t dim0, int32_t dim1) {
  const int a = Wrapped(dim0, ShapeOf(plan).size());
  const int b = Wrapped(dim1, ShapeOf(plan).size());
  if (const auto split = SplitOf(plan); split.has_value() && a >= 0 && b >= 0)
    MoveSplit(plan, *split == a ? b : *split == b ? a : *split);
}

void Reverse(Plan& plan) {
  if (const auto split = SplitOf(plan)) MoveSplit(plan, std::ssize(ShapeOf(plan)) - 1 - *split);
}

void Expand(Plan& plan, Shape& size) {
  const std::optional<int> split = SplitOf(plan);
  const int64_t added = std::ssize(size) - std::ssize(ShapeOf(plan));
  if (!split.has_value() || added < 0) return;
  int64_t& length = size[*split + added];
  if (length != -1 && length != ShapeOf(plan)[*split]) return;
  length = -1;
  MoveSplit(plan, *split + added);
}

// Makes `dims` explicit, since a shard may have size 1 where the global tensor does not.
void Squeeze(Plan& plan, std::optional<PerDim<int32_t>>& dims) {
  const std::optional<int> split = SplitOf(plan);
  const Shape& shape = ShapeOf(plan);
  const Maybe<DimSet> named =
      dims.has_value() && dims->empty() ? DimSet() : WrapDims(dims, static_cast<int>(shape.size()));
  if (!split.has_value() || !named.IsOk() || (named.value()[*split] && shape[*split] == 1)) return;
  dims.emplace();
  for (int d = 0; d < std::ssize(shape); ++d) {
    if (named.value()[d] && shape[d] == 1) dims->push_back(d);
  }
  MoveSplit(plan,
            *split - std::count_if(dims->begin(), dims->end(), [&](int d) { return d < *split; }));
}

void Unsqueeze(Plan& plan, int32_t dim) {
  const int added = Wrapped(dim, ShapeOf(plan).size() + 1);
  if (const auto split = SplitOf(plan); split.has_value() && added >= 0)
    MoveSplit(plan, *split + (added <= *split ? 1 : 0));
}

void Diagonal(Plan& plan, int32_t dim1, int32_t dim2) {
  const int a = Wrapped(dim1, ShapeOf(plan).size());
  const int b = Wrapped(dim2, ShapeOf(plan).size());
  if (const auto split = SplitOf(plan);
      split.has_value() && a >= 0 && b >= 0 && a != b && a != *split && b != *split)
    MoveSplit(plan, *split - (a < *split ? 1 : 0) - (b < *split ? 1 : 0));
}

void Subscript(Plan& plan, TensorIndex& index) {
  const std::optional<int> split = plan.inputs().size() == 1 ? SplitOf(plan) : std::nullopt;
  const auto place =
      split.has_value() ? PlaceInSubscript(ShapeOf(plan), *split, index) : std::nullopt;
  if (!place.has_value()) return MoveOnlySelected(plan, index);
  MoveSplit(plan, place->first);
}

void Assignment(Plan& plan, TensorIndex& index, const Operand& value) {
  plan.results().overwrite_target = std::ranges::all_of(index, [](const IndexItem& item) {
    const Slice* const slice = std::get_if<Slice>(&item);
    return slice != nullptr ? !slice->start && !slice->stop && slice->step == 1
                            : std::holds_alternative<Ellipsis>(item);
  });
  const Sbp sbp = plan.inputs()[0].sbp();
  if (!sbp.is_split()) return;
  const Tensor* const mask = index.size() == 1 ? std::get_if<Tensor>(index.data()) : nullptr;
  if (value.number() != nullptr && mask != nullptr && mask->dtype() == DType::kBool &&
      mask->shape() == ShapeOf(plan)) {
    for (Plan::Input& input : plan.inputs()) input.wanted = sbp;
    return;
  }
  const auto place = functional::AnyIsGlobal(index)
                         ? std::nullopt
                         : PlaceInSubscript(ShapeOf(plan), sbp.dim(), index);
  if (!place.has_value()) return MoveOnlySelected(plan, index);
  if (const Tensor* const values = value.tensor()) {
    const int dim = place->first - place->second + values->ndim();
    if (dim >= 0 && values->shape()[dim] == ShapeOf(plan)[sbp.dim()]) {
      plan.Of(*values).wanted = Sbp::Split(dim);
    } else if (dim >= 0 && values->shape()[dim] != 1) {
      return;
    }
  }
  plan.inputs()[0].wanted = sbp;
}

}  // namespace oneflow::global::rules
