// Recognizes and inspects NumPy objects, without importing NumPy or compiling against it.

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

// Returns null if the program has not imported NumPy, in which case no NumPy object can exist.
const NumpyTypes* FindNumpyTypes();

bool IsNumpyArray(PyObject* object);
bool IsNumpyScalar(PyObject* object);

// This is NumPy's PyArrayInterface, which the `__array_struct__` capsule of an array points to.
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
  PyRef capsule;  // This reference keeps `interface` valid.
  const ArrayInterface* interface;
};

// Reads the `__array_struct__` of a NumPy array or scalar.
Maybe<ArrayDescription> DescribeArray(PyObject* array);

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_INTEROP_NUMPY_TYPES_H_
