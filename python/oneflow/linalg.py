"""Linear algebra."""

from oneflow import _C
from oneflow._ops.linalg import *

LinAlgError = _C._LinAlgError
matmul = _C.matmul

# Stored pickles name this function as `oneflow._C._vector_norm`.
vars(_C)["_vector_norm"] = _C._linalg_ops.vector_norm
