"""The type of a tensor's shape."""

from __future__ import annotations

TYPE_CHECKING = False  # Importing typing would double the time that `import oneflow` takes.
if TYPE_CHECKING:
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
