"""The methods of Tensor that are about Python's or NumPy's protocols rather than ops."""

from __future__ import annotations

from oneflow import _C
from oneflow._C import Tensor

TYPE_CHECKING = False  # Importing typing would double the time that `import oneflow` takes.
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any


def _only_element(tensor: Tensor) -> Any:
    if tensor.numel() != 1:
        raise ValueError(
            f"only a tensor of one element converts to a number, but this has {tensor.numel()}"
        )
    return tensor.item()


class _Methods:
    def size(self: Any, dim: Any = None) -> Any:
        """The shape, or the size of dimension `dim`."""
        return self.shape if dim is None else _C._size(self, dim)

    def numpy(self: Any, *, force: bool = False) -> Any:
        """A NumPy array that shares the memory. With `force`, a CUDA tensor is copied first."""
        from oneflow._numpy import to_array

        return to_array(self.cpu() if force else self)

    def __array__(self: Any, dtype: Any = None, copy: bool | None = None) -> Any:
        import numpy as np

        array = self.numpy()
        if copy is False and dtype is not None and np.dtype(dtype) != array.dtype:
            raise ValueError(f"{self.dtype} cannot become {np.dtype(dtype)} without a copy")
        return np.array(array, dtype) if copy else np.asarray(array, dtype)

    def __array_function__(self: Any, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        from oneflow._numpy import with_arrays

        return function(*with_arrays(args), **{k: with_arrays(v) for k, v in kwargs.items()})

    def __repr__(self: Any) -> str:
        from oneflow._printing import format_tensor

        return format_tensor(self)

    def __format__(self: Any, spec: str) -> str:
        return format(self.item(), spec) if self.ndim == 0 else object.__format__(self, spec)

    def __bool__(self: Any) -> bool:
        if self.numel() != 1:
            raise RuntimeError(f"the truth of a tensor of {self.numel()} elements is ambiguous")
        return bool(self.item())

    def __int__(self: Any) -> int:
        return int(_only_element(self))

    def __float__(self: Any) -> float:
        return float(_only_element(self))

    def __complex__(self: Any) -> complex:
        return complex(_only_element(self))

    def __iter__(self: Any) -> Iterator[Tensor]:
        if self.ndim == 0:
            raise TypeError("iteration over a 0-d tensor")
        return map(self.__getitem__, range(len(self)))

    def __reversed__(self: Any) -> Any:
        return self.flip(0)

    def __contains__(self: Any, element: Any) -> bool:
        return bool(self.eq(element).any())

    def __copy__(self: Any) -> Any:
        return self[...]

    def __deepcopy__(self: Any, memo: Any) -> Any:
        return self.clone()

    def __reduce__(self: Any) -> Any:
        from oneflow._pickling import reduce_tensor

        return reduce_tensor(self)

    def where(self: Any, condition: Any, other: Any) -> Any:
        """`flow.where(condition, self, other)`."""
        return _C.where(condition, self, other)


def is_tensor(obj: object) -> bool:
    """Whether `obj` is a Tensor."""
    return isinstance(obj, Tensor)


def add_methods() -> None:
    for name, method in vars(_Methods).items():
        if callable(method):
            setattr(Tensor, name, method)
    # Between a NumPy scalar's and an array's: `scalar * x` is ours, and `array * x` is NumPy's.
    Tensor.__array_priority__ = -1.0
