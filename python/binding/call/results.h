// Converts the results of functors to Python objects.

#ifndef PYTHON_BINDING_CALL_RESULTS_H_
#define PYTHON_BINDING_CALL_RESULTS_H_

#include <array>
#include <initializer_list>
#include <string>
#include <vector>

#include "absl/types/span.h"
#include "functional/types/signature_types.h"
#include "python/binding/cpython/py_ref.h"

namespace oneflow::python {

// Each overload returns a new reference. An empty optional becomes None, and a list becomes a
// tuple.
inline Maybe<PyRef> ToPython(PyRef object) { return object; }
Maybe<PyRef> ToPython(Tensor tensor);
Maybe<PyRef> ToPython(comm::Group group);
Maybe<PyRef> ToPython(comm::Work work);
Maybe<PyRef> ToPython(std::optional<comm::Work> work);
Maybe<PyRef> ToPython(Placement placement);
Maybe<PyRef> ToPython(Sbp sbp);
Maybe<PyRef> ToPython(const std::optional<Tensor>& tensor);
Maybe<PyRef> ToPython(bool value);
Maybe<PyRef> ToPython(int64_t value);
Maybe<PyRef> ToPython(const Scalar& value);
Maybe<PyRef> ToPython(const std::string& text);

template <typename Items>
Maybe<PyRef> ToTuple(const Items& items) {
  PyRef tuple = JUST(Own(PyTuple_New(static_cast<Py_ssize_t>(items.size()))));
  Py_ssize_t index = 0;
  for (const auto& item : items) {
    PyObject* const object = JUST(ToPython(item)).release();
    PyTuple_SET_ITEM(tuple.get(), index++, object);
  }
  return tuple;
}

inline Maybe<PyRef> ToPython(const PerDim<int64_t>& values) { return ToTuple(values); }
template <typename T>
Maybe<PyRef> ToPython(const std::vector<T>& items) {
  return ToTuple(items);
}

template <size_t kSize>
Maybe<PyRef> ToPython(const std::array<Tensor, kSize>& tensors) {
  return ToTuple(tensors);
}

// Defines the named tuple class that an op returns, such as oneflow.return_types.max.
class NamedTuple {
 public:
  NamedTuple(const char* name, std::initializer_list<const char*> fields);

  // Creates the class, and adds it to the dict `types` under its name. So that pickle can find it,
  // a built-in op's class is named oneflow.return_types.NAME, and an extension's class is added to
  // `module` as _NAME_result.
  Maybe<void> Create(PyObject* module, PyObject* types);
  Maybe<PyRef> Make(absl::Span<const Tensor> tensors) const;

 private:
  const char* name_;
  std::string full_name_;
  std::vector<PyStructSequence_Field> fields_;
  PyTypeObject* type_ = nullptr;
};

// These overloads convert a successful result, and forward an error without adding a stack frame.
template <typename T>
Maybe<PyRef> ToPython(Maybe<T>&& result) {
  if (!result.IsOk()) return std::move(result).error();
  if constexpr (std::is_void_v<T>) {
    return PyRef::Borrow(Py_None);
  } else {
    return ToPython(std::move(result).value());
  }
}

template <size_t kSize>
Maybe<PyRef> ToPython(Maybe<std::array<Tensor, kSize>>&& result, const NamedTuple& type) {
  if (!result.IsOk()) return std::move(result).error();
  return type.Make(result.value());
}

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_CALL_RESULTS_H_
