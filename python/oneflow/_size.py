"""The type of a tensor's shape."""

from __future__ import annotations

from oneflow import _C

TYPE_CHECKING = False  # Importing typing would double the time that `import oneflow` takes.
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any


class Size(tuple[int, ...]):
    """A tuple of sizes."""

    __module__ = "oneflow"
    __slots__ = ()

    def numel(self) -> int:
        """The product of the sizes."""
        product = 1
        for size in self:
            product *= size
        return product

    def __getitem__(self, index: Any) -> Any:
        item = super().__getitem__(index)
        return Size(item) if isinstance(index, slice) else item

    def __add__(self, other: Any) -> Any:
        return Size((*self, *other)) if isinstance(other, tuple) else NotImplemented

    def __repr__(self) -> str:
        return f"oneflow.Size({list(self)})"


def broadcast_shapes(*shapes: int | Sequence[int]) -> Size:
    """Returns the shape that tensors of these shapes broadcast to. An int stands for a vector."""
    scalar = _C.empty((), dtype=_C._dtypes["bool"])
    # `expand` checks each shape, and takes no memory.
    views = [scalar.expand(shape) for shape in shapes]
    return Size(_C.broadcast_tensors([scalar, *views])[0].shape)
