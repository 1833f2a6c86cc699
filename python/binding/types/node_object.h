// What Tensor.grad_fn is.
#ifndef PYTHON_BINDING_TYPES_NODE_OBJECT_H_
#define PYTHON_BINDING_TYPES_NODE_OBJECT_H_

#include <memory>

#include "oneflow/core/autograd/node.h"
#include "python/binding/cpython/py_ref.h"

namespace oneflow::python {

Maybe<void> AddNodeType(PyObject* module);

// None for no node.
Maybe<PyRef> WrapNode(std::shared_ptr<autograd::Node> node);

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_TYPES_NODE_OBJECT_H_
