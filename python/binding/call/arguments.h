// Classifies the Python arguments of an op, and converts them to the C++ types that functors take.

#ifndef PYTHON_BINDING_CALL_ARGUMENTS_H_
#define PYTHON_BINDING_CALL_ARGUMENTS_H_

#include <optional>
#include <string_view>

#include "absl/types/span.h"
#include "functional/types/signature_types.h"
#include "python/binding/cpython/py_ref.h"
#include "python/binding/kinds.h"

namespace oneflow::python {

// Classifies `object` for overload resolution. The result has exactly one bit set. This function
// never sets a Python exception.
Kinds KindOf(PyObject* object);

// Converts `object` to a T. The caller must first check that KindOf(object) is a kind that T
// accepts. functional/codegen/types.py lists those kinds.
template <typename T>
Maybe<T> FromPython(PyObject* object);

#define OF_DECLARE_CONVERSION(T) \
  template <>                    \
  Maybe<T> FromPython<T>(PyObject * object)
OF_DECLARE_CONVERSION(PyObject*);
OF_DECLARE_CONVERSION(Tensor);
OF_DECLARE_CONVERSION(Operand);
OF_DECLARE_CONVERSION(TensorTuple);
OF_DECLARE_CONVERSION(TensorIndex);
OF_DECLARE_CONVERSION(bool);
OF_DECLARE_CONVERSION(int32_t);
OF_DECLARE_CONVERSION(int64_t);
OF_DECLARE_CONVERSION(uint64_t);
OF_DECLARE_CONVERSION(double);
OF_DECLARE_CONVERSION(Scalar);
OF_DECLARE_CONVERSION(PerDim<int32_t>);
OF_DECLARE_CONVERSION(PerDim<int64_t>);
OF_DECLARE_CONVERSION(std::string_view);
OF_DECLARE_CONVERSION(DType);
OF_DECLARE_CONVERSION(Device);
OF_DECLARE_CONVERSION(Generator);
OF_DECLARE_CONVERSION(comm::Group);
OF_DECLARE_CONVERSION(Placement);
OF_DECLARE_CONVERSION(Sbp);
#undef OF_DECLARE_CONVERSION

Maybe<TensorTuple> TensorsFromPython(absl::Span<PyObject* const> objects);

// Converts the arguments of a variadic parameter, or the items of a sequence, to integers. Unlike
// FromPython, it checks the kind of each object itself.
template <typename Int>
Maybe<PerDim<Int>> IntsFromPython(absl::Span<PyObject* const> objects);

// Returns a short description of `object` for an error message. It calls repr() only on numbers,
// strings and our own types, and shows the type name of other objects.
std::string Describe(PyObject* object);

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_CALL_ARGUMENTS_H_
