"""Linear algebra."""

from oneflow._ops.linalg import *
