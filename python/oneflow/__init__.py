"""Tensor operators with fast, reproducible reductions, and errors that point at their cause."""

import sys as _sys

from oneflow import _missing, _tensor, autograd, comm, cuda, env, linalg, nn, return_types, sbp
from oneflow._C import *
from oneflow._dtypes import *
from oneflow._size import Size
from oneflow._tensor import is_tensor
from oneflow.autograd import enable_grad, inference_mode, no_grad, set_grad_enabled

__version__ = "0.1.0"

_tensor.add_methods()
_missing.explain_missing_names(
    _sys.modules[__name__], autograd, comm, cuda, env, linalg, nn, nn.functional, sbp
)
_missing.explain_missing_methods()
