"""Tensor operators with fast, reproducible reductions, and errors that point at their cause."""

from oneflow import _tensor, comm, cuda, env, linalg, return_types
from oneflow._C import *
from oneflow._dtypes import *
from oneflow._size import Size
from oneflow._tensor import is_tensor

__version__ = "0.1.0"

_tensor.add_methods()
