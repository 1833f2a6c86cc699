#include "python/binding/interop/numpy_types.h"

#include <array>

namespace oneflow::python {

const NumpyTypes* FindNumpyTypes() {
  static NumpyTypes types{};
  if (types.ndarray != nullptr) return &types;
  const PyRef numpy = LoadedModule("numpy");
  if (!numpy) return nullptr;
  constexpr std::array kNames = {"ndarray", "generic",  "bool_",
                                 "integer", "floating", "complexfloating"};
  std::array<PyRef, kNames.size()> found;
  for (size_t i = 0; i < kNames.size(); ++i) {
    found[i] = PyRef::Steal(PyObject_GetAttrString(numpy.get(), kNames[i]));
    // NumPy may be only partially imported.
    if (!found[i] || !PyType_Check(found[i].get())) {
      PyErr_Clear();
      return nullptr;
    }
  }
  const auto keep = [&](int i) { return reinterpret_cast<PyTypeObject*>(found[i].release()); };
  types = {keep(0), keep(1), keep(2), keep(3), keep(4), keep(5)};
  return &types;
}

bool IsNumpyArray(PyObject* object) {
  const NumpyTypes* const numpy = FindNumpyTypes();
  return numpy != nullptr && PyObject_TypeCheck(object, numpy->ndarray);
}

bool IsNumpyScalar(PyObject* object) {
  const NumpyTypes* const numpy = FindNumpyTypes();
  return numpy != nullptr && PyObject_TypeCheck(object, numpy->generic);
}

Maybe<ArrayDescription> DescribeArray(PyObject* array) {
  PyRef capsule = JUST(Own(PyObject_GetAttrString(array, "__array_struct__")));
  const auto* const interface =
      static_cast<const ArrayInterface*>(PyCapsule_GetPointer(capsule.get(), nullptr));
  if (interface == nullptr) return TakePythonError();
  return ArrayDescription{std::move(capsule), interface};
}

}  // namespace oneflow::python
