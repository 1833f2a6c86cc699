"""Tensor operators with fast, reproducible reductions, and errors that point at their cause."""

from oneflow import _tensor, autograd, comm, cuda, env, linalg, nn, return_types, sbp
from oneflow._C import *
from oneflow._dtypes import *
from oneflow._size import Size
from oneflow._tensor import is_tensor
from oneflow.autograd import enable_grad, inference_mode, no_grad, set_grad_enabled

__version__ = "0.1.0"

_tensor.add_methods()
