#include "functional/common/contraction.h"

#include <algorithm>
#include <array>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "functional/common/checks.h"
#include "functional/functional.h"

namespace oneflow::functional {
namespace {

constexpr int kLabelCount = kMaxDims + 128;
// Choosing the order takes time that is cubic in this.
constexpr size_t kMaxEinsumOperands = 64;

using LabelCounts = std::array<int, kLabelCount>;

bool HasLabel(const DimLabels& labels, int label) { return std::ranges::count(labels, label) > 0; }

std::string NameOfLabel(int label) {
  return label < kMaxDims ? "..." : std::string(1, static_cast<char>(label - kMaxDims));
}

// `dots` is the number of dimensions that an ellipsis stands for. They are aligned at the end.
Maybe<DimLabels> ParseTerm(std::string_view term, int dots) {
  DimLabels labels;
  bool has_dots = false;
  for (std::string_view rest = term; !rest.empty();) {
    if (rest.starts_with("...") && !has_dots) {
      for (int d = kMaxDims - dots; d < kMaxDims; ++d) labels.push_back(d);
      has_dots = true;
      rest.remove_prefix(3);
      continue;
    }
    CHECK_OR_RETURN(absl::ascii_isalpha(rest[0]))
        << "each term of " << Named("equation")
        << " must be letters with at most one '...', but got '" << term << "'";
    labels.push_back(kMaxDims + rest[0]);
    rest.remove_prefix(1);
  }
  return labels;
}

// A tensor whose labels are all different.
struct LabeledTensor {
  int DimOf(int label) const {
    return static_cast<int>(std::ranges::find(labels, label) - labels.begin());
  }

  Maybe<Tensor> Arranged(const DimLabels& order) const {
    PerDim<int32_t> dims;
    for (const int label : order) dims.push_back(DimOf(label));
    return Permute(tensor, dims);
  }

  Tensor tensor;
  DimLabels labels;
};

// Takes the diagonal for each repeated label, and drops the dimensions that are broadcast.
Maybe<LabeledTensor> Simplified(LabeledTensor term, const std::array<int64_t, kLabelCount>& sizes) {
  DimLabels& labels = term.labels;
  for (int d = 0; d < std::ssize(labels);) {
    const int label = labels[d];
    const int first = term.DimOf(label);
    if (first == d) {
      ++d;
      continue;
    }
    CHECK_EQ_OR_RETURN(term.tensor.shape()[first], term.tensor.shape()[d])
        << Named("equation") << " repeats '" << NameOfLabel(label)
        << "' for dimensions of one operand that differ in size";
    term.tensor = JUST(MoveDim(JUST(Diagonal(term.tensor, 0, first, d)), {-1}, {first}));
    labels.erase(labels.begin() + d);
  }
  for (auto d = static_cast<int>(labels.size()) - 1; d >= 0; --d) {
    if (term.tensor.shape()[d] == sizes[labels[d]]) continue;
    term.tensor = JUST(Squeeze(term.tensor, {d}));
    labels.erase(labels.begin() + d);
  }
  return term;
}

// Sums over the labels that neither another term nor the result has.
Maybe<void> SumUnshared(LabeledTensor& term, const LabelCounts& uses, DType dtype) {
  PerDim<int32_t> dims;
  DimLabels kept;
  for (const int label : term.labels) {
    if (uses[label] == 1) dims.push_back(term.DimOf(label));
    if (uses[label] != 1) kept.push_back(label);
  }
  if (!dims.empty())
    term = {JUST(ReduceSum(term.tensor, Int32List(dims), /*keepdim=*/false, dtype)), kept};
  return Ok();
}

// The roles of the labels in a product of two terms.
struct Pairing {
  Pairing(const DimLabels& a, const DimLabels& b, const LabelCounts& uses) {
    for (const int label : a)
      (!HasLabel(b, label) ? left : uses[label] > 2 ? batch : summed).push_back(label);
    for (const int label : b) {
      if (!HasLabel(a, label)) right.push_back(label);
    }
  }

  DimLabels batch;
  DimLabels left;
  DimLabels right;
  DimLabels summed;
};

DimLabels Joined(DimLabels first, const DimLabels& second, const DimLabels& third) {
  first.insert(first.end(), second.begin(), second.end());
  first.insert(first.end(), third.begin(), third.end());
  return first;
}

Shape SizesOfLabels(const DimLabels& labels, const std::array<int64_t, kLabelCount>& sizes) {
  Shape shape;
  for (const int label : labels) shape.push_back(sizes[label]);
  return shape;
}

Maybe<LabeledTensor> Multiplied(const LabeledTensor& a, const LabeledTensor& b,
                                const Pairing& pairing,
                                const std::array<int64_t, kLabelCount>& sizes) {
  const auto as_matrices = [&](const LabeledTensor& term, const DimLabels& rows,
                               const DimLabels& columns) -> Maybe<Tensor> {
    Shape shape;
    for (const DimLabels* const group : {&pairing.batch, &rows, &columns})
      shape.push_back(JUST(CountElements(SizesOfLabels(*group, sizes))));
    if (pairing.batch.empty()) shape.erase(shape.begin());
    return Reshape(JUST(term.Arranged(Joined(pairing.batch, rows, columns))), shape);
  };
  const Tensor left = JUST(as_matrices(a, pairing.left, pairing.summed));
  const Tensor right = JUST(as_matrices(b, pairing.summed, pairing.right));
  const DimLabels labels = Joined(pairing.batch, pairing.left, pairing.right);
  const Tensor product = JUST(left.shape().back() == 1 ? Mul(left, right) : MatMul(left, right));
  return LabeledTensor{JUST(Reshape(product, SizesOfLabels(labels, sizes))), labels};
}

// Returns the two terms whose product has the fewest elements, less those that it replaces.
std::pair<size_t, size_t> BestPair(const std::vector<LabeledTensor>& terms, const LabelCounts& uses,
                                   const std::array<int64_t, kLabelCount>& sizes) {
  std::tuple<bool, double, size_t, size_t> best = {true, HUGE_VAL, 0, 1};
  for (size_t j = 1; j < terms.size(); ++j) {
    for (size_t i = 0; i < j; ++i) {
      const Pairing pairing(terms[i].labels, terms[j].labels, uses);
      double growth = 1;
      for (const int label : Joined(pairing.batch, pairing.left, pairing.right))
        growth *= static_cast<double>(sizes[label]);
      for (const size_t k : {i, j}) growth -= static_cast<double>(terms[k].tensor.numel());
      // An outer product is the last resort.
      best = std::min(best, {pairing.batch.empty() && pairing.summed.empty(), growth, i, j});
    }
  }
  return {std::get<2>(best), std::get<3>(best)};
}

}  // namespace

Maybe<Equation> ParseEquation(std::string_view text, TensorSpan operands) {
  CHECK_OR_RETURN(!operands.empty() && operands.size() <= kMaxEinsumOperands)
      << Named("operands") << " must be 1 to " << kMaxEinsumOperands << " tensors, but got "
      << operands.size();
  const std::string compact = absl::StrReplaceAll(std::string(text), {{" ", ""}});
  const size_t arrow = compact.find("->");
  const std::vector<std::string> terms = absl::StrSplit(compact.substr(0, arrow), ',');
  CHECK_EQ_OR_RETURN(terms.size(), operands.size())
      << Named("equation") << " has " << terms.size() << " terms, but there are " << operands.size()
      << " " << Named("operands");
  Equation equation;
  LabelCounts uses = {};
  int most_dots = 0;
  for (size_t i = 0; i < terms.size(); ++i) {
    const auto letters = std::ssize(JUST(ParseTerm(terms[i], 0)));
    const auto dots = static_cast<int>(std::max<int64_t>(operands[i].ndim() - letters, 0));
    const DimLabels& labels = equation.operands.emplace_back(JUST(ParseTerm(terms[i], dots)));
    CHECK_EQ_OR_RETURN(labels.size(), operands[i].ndim())
        << Named("equation") << " has the term '" << terms[i] << "' for operand " << i
        << ", which has " << operands[i].ndim() << " dimensions";
    for (const int label : labels) ++uses[label];
    most_dots = std::max(most_dots, dots);
  }
  if (arrow == std::string::npos) {
    for (int label = 0; label < kLabelCount; ++label) {
      if (uses[label] == 1 || (label < kMaxDims && uses[label] > 0))
        equation.result.push_back(label);
    }
    return equation;
  }
  equation.result = JUST(ParseTerm(std::string_view(compact).substr(arrow + 2), most_dots));
  for (const int label : equation.result) {
    CHECK_GT_OR_RETURN(std::exchange(uses[label], 0), 0)
        << "the result in " << Named("equation") << " has '" << NameOfLabel(label)
        << "' twice, or no operand has it";
  }
  return equation;
}

Maybe<Tensor> Contract(const Equation& equation, TensorSpan operands) {
  std::array<int64_t, kLabelCount> sizes;
  sizes.fill(1);
  DType dtype = operands[0].dtype();
  for (size_t i = 0; i < operands.size(); ++i) {
    JUST(CheckSameDevice(operands[0], operands[i], "one of operands"));
    dtype = PromoteTypes(dtype, operands[i].dtype());
    for (int d = 0; const int label : equation.operands[i]) {
      const int64_t size = operands[i].shape()[d++];
      CHECK_OR_RETURN(size == 1 || sizes[label] == 1 || size == sizes[label])
          << "'" << NameOfLabel(label) << "' has size " << size << " in operand " << i
          << ", but size " << sizes[label] << " earlier in " << Named("operands");
      if (size != 1) sizes[label] = size;
    }
  }
  std::vector<LabeledTensor> terms;
  LabelCounts uses = {};
  for (const int label : equation.result) ++uses[label];
  for (size_t i = 0; i < operands.size(); ++i) {
    terms.push_back(
        JUST(Simplified({JUST(ToDType(operands[i], dtype)), equation.operands[i]}, sizes)));
    for (const int label : terms.back().labels) ++uses[label];
  }
  // With more than one step, the steps work in float32, so that 16 bits are rounded only once.
  const bool has_steps = terms.size() + (std::ranges::count(uses, 1) > 0) > 2;
  const DType compute = has_steps && IsFloat(dtype) ? PromoteTypes(dtype, DType::kFloat32) : dtype;
  for (LabeledTensor& term : terms) {
    JUST(SumUnshared(term, uses, compute));
    term.tensor = JUST(ToDType(term.tensor, compute));
  }
  while (terms.size() > 1) {
    const auto [i, j] = BestPair(terms, uses, sizes);
    const Pairing pairing(terms[i].labels, terms[j].labels, uses);
    terms[i] = JUST_MSG(Multiplied(terms[i], terms[j], pairing, sizes), AboutParameter("operands"));
    terms.erase(terms.begin() + static_cast<ptrdiff_t>(j));
    for (const int label : pairing.batch) --uses[label];
  }
  return ToDType(JUST(terms[0].Arranged(equation.result)), dtype);
}

}  // namespace oneflow::functional
