#include "python/binding/call/results.h"

#include "python/binding/types/tensor_object.h"

namespace oneflow::python {

Maybe<PyRef> ToPython(Tensor tensor) { return WrapTensor(std::move(tensor)); }

Maybe<PyRef> ToPython(const std::optional<Tensor>& tensor) {
  return tensor.has_value() ? WrapTensor(*tensor) : PyRef::Borrow(Py_None);
}

Maybe<PyRef> ToPython(bool value) { return PyRef::Borrow(value ? Py_True : Py_False); }

Maybe<PyRef> ToPython(int64_t value) { return Own(PyLong_FromLongLong(value)); }

Maybe<PyRef> ToPython(const Scalar& value) {
  if (value.IsBeyondInt64()) return Own(PyLong_FromUnsignedLongLong(value.As<uint64_t>()));
  switch (value.category()) {
    case DTypeCategory::kBool: return ToPython(value.As<int64_t>() != 0);
    case DTypeCategory::kInteger: return ToPython(value.As<int64_t>());
    case DTypeCategory::kFloat: return Own(PyFloat_FromDouble(value.As<double>()));
    case DTypeCategory::kComplex: break;
  }
  const auto [real, imag] = value.As<Complex<double>>();
  return Own(PyComplex_FromDoubles(real, imag));
}

Maybe<PyRef> ToPython(const std::string& text) {
  return Own(PyUnicode_FromStringAndSize(text.data(), static_cast<Py_ssize_t>(text.size())));
}

NamedTuple::NamedTuple(const char* name, std::initializer_list<const char*> fields) : name_(name) {
  for (const char* const field : fields) fields_.push_back({field, nullptr});
  fields_.emplace_back();
}

Maybe<void> NamedTuple::Create(PyObject* module, PyObject* types) {
  const std::string module_name = PyModule_GetName(module);
  const bool is_builtin = module_name == "oneflow._C";
  full_name_ = is_builtin ? absl::StrCat("oneflow.return_types.", name_)
                          : absl::StrCat(module_name, "._", name_, "_result");
  PyStructSequence_Desc description{full_name_.c_str(), nullptr, fields_.data(),
                                    static_cast<int>(fields_.size() - 1)};
  PyObject* const type =
      JUST(Own(reinterpret_cast<PyObject*>(PyStructSequence_NewType(&description)))).release();
  type_ = reinterpret_cast<PyTypeObject*>(type);
  if (!is_builtin) JUST(CheckStatus(PyModule_AddType(module, type_)));
  return CheckStatus(PyDict_SetItemString(types, name_, type));
}

Maybe<PyRef> NamedTuple::Make(absl::Span<const Tensor> tensors) const {
  PyRef tuple = JUST(Own(PyStructSequence_New(type_)));
  Py_ssize_t index = 0;
  for (const Tensor& tensor : tensors) {
    PyObject* const object = JUST(WrapTensor(tensor)).release();
    PyStructSequence_SetItem(tuple.get(), index++, object);
  }
  TrackForCollection(tuple.get());
  return tuple;
}

}  // namespace oneflow::python
