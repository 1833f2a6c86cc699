// Gives the rest of the binding access to the classes that python/binding/pybind defines, without
// including pybind11's headers. Their other conversions are overloads of FromPython and ToPython.

#ifndef PYTHON_BINDING_TYPES_BOUND_CLASSES_H_
#define PYTHON_BINDING_TYPES_BOUND_CLASSES_H_

#include <memory>

#include "oneflow/core/autograd/node.h"
#include "oneflow/core/comm/group.h"
#include "oneflow/core/device/generator.h"
#include "oneflow/core/global/layout.h"
#include "python/binding/cpython/py_ref.h"

namespace oneflow::python {

// The Python class whose instances hold a T. It is set when the module is imported.
template <typename T>
inline PyTypeObject* bound_type = nullptr;

// These classes cannot be subclassed, so each check is one pointer comparison.
inline bool IsGenerator(PyObject* object) { return Py_IS_TYPE(object, bound_type<Generator>); }
inline bool IsGroup(PyObject* object) { return Py_IS_TYPE(object, bound_type<comm::Group>); }
inline bool IsPlacement(PyObject* object) { return Py_IS_TYPE(object, bound_type<Placement>); }
inline bool IsSbp(PyObject* object) { return Py_IS_TYPE(object, bound_type<Sbp>); }

// Returns a flow.autograd.Node that shares ownership of `node`, or None if `node` is null.
Maybe<PyRef> WrapNode(std::shared_ptr<autograd::Node> node);

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_TYPES_BOUND_CLASSES_H_
