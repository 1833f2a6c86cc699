// flow.cuda.Stream and flow.cuda.Event.
#ifndef PYTHON_BINDING_TYPES_CUDA_STREAMS_H_
#define PYTHON_BINDING_TYPES_CUDA_STREAMS_H_

#include "python/binding/cpython/py_ref.h"

namespace oneflow::python {

Maybe<void> AddStreamTypes(PyObject* module);

}  // namespace oneflow::python

#endif  // PYTHON_BINDING_TYPES_CUDA_STREAMS_H_
