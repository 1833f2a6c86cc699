// Implements the functors of yaml/python_forms.yaml, whose arguments or results take several forms
// in Python.

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "functional/differences.yaml.h"
#include "functional/histograms.yaml.h"
#include "functional/products.yaml.h"
#include "functional/search.yaml.h"
#include "oneflow/core/common/dims.h"
#include "python/binding/call/arguments.h"
#include "python/binding/call/results.h"
#include "python/binding/interop/nested_lists.h"
#include "python/binding/types/tensor_object.h"

namespace oneflow::python::impl {
namespace {

Maybe<PyRef> OneOrSeveral(const TensorTuple& tensors) {
  return tensors.size() == 1 ? ToPython(tensors[0]) : ToPython(tensors);
}

// Returns a tuple of the items of a list or a tuple, or of any other object alone.
Maybe<PyRef> AsItems(PyObject* object) {
  return Own(PyList_Check(object) || PyTuple_Check(object) ? PySequence_Tuple(object)
                                                           : PyTuple_Pack(1, object));
}

absl::Span<PyObject* const> ItemsOf(const PyRef& tuple) {
  return {PySequence_Fast_ITEMS(tuple.get()), static_cast<size_t>(PyTuple_GET_SIZE(tuple.get()))};
}

Maybe<std::array<PerDim<int32_t>, 2>> PairedDims(PyObject* dims, int a_ndim, int b_ndim) {
  const PyRef listed =
      IsTensor(dims) ? JUST(ToNestedLists(Tensor(TensorOf(dims)))) : PyRef::Borrow(dims);
  const PyRef tuple = JUST(AsItems(listed.get()));
  const auto items = ItemsOf(tuple);
  std::array<PerDim<int32_t>, 2> pairs;
  if (items.size() == 2) {
    for (const int side : {0, 1})
      pairs[side] = JUST(IntsFromPython<int32_t>(ItemsOf(JUST(AsItems(items[side])))));
    return pairs;
  }
  CHECK_EQ_OR_RETURN(items.size(), 1)
      << Error::TypeError() << "expected an int or a pair of lists, but got " << Describe(dims);
  const int32_t count = JUST(IntsFromPython<int32_t>(items))[0];
  CHECK_OR_RETURN(0 <= count && count <= std::min(a_ndim, b_ndim))
      << "expected from 0 to " << std::min(a_ndim, b_ndim) << ", but got " << count;
  for (int d = 0; d < count; ++d) {
    pairs[0].push_back(a_ndim - count + d);
    pairs[1].push_back(d);
  }
  return pairs;
}

}  // namespace

Maybe<PyRef> Unique(const Tensor& input, bool /*sorted*/, bool return_inverse, bool return_counts,
                    std::optional<int32_t> dim) {
  return OneOrSeveral(JUST(functional::DistinctSlices(input, dim, /*consecutive=*/false,
                                                      return_inverse, return_counts)));
}

Maybe<PyRef> UniqueConsecutive(const Tensor& input, bool return_inverse, bool return_counts,
                               std::optional<int32_t> dim) {
  return OneOrSeveral(JUST(
      functional::DistinctSlices(input, dim, /*consecutive=*/true, return_inverse, return_counts)));
}

Maybe<Tensor> TensorDotOver(const Tensor& a, const Tensor& b, PyObject* dims) {
  const PyRef given = dims != Py_None ? PyRef::Borrow(dims) : JUST(ToPython(int64_t{2}));
  const auto [of_a, of_b] = JUST_MSG(PairedDims(given.get(), a.ndim(), b.ndim()),
                                     Named("dims") << " does not fit a and b");
  return JUST_MSG(functional::TensorDot(a, b, of_a, of_b), AboutParameter("dims"));
}

Maybe<TensorTuple> EstimateGradient(const Tensor& input, PyObject* spacing, OptionalInt32List dim,
                                    int64_t edge_order) {
  PerDim<int32_t> dims(input.ndim());
  std::iota(dims.begin(), dims.end(), 0);
  if (dim.has_value()) dims.assign(dim->begin(), dim->end());
  JUST_MSG(WrapDims(Int32List(dims), input.ndim()), AboutParameter("dim"));
  std::vector<Operand> steps(dims.size(), 1);
  if (spacing != Py_None) {
    const PyRef tuple = JUST(AsItems(spacing));
    const auto items = ItemsOf(tuple);
    const bool is_shared = !PyList_Check(spacing) && !PyTuple_Check(spacing);
    CHECK_OR_RETURN(is_shared || items.size() == dims.size())
        << Named("spacing") << " must have an item for each of " << dims.size()
        << " dimensions, but has " << items.size();
    for (size_t i = 0; i < dims.size(); ++i) {
      PyObject* const item = items[is_shared ? 0 : i];
      CHECK_OR_RETURN(IsTensor(item) ||
                      (KindOf(item) & (kind::kInt | kind::kFloat | kind::kComplex)) != 0)
          << Error::TypeError() << Named("spacing") << " must hold numbers or tensors, but has "
          << Describe(item);
      steps[i] = JUST_MSG(FromPython<Operand>(item), Named("spacing") << " could not be read");
    }
  }
  TensorTuple slopes;
  for (size_t i = 0; i < dims.size(); ++i)
    slopes.push_back(JUST(functional::Slopes(input, steps[i], dims[i], edge_order)));
  return slopes;
}

Maybe<std::array<Tensor, 2>> HistogramOfEqualBins(const Tensor& input, int64_t bins,
                                                  PyObject* range,
                                                  const std::optional<Tensor>& weight,
                                                  bool density) {
  std::optional<double> ends[2];
  if (range != Py_None) {
    const PyRef tuple = JUST(AsItems(range));
    const auto items = ItemsOf(tuple);
    CHECK_EQ_OR_RETURN(items.size(), 2)
        << Error::TypeError() << Named("range") << " must be a pair of numbers, but got "
        << Describe(range);
    for (const int side : {0, 1})
      ends[side] =
          JUST_MSG(FromPython<double>(items[side]), Named("range") << " could not be read");
  }
  return JUST(functional::HistogramOfRange(input, bins, ends[0], ends[1], weight, density));
}

Maybe<std::array<Tensor, 2>> HistogramOfGivenBins(const Tensor& input, const Tensor& bins,
                                                  const std::optional<Tensor>& weight,
                                                  bool density) {
  return JUST(functional::HistogramAtEdges(input, bins, weight, density));
}

}  // namespace oneflow::python::impl
