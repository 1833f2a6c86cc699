"""The class of a module's trainable tensors."""

from typing import Self

import oneflow as flow
from oneflow import Tensor

__all__ = ["Parameter"]


class Parameter(Tensor):
    """A leaf tensor that a Module registers when it is assigned to an attribute.

    It shares the memory of `data`.
    """

    def __new__(cls, data: Tensor | None = None, requires_grad: bool = True) -> Self:
        return Tensor._make_subclass(cls, flow.empty(0) if data is None else data, requires_grad)

    def __repr__(self) -> str:
        return f"Parameter containing:\n{super().__repr__()}"
