// flow.placement, and flow.sbp.sbp.
#ifndef PYTHON_BINDING_TYPES_LAYOUT_OBJECTS_H_
#define PYTHON_BINDING_TYPES_LAYOUT_OBJECTS_H_

#include "oneflow/core/global/layout.h"
#include "python/binding/cpython/py_ref.h"

namespace oneflow::python {

Maybe<void> AddLayoutTypes(PyObject* module);

bool IsPlacement(PyObject* object);
bool IsSbp(PyObject* object);

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_TYPES_LAYOUT_OBJECTS_H_
