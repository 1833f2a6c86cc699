// The SBP rules of ops that compute. Each rule labels the dimensions of its inputs, and Choose then
// picks the split.
#include <algorithm>
#include <limits>

#include "functional/global/rules.h"

namespace oneflow::global::rules {
namespace {

// An input dimension's label is the result dimension that it maps to, or one of these constants.
constexpr int kUnsplittable = -1;
constexpr int kSummed = -2;

// For each input, the label of each dimension.
using Labels = absl::InlinedVector<PerDim<int>, 3>;

Sbp SbpFor(const PerDim<int>& labels, int label) {
  const auto* const place = std::find(labels.begin(), labels.end(), label);
  return place != labels.end() ? Sbp::Split(static_cast<int>(place - labels.begin()))
                               : Sbp::Broadcast();
}

// Estimates how many elements would be communicated to split all the inputs along `label`.
double CostOf(Plan& plan, const Labels& labels, int label) {
  double cost = 0;
  for (size_t i = 0; i < labels.size(); ++i) {
    const Plan::Input& input = plan.inputs()[i];
    const Sbp wanted = SbpFor(labels[i], label);
    if (wanted != input.sbp() && !input.sbp().is_broadcast())
      cost += static_cast<double>(input.whole.numel()) /
              (wanted.is_split() && input.sbp().is_split() ? plan.group().size() : 1);
  }
  return cost;
}

// Among the splits that the inputs already have, picks the cheapest to convert all inputs to. An
// in-place target's split is the only candidate. Splitting a summed dimension adds `sum_cost`.
void Choose(Plan& plan, const Labels& labels, double sum_cost = 0) {
  double least = std::numeric_limits<double>::infinity();
  for (size_t i = 0; i < labels.size(); ++i) {
    const Plan::Input& input = plan.inputs()[i];
    if (!input.sbp().is_split() || (plan.target() != nullptr && plan.target() != &input)) continue;
    const int label = labels[i][input.sbp().dim()];
    if (label == kUnsplittable) continue;
    const double cost = CostOf(plan, labels, label) + (label == kSummed ? sum_cost : 0);
    if (cost >= least) continue;
    least = cost;
    for (size_t k = 0; k < labels.size(); ++k) plan.inputs()[k].wanted = SbpFor(labels[k], label);
    plan.results().sbp = label == kSummed ? Sbp::PartialSum() : Sbp::Split(label);
    plan.results().length = input.whole.shape()[input.sbp().dim()];
  }
}

PerDim<int> BroadcastLabels(Int64List shape, Int64List common) {
  PerDim<int> labels;
  for (auto d = static_cast<int>(common.size() - shape.size()); const int64_t size : shape) {
    labels.push_back(size == common[d] ? d : kUnsplittable);
    ++d;
  }
  return labels;
}

bool KeepPartial(Plan& plan) {
  const auto is_term = [&](const Plan::Input& input) {
    return input.sbp().is_partial() && input.whole.dtype() == plan.inputs()[0].whole.dtype();
  };
  if (!std::all_of(plan.inputs().begin(), plan.inputs().end(), is_term)) return false;
  for (Plan::Input& input : plan.inputs()) input.wanted = Sbp::PartialSum();
  plan.results().sbp = Sbp::PartialSum();
  return true;
}

// If the plan would gather all of the first input for the few slices that `index` names, moves only
// those.
void MoveOnlySlices(Plan& plan, int32_t dim, const Tensor& index) {
  Plan::Input& input = plan.inputs()[0];
  const Maybe<int> selected = WrapDim(dim, input.whole.ndim());
  const bool is_signed =
      CategoryOf(index.dtype()) == DTypeCategory::kInteger && !IsUnsigned(index.dtype());
  if (selected.IsOk() && input.sbp() == Sbp::Split(selected.value()) &&
      plan.results().sbp.is_broadcast() && plan.group().size() > 1 && is_signed &&
      index.numel() < input.whole.shape()[selected.value()])
    input.slice_index = &plan.Of(index);
}

}  // namespace

void Elementwise(Plan& plan) {
  const Plan::Input& first = plan.inputs()[0];
  const auto is_alike = [&](const Plan::Input& input) {
    return input.sbp() == first.sbp() && input.whole.shape() == first.whole.shape();
  };
  if (first.sbp().is_split() && std::ranges::all_of(plan.inputs().subspan(1), is_alike)) {
    for (Plan::Input& input : plan.inputs()) input.wanted = first.sbp();
    plan.results().sbp = first.sbp();
    plan.results().length = first.whole.shape()[first.sbp().dim()];
    return;
  }
  Shape common;
  for (const Plan::Input& input : plan.inputs()) {
    const Maybe<Shape> both = BroadcastShapes(common, input.whole.shape());
    if (!both.IsOk()) return;
    common = both.value();
  }
  if (plan.target() != nullptr && plan.target()->whole.shape() != common) return;
  Labels labels;
  for (const Plan::Input& input : plan.inputs())
    labels.push_back(BroadcastLabels(input.whole.shape(), common));
  Choose(plan, labels);
}

void Additive(Plan& plan, const Operand& a, const Operand& b) {
  if (a.tensor() == nullptr || b.tensor() == nullptr || !KeepPartial(plan))
    return Elementwise(plan);
  // Terms of 16 bits could overflow, or lose the digits of a total that is smaller than they are.
  for (Plan::Input& input : plan.inputs())
    input.settles = IsFloat(a.dtype()) && SizeOf(a.dtype()) == 2 && plan.group().size() > 1;
}

void Linear(Plan& plan) {
  if (!KeepPartial(plan)) Elementwise(plan);
}

void Overwriting(Plan& plan) {
  Elementwise(plan);
  plan.results().overwrite_target = true;
}

void Zeroing(Plan& plan) {
  Linear(plan);
  plan.results().overwrite_target = true;
}

void Dividing(Plan& plan) {
  Elementwise(plan);
  plan.results().can_fail =
      plan.results().sbp.is_split() &&
      std::all_of(plan.inputs().begin(), plan.inputs().end(),
                  [](const Plan::Input& input) { return IsIntegerOrBool(input.whole.dtype()); });
}

void Along(Plan& plan, OptionalInt32List dims) {
  const Shape& shape = plan.inputs()[0].whole.shape();
  const Maybe<DimSet> joined = WrapDims(dims, static_cast<int>(shape.size()));
  if (!joined.IsOk()) return;
  PerDim<int> labels;
  for (int d = 0; d < std::ssize(shape); ++d)
    labels.push_back(joined.value()[d] ? kUnsplittable : d);
  for (const Plan::Input& input : plan.inputs()) {
    if (input.whole.ndim() != std::ssize(shape)) return;
    for (int d = 0; d < std::ssize(shape); ++d)
      labels[d] = input.whole.shape()[d] == shape[d] ? labels[d] : kUnsplittable;
  }
  Choose(plan, Labels(plan.inputs().size(), labels));
}

void Along(Plan& plan, std::optional<int32_t> dim) {
  if (dim.has_value()) Along(plan, OptionalInt32List(Int32List(&*dim, 1)));
}

void Indexing(Plan& plan, std::optional<int32_t> dim) {
  Along(plan, dim);
  plan.results().can_fail = plan.results().sbp.is_split();
}

void Gathering(Plan& plan, int32_t dim, const Tensor& index) {
  Indexing(plan, dim);
  MoveOnlySlices(plan, dim, index);
}

void Scattering(Plan& plan, int32_t dim, const Tensor& index) {
  Indexing(plan, dim);
  IndexAdd(plan, dim, index);
}

// A result that is a new tensor has all the slices.
void IndexAdd(Plan& plan, int32_t dim, const Tensor& index) {
  if (plan.target() != nullptr) MoveOnlySlices(plan, dim, index);
}

void Rowwise(Plan& plan, int64_t ndim) {
  const Shape& shape = plan.inputs()[0].whole.shape();
  Labels labels;
  for (const Plan::Input& input : plan.inputs()) {
    PerDim<int>& own = labels.emplace_back(input.whole.ndim(), kUnsplittable);
    for (int d = 0; own.size() == shape.size() && d < std::ssize(shape) - ndim; ++d) {
      if (input.whole.shape()[d] != shape[d]) return;
      own[d] = d;
    }
  }
  Choose(plan, labels);
  plan.results().min_split_ndim = static_cast<int>(shape.size());
}

void Slicing(Plan& plan, int32_t dim) {
  if (!KeepPartial(plan)) Along(plan, std::optional(dim));
}

void Lookup(Plan& plan, const Operand& values, const Tensor& table) {
  if (values.tensor() == nullptr || table.ndim() != 1) return;
  Plan::Input& input = plan.Of(*values.tensor());
  if (!input.sbp().is_split()) return;
  input.wanted = input.sbp();
  plan.results() = {input.sbp(), input.whole.shape()[input.sbp().dim()]};
}

void IndexSelect(Plan& plan, const Tensor& input, int32_t dim, const Tensor& index) {
  const Maybe<int> selected = WrapDim(dim, input.ndim());
  if (!selected.IsOk() || input.ndim() == 0 || index.ndim() != 1) return;
  PerDim<int> labels = BroadcastLabels(input.shape(), input.shape());
  labels[selected.value()] = kUnsplittable;
  Choose(plan, {labels, {selected.value()}});
  plan.results().can_fail = plan.Of(index).wanted.is_split();
  MoveOnlySlices(plan, dim, index);
}

void Matmul(Plan& plan, const Tensor& left, const Tensor& right) {
  if (left.ndim() == 0 || right.ndim() == 0 ||
      left.shape().back() != right.shape()[std::max(right.ndim() - 2, 0)])
    return;
  const auto batch_of = [](const Tensor& tensor) {
    return Int64List(tensor.shape()).first(std::max(tensor.ndim() - 2, 0));
  };
  const Maybe<Shape> batch = BroadcastShapes(batch_of(left), batch_of(right));
  if (!batch.IsOk()) return;
  Labels labels = {BroadcastLabels(batch_of(left), batch.value()),
                   BroadcastLabels(batch_of(right), batch.value())};
  auto next = static_cast<int>(batch.value().size());
  if (left.ndim() > 1) labels[0].push_back(next++);
  labels[0].push_back(kSummed);
  labels[1].push_back(kSummed);
  if (right.ndim() > 1) labels[1].push_back(next);

  double size = static_cast<double>(left.ndim() > 1 ? left.shape()[left.ndim() - 2] : 1) *
                static_cast<double>(right.ndim() > 1 ? right.shape().back() : 1);
  for (const int64_t length : batch.value()) size *= static_cast<double>(length);
  Choose(plan, labels, size);
}

void Batched(Plan& plan) {
  Labels labels;
  for (const Plan::Input& input : plan.inputs())
    labels.emplace_back(input.whole.ndim(), kUnsplittable);
  if (!labels[0].empty()) labels[0][0] = 0;
  Choose(plan, labels);
}

void SummedOverBatch(Plan& plan) {
  Labels labels;
  for (const Plan::Input& input : plan.inputs()) {
    if (input.whole.ndim() == 0 || input.whole.shape()[0] != plan.inputs()[0].whole.shape()[0])
      return;
    labels.emplace_back(input.whole.ndim(), kUnsplittable)[0] = kSummed;
  }
  Choose(plan, labels);
}

void Random(Plan& plan) { plan.results().are_random = true; }

void RandomFill(Plan& plan) {
  Random(plan);
  plan.results().overwrite_target = true;
}

}  // namespace oneflow::global::rules
