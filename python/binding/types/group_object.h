// flow.comm.Group.
#ifndef PYTHON_BINDING_TYPES_GROUP_OBJECT_H_
#define PYTHON_BINDING_TYPES_GROUP_OBJECT_H_

#include "oneflow/core/comm/group.h"
#include "python/binding/cpython/py_ref.h"

namespace oneflow::python {

Maybe<void> AddGroupType(PyObject* module);
bool IsGroup(PyObject* object);
// Requires IsGroup(object).
comm::Group GroupOf(PyObject* object);
Maybe<PyRef> WrapGroup(comm::Group group);

PerDim<int64_t> RanksOf(comm::Group group);
Py_hash_t HashOf(comm::Group group);

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_TYPES_GROUP_OBJECT_H_
