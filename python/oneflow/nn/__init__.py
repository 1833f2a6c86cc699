"""Neural networks, as functions. There are no modules and no optimizers."""

from oneflow.nn import functional

__all__ = ["functional"]
