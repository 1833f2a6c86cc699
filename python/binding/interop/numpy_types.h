#ifndef PYTHON_BINDING_INTEROP_NUMPY_TYPES_H_
#define PYTHON_BINDING_INTEROP_NUMPY_TYPES_H_

#include "python/binding/cpython/py_ref.h"

namespace oneflow::python {

struct NumpyTypes {
  PyTypeObject* ndarray;
  PyTypeObject* generic;
  PyTypeObject* boolean;
  PyTypeObject* integer;
  PyTypeObject* floating;
  PyTypeObject* complex;
};

// Null until the program has imported NumPy; before that, no object can be of these types.
const NumpyTypes* FindNumpyTypes();

bool IsNumpyArray(PyObject* object);
bool IsNumpyScalar(PyObject* object);

// What an array's `__array_struct__` capsule points to, as NumPy documents it.
struct ArrayInterface {
  static constexpr int kNotSwapped = 0x200;
  static constexpr int kWritable = 0x400;

  int two;
  int ndim;
  char kind;
  int element_size;
  int flags;
  const Py_intptr_t* shape;
  const Py_intptr_t* strides;
  void* data;
};

struct ArrayDescription {
  PyRef capsule;  // Keeps `interface` valid.
  const ArrayInterface* interface;
};

// For a NumPy array or scalar.
Maybe<ArrayDescription> DescribeArray(PyObject* array);

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_INTEROP_NUMPY_TYPES_H_
