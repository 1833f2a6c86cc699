"""The methods of Tensor that are about Python's or NumPy's protocols rather than ops."""

from __future__ import annotations

from oneflow import _C
from oneflow._C import Tensor
from oneflow._imports import load
from oneflow._tensor import legacy_types

TYPE_CHECKING = False  # Importing typing would double the time that `import oneflow` takes.
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any, Self


def _only_element(tensor: Tensor) -> Any:
    if tensor.numel() != 1:
        raise ValueError(
            f"only a tensor of one element converts to a number, but this has {tensor.numel()}"
        )
    return tensor.item()


def _with_arrays(value: Any) -> Any:
    """`value` with an array in place of each tensor, in lists and tuples too."""
    if isinstance(value, Tensor):
        return value.numpy()
    if isinstance(value, list):
        return list(map(_with_arrays, value))
    return tuple(map(_with_arrays, value)) if isinstance(value, tuple) else value


class RemovableHandle:
    """`remove()` takes a hook away again, as does the end of a block."""

    def __init__(self, remove: Callable[[], None]) -> None:
        self.remove = remove

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.remove()


def _set_requires_grad(tensor: Tensor, value: bool) -> None:
    tensor.requires_grad_(value)


def _restore_state(tensor: Tensor, state: Any) -> None:
    """Undoes `__getstate__`, as pickle does."""
    if state is None:
        return
    if hasattr(tensor, "__setstate__"):
        tensor.__setstate__(state)
        return
    attributes, slots = state if isinstance(state, tuple) else (state, {})
    vars(tensor).update(attributes or {})
    for name, value in slots.items():
        setattr(tensor, name, value)


class _Methods:
    def __new__(cls: Any, *args: Any, device: Any = None) -> Any:
        """Takes sizes or data, as `FloatTensor` does, but for the default dtype.

        A tensor of any dtype and device gives a view of itself.
        """
        if len(args) == 1 and isinstance(args[0], Tensor) and device is None:
            return _C._as_subclass(args[0], cls)
        dtype, cpu = legacy_types.default_dtype(), _C.device("cpu")
        made = legacy_types.construct("Tensor", args, dtype, cpu, device)
        return made if cls is Tensor else _C._as_subclass(made, cls)

    _make_subclass = staticmethod(_C._make_subclass)

    requires_grad = property(
        _C._requires_grad,
        _set_requires_grad,
        doc="Whether its gradient is wanted, or that of a tensor behind it.",
    )
    grad = property(
        _C._get_grad,
        _C._set_grad,
        lambda self: _C._set_grad(self, None),
        "The sum of the gradients that `backward` has found, or None.",
    )
    data = property(
        _C.detach,
        _C._set_data,
        doc="`detach()`. Setting it makes the tensor use other memory, and is not recorded.",
    )

    def as_subclass(self: Any, cls: Any) -> Any:
        """A view of the whole tensor whose class is `cls`. Gradients flow through it."""
        return _C._as_subclass(self, cls)

    def new(self: Any, *args: Any, device: Any = None) -> Any:
        """Takes sizes or data, as `FloatTensor` does, but for this tensor's dtype and device."""
        if self.is_global:
            raise RuntimeError("new() takes no global tensor; use new_empty() or new_tensor()")
        return legacy_types.construct("new", args, self.dtype, self.device, device)

    def type(self: Any, dtype: Any = None, non_blocking: bool = False) -> Any:
        """A name such as 'oneflow.FloatTensor', or the tensor converted to `dtype`.

        That is a dtype, or a class such as `flow.FloatTensor` or its name, which also says whether
        the result is on the CPU or a GPU.
        """
        if dtype is None:
            return legacy_types.type_name(self.dtype, self.is_cuda)
        if not isinstance(dtype, _C.dtype):
            dtype, is_cuda = legacy_types.parse_type(dtype)
            if is_cuda != self.is_cuda:
                return self.to("cuda" if is_cuda else "cpu", dtype, non_blocking=non_blocking)
        return self.to(dtype, non_blocking=non_blocking)

    def register_hook(self: Any, hook: Any) -> RemovableHandle:
        """Calls `hook(grad)` whenever the tensor's gradient is complete. It may return another."""
        return RemovableHandle(_C._add_hook(self, hook))

    def size(self: Any, dim: Any = None) -> Any:
        """The shape, or the size of dimension `dim`."""
        return self.shape if dim is None else _C._size(self, dim)

    def numpy(self: Any, *, force: bool = False) -> Any:
        """A NumPy array that shares the memory; of a global tensor, a copy of the whole.

        With `force`, the tensor is first detached, and copied from its GPU.
        """
        return _C._numpy(self.detach().cpu() if force else self)

    def __array__(self: Any, dtype: Any = None, copy: bool | None = None) -> Any:
        np, array = load("numpy"), self.numpy()
        if copy is False and dtype is not None and np.dtype(dtype) != array.dtype:
            raise ValueError(f"{self.dtype} cannot become {np.dtype(dtype)} without a copy")
        return np.array(array, dtype) if copy else np.asarray(array, dtype)

    @property
    def __cuda_array_interface__(self: Any) -> Any:
        """Describes the memory of a tensor on a GPU to CuPy, Numba and PyTorch."""
        if not self.is_cuda or self.is_global:
            raise AttributeError("only a local tensor on a GPU has __cuda_array_interface__")
        # PyTorch would end the process on such a stride.
        if any(step < 0 and size > 1 for size, step in zip(self.shape, self.stride(), strict=True)):
            raise AttributeError(
                "a tensor with a negative stride has no __cuda_array_interface__; "
                "call contiguous() first"
            )
        return _C._cuda_array_interface(self)

    def record_stream(self: Any, stream: Any) -> None:
        """Says that `stream` uses the tensor, so its memory is not reused until that is done."""
        _C._as_stream(stream)
        _C._cuda_use_on_any_stream(self)

    def __array_function__(self: Any, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        return function(*_with_arrays(args), **{k: _with_arrays(v) for k, v in kwargs.items()})

    def __dir__(self: Any) -> list[str]:
        return [*{*dir(type(self)), *vars(self)}]

    def __repr__(self: Any) -> str:
        return str(load("oneflow._printing").format_tensor(self))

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
        if self.requires_grad or self.is_global:
            # One node, or one gathering, serves all the slices.
            return iter(_C.unbind(self))
        return map(self.__getitem__, range(len(self)))

    def __reversed__(self: Any) -> Any:
        return self.flip(0)

    def __contains__(self: Any, element: Any) -> bool:
        return bool(self.eq(element).any())

    def __copy__(self: Any) -> Any:
        copy = _C._make_subclass(type(self), self, self.requires_grad)
        _restore_state(copy, self.__getstate__())
        return copy

    def __deepcopy__(self: Any, memo: Any) -> Any:
        if not self.is_leaf:
            raise RuntimeError("only a leaf can be deep-copied; use clone(), or detach() it first")
        copy = _C._make_subclass(type(self), _C._deepcopy(self, memo), self.requires_grad)
        memo[id(self)] = copy  # An attribute may lead back to the tensor.
        _restore_state(copy, load("copy").deepcopy(self.__getstate__(), memo))
        grad = self.grad
        if grad is not None:
            copy.grad = load("copy").deepcopy(grad if grad.is_leaf else grad.detach(), memo)
        return copy

    def __reduce__(self: Any) -> Any:
        return load("oneflow._pickling").reduce_tensor(self)

    def polygamma(self: Any, n: Any) -> Any:
        """`flow.polygamma(n, self)`."""
        return _C.polygamma(n, self)

    def where(self: Any, condition: Any, other: Any) -> Any:
        """`flow.where(condition, self, other)`."""
        return _C.where(condition, self, other)


def is_tensor(obj: object) -> bool:
    """Whether `obj` is a Tensor."""
    return isinstance(obj, Tensor)


def add_methods() -> None:
    for name, method in vars(_Methods).items():
        if callable(method) or isinstance(method, property):
            setattr(Tensor, name, method)
    # Between a NumPy scalar's and an array's: `scalar * x` is ours, and `array * x` is NumPy's.
    Tensor.__array_priority__ = -1.0
