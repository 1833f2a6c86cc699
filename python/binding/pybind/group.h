// Declares the helpers that the Python classes for groups and placements share.

#ifndef PYTHON_BINDING_PYBIND_GROUP_H_
#define PYTHON_BINDING_PYBIND_GROUP_H_

#include "oneflow/core/comm/group.h"
#include "python/binding/cpython/py_ref.h"

namespace oneflow::python {

inline PerDim<int64_t> RanksOf(comm::Group group) {
  return {group.ranks().begin(), group.ranks().end()};
}

// The result is never negative, because Python reserves the hash -1 for errors.
inline Py_hash_t HashOf(comm::Group group) {
  return static_cast<Py_hash_t>(group.state().channel >> 1);
}

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_PYBIND_GROUP_H_
