"""Linear algebra."""

from oneflow._C import _vector_norm as vector_norm

__all__ = ["vector_norm"]
