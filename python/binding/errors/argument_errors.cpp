#include "python/binding/errors/argument_errors.h"

#include "absl/algorithm/container.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "python/binding/interop/arrays.h"
#include "python/binding/interop/numpy_types.h"
#include "python/binding/types/tensor_object.h"

namespace oneflow::python {
namespace {

// A longer list is not looked at, so that it does not slow its error.
constexpr Py_ssize_t kMaxItems = 1024;

constexpr Kinds kNumbers = kind::kBool | kind::kInt | kind::kFloat | kind::kComplex;
constexpr Kinds kLists = kind::kSequence | kind::kIntListTensor | kind::kIntListArray;

// To read the values of a global tensor, every rank would have to.
bool HoldsGlobal(PyObject* value) {
  const auto is_global = [](PyObject* each) {
    return IsTensor(each) && TensorOf(each).is_global();
  };
  if (!PyList_Check(value) && !PyTuple_Check(value)) return is_global(value);
  return absl::c_any_of(
      absl::MakeSpan(PySequence_Fast_ITEMS(value), PySequence_Fast_GET_SIZE(value)), is_global);
}

// Whether it is a list with an item whose own code runs when it is read as an int.
bool MayChangeItself(PyObject* value) {
  return PyList_Check(value) &&
         absl::c_any_of(absl::MakeSpan(PySequence_Fast_ITEMS(value), PyList_GET_SIZE(value)),
                        [](PyObject* item) { return KindOf(item) == kind::kIndex; });
}

class Search {
 public:
  Search(const Error& error, const Parameter& parameter)
      : culprits_(error.culprits()),
        takes_tensors_((parameter.exact & kind::kTensor) != 0),
        takes_any_number_((parameter.exact & kind::kComplex) != 0) {}

  bool FindsIn(absl::Span<PyObject* const> values) const {
    const bool may_read = absl::c_none_of(values, HoldsGlobal);
    if (values.size() > 1) return may_read && AreCulprits(IntsFromPython<int64_t>(values));
    PyObject* const value = values[0];
    if ((KindOf(value) & kLists) == 0 || takes_tensors_) return IsCulprit(value);
    const Py_ssize_t length = PyObject_Length(value);
    if (!CheckStatus(length).IsOk() || length > kMaxItems) return false;
    if (may_read && AreCulprits(FromPython<PerDim<int64_t>>(value))) return true;
    // An item's own code may change the list.
    for (Py_ssize_t i = 0;
         (PyList_Check(value) || PyTuple_Check(value)) && i < PySequence_Fast_GET_SIZE(value);
         ++i) {
      if (IsCulprit(PyRef::Borrow(PySequence_Fast_GET_ITEM(value, i)).get())) return true;
    }
    return IsCulprit(value);
  }

 private:
  template <typename... Values>
  bool HasAny(const Values&... values) const {
    return (absl::c_linear_search(culprits_, About(values).text) || ...);
  }

  // A complex dtype is at fault for the wider one that it is promoted to.
  bool HasDType(DType dtype) const {
    return HasAny(dtype, IsComplex(dtype) ? WidestLike(dtype) : dtype);
  }

  bool AreCulprits(const Maybe<PerDim<int64_t>>& ints) const {
    return ints.IsOk() &&
           (HasAny(ToString(ints.value())) ||
            absl::c_any_of(ints.value(), [this](int64_t each) { return HasAny(each); }));
  }

  bool IsCulprit(const Tensor& tensor) const {
    return HasAny(tensor, ToString(tensor.shape()), tensor.device()) || HasDType(tensor.dtype());
  }

  bool IsCulprit(PyObject* value) const {
    const Kinds kinds = KindOf(value);
    if (kinds == kind::kIndex) return AreCulprits(IntsFromPython<int64_t>({value}));
    if ((kinds & kNumbers) != 0 || ((kinds & (kind::kIntTensor | kind::kScalarTensor)) != 0 &&
                                    !takes_tensors_ && !HoldsGlobal(value))) {
      const Maybe<Scalar> number = FromPython<Scalar>(value);
      if (number.IsOk() && (HasAny(number.value()) ||
                            (takes_any_number_ && HasDType(number.value().default_dtype()))))
        return true;
    }
    if (IsTensor(value)) return IsCulprit(TensorOf(value));
    if (IsNumpyArray(value)) {
      const Maybe<Tensor> tensor = ReadArrayLike(value, std::nullopt);
      return tensor.IsOk() && IsCulprit(tensor.value());
    }
    if (kinds != kind::kDtype) return false;
    const Maybe<DType> dtype = FromPython<DType>(value);
    return dtype.IsOk() && HasDType(dtype.value());
  }

  const std::vector<std::string>& culprits_;
  bool takes_tensors_;
  bool takes_any_number_;
};

bool Names(const std::string& message, const std::string& name) {
  const std::vector<std::string> words = absl::StrSplit(message, absl::ByAnyChar(" ,:;'"));
  return absl::c_linear_search(words, name) || (name == "dim" && words[0] == "Dimension");
}

}  // namespace

std::string PointAtCulprits(const Error& error, absl::Span<const GivenArgument> arguments) {
  if (error.culprits().empty() || arguments.size() < 2) return "";
  std::vector<std::string> names;
  for (const auto& [parameter, values] : arguments) {
    if (!Search(error, *parameter).FindsIn(values)) continue;
    if (Names(error.message(), names.emplace_back(parameter->name))) return "";
  }
  // The ints at fault may be those of a list that has changed since it was read.
  const auto is_list = [](const std::string& culprit) { return culprit.starts_with('['); };
  if (names.empty() && absl::c_any_of(error.culprits(), is_list)) {
    for (const auto& [parameter, values] : arguments) {
      if (values.size() == 1 && MayChangeItself(values[0])) names.emplace_back(parameter->name);
    }
  }
  if (names.empty()) return "";
  return absl::StrCat(" (see argument", names.size() > 1 ? "s '" : " '",
                      absl::StrJoin(names, "' and '"), "')");
}

}  // namespace oneflow::python
