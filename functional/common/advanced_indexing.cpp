#include "functional/common/advanced_indexing.h"

#include <algorithm>

#include "functional/common/index_selection.h"
#include "functional/convert.yaml.h"
#include "functional/inspect.yaml.h"
#include "functional/split.yaml.h"
#include "oneflow/user/kernels/index/nonzero.h"

namespace oneflow::functional {
namespace {

using kernels::Lookup;
using kernels::Selection;

// How many of the input's dimensions the items other than an ellipsis stand for.
Maybe<int> CountIndexedDims(const TensorIndex& index, int ndim) {
  int64_t count = 0;
  int ellipses = 0;
  for (const IndexItem& item : index) {
    if (const Tensor* const tensor = std::get_if<Tensor>(&item)) {
      CHECK_OR_RETURN(tensor->dtype() != DType::kUInt8)
          << Error::IndexError()
          << "a uint8 index is ambiguous: use bool() for a mask, or long() for positions"
          << About(*tensor);
      CHECK_OR_RETURN(IsIntegerOrBool(tensor->dtype()))
          << Error::IndexError() << "an index must hold integers or bools, but got "
          << tensor->dtype() << About(*tensor);
      count += tensor->dtype() == DType::kBool ? tensor->ndim() : 1;
    } else if (std::holds_alternative<Ellipsis>(item)) {
      CHECK_EQ_OR_RETURN(ellipses++, 0)
          << Error::IndexError() << "an " << Named("index") << " can have only one ellipsis (...)";
    } else if (!std::holds_alternative<NewAxis>(item)) {
      ++count;
    }
  }
  CHECK_LE_OR_RETURN(count, ndim) << Error::IndexError()
                                  << "too many indices for tensor of dimension " << ndim << ": got "
                                  << count << Named("index", "");
  return static_cast<int>(count);
}

// The indices' common shape takes the place of their dimensions if those are neighbors, and
// otherwise comes first.
Maybe<Selection> Arrange(const Tensor& view, std::vector<Lookup> lookups) {
  Shape common;
  DimSet indexed;
  for (const Lookup& lookup : lookups) {
    const Maybe<Shape> both = BroadcastShapes(common, lookup.index.shape());
    CHECK_OR_RETURN(both.IsOk()) << Error::IndexError() << "shape mismatch: indices of shapes "
                                 << ToString(common) << " and " << ToString(lookup.index.shape())
                                 << " could not be broadcast together" << Named("index", "");
    common = both.value();
    indexed[lookup.dim] = true;
  }
  const bool are_neighbors = lookups.back().dim - lookups.front().dim + 1 == std::ssize(lookups);
  const int before = are_neighbors ? lookups.front().dim : 0;
  Selection selection;
  selection.wraps = true;
  for (int d = 0; d < view.ndim(); ++d) {
    if (indexed[d]) continue;
    selection.shape.push_back(view.shape()[d]);
    selection.dims.push_back(d);
  }
  const size_t after = selection.shape.size() - before;
  selection.shape.insert(selection.shape.begin() + before, common.begin(), common.end());
  selection.dims.insert(selection.dims.begin() + before, common.size(), Selection::kNone);
  for (Lookup& lookup : lookups) {
    Shape shape = lookup.index.shape();
    Strides strides = lookup.index.strides();
    shape.insert(shape.end(), after, 1);
    strides.insert(strides.end(), after, 0);
    lookup.index = JUST(lookup.index.View(std::move(shape), std::move(strides)));
  }
  selection.lookups = std::move(lookups);
  return selection;
}

// Takes the items from left to right.
class Resolver {
 public:
  Resolver(const Tensor& input, int spare_dims) : input_(input), spare_dims_(spare_dims) {}

  Maybe<void> operator()(int64_t index) {
    const int64_t size = input_.shape()[next_];
    CHECK_OR_RETURN(-size <= index && index < size)
        << Error::IndexError() << Named("index") << " " << index
        << " is out of bounds for dimension " << next_ << " with size " << size;
    offset_ += (index < 0 ? index + size : index) * input_.strides()[next_++];
    return Ok();
  }

  Maybe<void> operator()(const Slice& slice) {
    CHECK_NE_OR_RETURN(slice.step, 0)
        << Error::ValueError() << "slice step cannot be zero" << Named("index", "");
    const int64_t size = input_.shape()[next_];
    const int64_t stride = input_.strides()[next_++];
    const auto [start, count] = ResolveSlice(slice, size);
    if (count > 0) offset_ += start * stride;
    Add(count, count > 1 ? stride * slice.step : stride);
    return Ok();
  }

  Maybe<void> operator()(NewAxis /*item*/) {
    Add(1, next_ < input_.ndim() && input_.numel() > 0
               ? input_.shape()[next_] * input_.strides()[next_]
               : 1);
    return Ok();
  }

  Maybe<void> operator()(Ellipsis /*item*/) {
    Keep(spare_dims_);
    return Ok();
  }

  Maybe<void> operator()(const Tensor& index) {
    CHECK_OR_RETURN(index.device().is_cpu() || index.device() == input_.device())
        << "an index must be on the CPU or on the indexed tensor's device, " << input_.device()
        << ", but is on " << index.device() << About(index);
    if (index.dtype() == DType::kBool) return AddMask(index);
    if (index.ndim() == 0) return (*this)(JUST(SaturatedItem(index)));
    JUST(LookUpNext(index));
    Keep(1);
    return Ok();
  }

  Maybe<Subscript> Finish() && {
    Keep(input_.ndim() - next_);
    Tensor view = JUST(input_.View(std::move(shape_), std::move(strides_), offset_));
    if (lookups_.empty()) return Subscript{std::move(view), std::nullopt};
    Selection selection = JUST(Arrange(view, std::move(lookups_)));
    return Subscript{std::move(view), std::move(selection)};
  }

 private:
  void Add(int64_t size, int64_t stride) {
    shape_.push_back(size);
    strides_.push_back(stride);
  }

  void Keep(int count) {
    for (const int end = next_ + count; next_ < end; ++next_)
      Add(input_.shape()[next_], input_.strides()[next_]);
  }

  Maybe<void> LookUpNext(const Tensor& index) {
    Tensor moved =
        JUST(functional::To(JUST(SaturatedToInt64(index)), input_.device(), DType::kInt64));
    lookups_.push_back({std::move(moved), static_cast<int>(shape_.size()), next_});
    return Ok();
  }

  // Its dimensions become one where the strides allow, and a 0-d mask makes a new one.
  Maybe<void> AddMask(const Tensor& mask) {
    const auto covered = [&](const Shape& values) {
      return absl::MakeConstSpan(values).subspan(next_, mask.ndim());
    };
    CHECK_OR_RETURN(covered(input_.shape()) == Int64List(mask.shape()))
        << Error::IndexError() << "The shape of the mask " << GivenShape(mask.shape())
        << " does not match the shape of the indexed tensor " << ToString(input_.shape())
        << " from dimension " << next_ << " on";
    const Tensor positions = JUST(kernels::FlatNonzero(JUST(functional::Contiguous(mask))));
    if (const auto joined =
            ReshapedStrides(mask.shape(), covered(input_.strides()), {mask.numel()})) {
      JUST(LookUpNext(positions));
      Add(mask.numel(), joined->front());
      next_ += mask.ndim();
      return Ok();
    }
    const TensorTuple coordinates =
        JUST(functional::Unbind(JUST(kernels::Unravel(positions, mask.shape())), 1));
    for (const Tensor& along : coordinates) {
      JUST(LookUpNext(along));
      Keep(1);
    }
    return Ok();
  }

  const Tensor& input_;
  int spare_dims_;  // What an ellipsis stands for.
  int next_ = 0;
  Shape shape_;
  Strides strides_;
  int64_t offset_ = 0;
  std::vector<Lookup> lookups_;
};

}  // namespace

SliceExtent ResolveSlice(const Slice& slice, int64_t size) {
  const bool is_forward = slice.step > 0;
  const int64_t low = is_forward ? 0 : -1;
  const int64_t high = size + low;
  const auto clip = [&](std::optional<int64_t> bound, int64_t fallback) {
    return bound.has_value() ? std::clamp(*bound < 0 ? *bound + size : *bound, low, high)
                             : fallback;
  };
  const int64_t start = clip(slice.start, is_forward ? low : high);
  const int64_t stop = clip(slice.stop, is_forward ? high : low);
  const int64_t span = is_forward ? stop - start : start - stop;
  return {start, span > 0 ? std::abs((span - 1) / slice.step) + 1 : 0};
}

Maybe<Subscript> ResolveSubscript(const Tensor& input, const TensorIndex& index) {
  Resolver resolver(input, input.ndim() - JUST(CountIndexedDims(index, input.ndim())));
  for (const IndexItem& item : index) JUST(std::visit(resolver, item));
  return std::move(resolver).Finish();
}

}  // namespace oneflow::functional
