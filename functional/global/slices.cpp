#include "functional/global/slices.h"

#include <algorithm>

#include "functional/assign.yaml.h"
#include "functional/convert.yaml.h"
#include "functional/create.yaml.h"
#include "functional/global/exchange.h"
#include "functional/index.yaml.h"
#include "functional/subscript.yaml.h"
#include "functional/view.yaml.h"

namespace oneflow::global {
namespace {

Maybe<void> CheckSliceExists(int64_t index, int dim, int64_t length, bool wraps) {
  CHECK_OR_RETURN((wraps ? -length : 0) <= index && index < length)
      << Error::IndexError() << Named("index") << " " << index << " is out of bounds for dimension "
      << dim << " with size " << length;
  return Ok();
}

int64_t CountBefore(const SliceSet& slices, int64_t end) {
  if (!slices.listed.empty())
    return std::ranges::lower_bound(slices.listed, end) - slices.listed.begin();
  return end <= slices.start ? 0
                             : std::min((end - slices.start - 1) / slices.step + 1, slices.count);
}

// Returns which of the gathered slices a member holds.
Range HeldBy(const Tensor& tensor, const SliceSet& slices, int member) {
  const Layout& layout = tensor.global().layout;
  const Range piece = Range::Of(tensor.shape(), layout.sbp, layout.placement.size(), member);
  const int64_t first = CountBefore(slices, piece.start);
  return {piece.dim, first, CountBefore(slices, piece.start + piece.length) - first};
}

// Returns the index of this member's slices in its own shard.
Maybe<TensorIndex> IndexInPiece(const Tensor& tensor, const SliceSet& slices) {
  const comm::Group group = tensor.global().layout.placement.group();
  const Range held = HeldBy(tensor, slices, group.index());
  const int64_t offset = PieceStart(tensor.shape()[held.dim], group.size(), group.index());
  TensorIndex index(held.dim, Slice());
  if (held.length == 0) {
    index.push_back(Slice{0, 0});
  } else if (slices.listed.empty()) {
    const int64_t first = slices.start + held.start * slices.step - offset;
    index.push_back(Slice{first, first + (held.length - 1) * slices.step + 1, slices.step});
  } else {
    const Tensor positions = JUST(Tensor::Empty({held.length}, DType::kInt64, Device::Cpu()));
    for (int64_t i = 0; i < held.length; ++i)
      positions.data<int64_t>()[i] = slices.listed[held.start + i] - offset;
    index.push_back(positions);
  }
  return index;
}

// Returns a copy that has gaps where a view of the whole tensor would. Ops such as `contiguous` and
// `reshape` then copy it exactly when they would copy that view.
Maybe<Tensor> WithGapsOfView(const Tensor& gathered, const SliceSet& slices, int dim,
                             int64_t length) {
  if (!slices.listed.empty() || (dim == 0 && slices.step == 1)) return gathered;
  const int64_t step = slices.step == 1 ? 1 : 2;
  const bool spans_all = length % slices.step == 0 && length / slices.step == slices.count;
  Shape shape = gathered.shape();
  shape[dim] = slices.count * step + (spans_all ? 0 : 1);
  const Tensor memory = JUST(Tensor::Empty(shape, gathered.dtype(), gathered.device()));
  Strides strides = memory.strides();
  strides[dim] *= step;
  return functional::CopyInPlace(JUST(memory.View(gathered.shape(), strides)), gathered);
}

}  // namespace

Maybe<SliceSet> SlicesNamedBy(Tensor& index, int dim, int64_t length, bool wraps) {
  const bool is_mask = index.dtype() == DType::kBool;
  const Tensor numbers = is_mask ? JUST(functional::Nonzero(index)) : index;
  const Tensor positions = JUST(functional::CopyInPlace(
      JUST(Tensor::Empty(numbers.shape(), DType::kInt64, Device::Cpu())), numbers));
  const absl::Span<int64_t> values(positions.data<int64_t>(), positions.numel());
  for (int64_t& value : values) {
    JUST(CheckSliceExists(value, dim, length, wraps));
    if (value < 0) value += length;
  }
  std::vector<int64_t> listed(values.begin(), values.end());
  std::ranges::sort(listed);
  listed.erase(std::unique(listed.begin(), listed.end()), listed.end());
  for (int64_t& value : values) value = std::ranges::lower_bound(listed, value) - listed.begin();
  const int64_t count = std::ssize(listed);
  index = JUST(is_mask ? functional::Ones({count}, DType::kBool, index.device())
                       : functional::To(positions, index.device()));
  return SliceSet{.count = count, .listed = std::move(listed)};
}

Maybe<Tensor> GatherSlices(const Tensor& tensor, const SliceSet& slices, const Purpose& purpose) {
  const Layout& layout = tensor.global().layout;
  const int dim = layout.sbp.dim();
  Shape shape = tensor.shape();
  if (slices.count > 0) JUST(CheckSliceExists(slices.start, dim, shape[dim], /*wraps=*/false));
  const int64_t length = std::exchange(shape[dim], slices.count);
  const Tensor own =
      JUST(functional::GetItem(tensor.global().piece.Alias(), JUST(IndexInPiece(tensor, slices))));
  const Tensor gathered = JUST(AllToAll(
      {layout.placement.group(), shape, own.dtype(), own.device(), purpose}, own,
      [&](int from, int /*to*/) { return std::optional(HeldBy(tensor, slices, from)); },
      [](int /*member*/) { return std::optional(Range()); }));
  return WithGapsOfView(gathered, slices, dim, length);
}

Maybe<void> WriteSlices(const Tensor& tensor, const SliceSet& slices, const Tensor& gathered) {
  const Range held = HeldBy(tensor, slices, tensor.global().layout.placement.group().index());
  return functional::SetItem(tensor.global().piece.Alias(), JUST(IndexInPiece(tensor, slices)),
                             JUST(Overlap(gathered, {}, held)));
}

}  // namespace oneflow::global
