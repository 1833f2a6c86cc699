"""The array class, which wraps a tensor."""

import operator
import sys
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

import numpy as np
import oneflow as flow
from oneflow.array_api._dtypes import FROM_TENSOR, DType, is_number, result_type, tensor_dtype

API_VERSIONS = "2021.12", "2022.12", "2023.12", "2024.12", "2025.12"


def namespace() -> Any:
    return sys.modules["oneflow.array_api"]


def is_operand(value: object) -> bool:
    """Any other array, such as dask's or xarray's, gets to handle the operation itself."""
    known = Array, flow.Tensor, np.ndarray, np.number, np.bool_, int, float, complex, list, tuple
    return isinstance(value, known)


def tensor_of(value: Any, dtype: Any = None, device: Any = None) -> flow.Tensor:
    """Shares the memory of an array, unless its dtype or its device has to change."""
    if isinstance(value, Array):
        value = value.tensor
    elif not isinstance(value, flow.Tensor) and not hasattr(value, "__dlpack__"):
        # NumPy chooses the dtype, and sees through arrays in nested lists.
        value = np.asarray(value, None if dtype is None else FROM_TENSOR[tensor_dtype(dtype)])
    return flow.as_tensor(value, None if dtype is None else tensor_dtype(dtype), device)


def promoted(*values: Any, inexact: bool = False) -> list[flow.Tensor]:
    """Returns tensors of one dtype. Those that were not ours join the device of one that was."""
    own = [tensor_of(each) for each in values if isinstance(each, Array | flow.Tensor)]
    device = own[0].device if own else None
    items = [
        each
        if is_number(each)
        else tensor_of(each, None, None if isinstance(each, Array | flow.Tensor) else device)
        for each in values
    ]
    dtype = result_type(*items)
    if inexact and dtype.kind not in "fc":
        dtype = np.dtype("float64")
    with np.errstate(over="ignore"):
        return [tensor_of(each, dtype, device if is_number(each) else None) for each in items]


def _index_of(key: Any, device: flow.device) -> tuple[Any, ...]:
    def item(each: Any) -> Any:
        if not isinstance(each, Array | np.ndarray | list | tuple | range):
            return each
        index = tensor_of(each, None, device)
        is_empty_list = isinstance(each, list | tuple | range) and index.numel() == 0
        return index.long() if index.dtype == flow.uint8 or is_empty_list else index

    items = [*map(item, key if isinstance(key, tuple) else [key])]
    if any(isinstance(each, flow.Tensor) and each.ndim > 0 for each in items):
        # For NumPy, an integer is then an advanced index too, which can reorder the dimensions.
        for position, each in enumerate(items):
            if isinstance(each, flow.Tensor) and each.ndim == 0 and each.dtype != flow.bool:
                items[position] = each[None]
            elif isinstance(each, int | np.integer) and not isinstance(each, bool):
                items[position] = flow.tensor([int(each)], device=device)
    return tuple(items)


def _to_index(tensor: flow.Tensor, key: Any) -> flow.Tensor:
    """In the standard, a mask's dimension of size 0 matches a dimension of any size."""
    if isinstance(key, Array) and key.size == 0 and key.dtype == bool and key.ndim <= tensor.ndim:
        return tensor[tuple(slice(None if size else 0) for size in key.shape)]
    return tensor


def _method(name: str) -> Callable[..., Any]:
    def method(self: "Array", /, *args: Any, **kwargs: Any) -> Any:
        if kwargs.get("out") is None:
            kwargs.pop("out", None)
        return getattr(namespace(), name)(self, *args, **kwargs)

    method.__doc__ = f"The same as the function `{name}`."
    return method


def _operators(name: str) -> tuple[Callable[["Array", Any], "Array"], ...]:
    """Returns the plain, the reflected and the in-place form."""

    def plain(self: "Array", other: Any, /) -> Any:
        return getattr(namespace(), name)(self, other) if is_operand(other) else NotImplemented

    def reflected(self: "Array", other: Any, /) -> Any:
        return getattr(namespace(), name)(other, self) if is_operand(other) else NotImplemented

    def in_place(self: "Array", other: Any, /) -> Any:
        if not is_operand(other):
            return NotImplemented
        # The gradient may need the values that the copy overwrites.
        result = plain(Array(self.tensor.clone()) if self.tensor.requires_grad else self, other)
        if result.shape != self.shape or not np.can_cast(result.dtype, self.dtype, "same_kind"):
            raise (ValueError if result.shape != self.shape else TypeError)(
                f"{name} gives {result.dtype} of shape {result.shape}, which cannot be written in "
                f"place to {self.dtype} of shape {self.shape}"
            )
        self.tensor.copy_(result.tensor)
        return self

    return plain, reflected, in_place


class Array:
    """An array of the Array API standard. `asarray` makes one, and `tensor` is what it wraps."""

    __slots__ = ("__weakref__", "tensor")
    __module__ = "oneflow.array_api"
    __hash__ = None  # type: ignore[assignment]
    __array_priority__ = 1.0

    def __init__(self, tensor: flow.Tensor, /) -> None:
        if not isinstance(tensor, flow.Tensor) or tensor.dtype not in FROM_TENSOR:
            given = tensor.dtype if isinstance(tensor, flow.Tensor) else type(tensor).__name__
            raise TypeError(f"an Array wraps a tensor of a dtype that NumPy has, but got {given}")
        self.tensor = tensor

    @property
    def dtype(self) -> DType:
        return FROM_TENSOR[self.tensor.dtype]

    @property
    def device(self) -> flow.device:
        return self.tensor.device

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.tensor.shape)

    @property
    def ndim(self) -> int:
        return self.tensor.ndim

    @property
    def size(self) -> int:
        return self.tensor.numel()

    @property
    def itemsize(self) -> int:
        return self.tensor.itemsize

    @property
    def nbytes(self) -> int:
        return self.tensor.nbytes

    @property
    def T(self) -> "Array":
        return self.transpose()

    @property
    def mT(self) -> "Array":
        return Array(self.tensor.mT)

    @property
    def real(self) -> "Array":
        return Array(self.tensor.real)

    @property
    def imag(self) -> "Array":
        return Array(self.tensor.imag if self.tensor.is_complex() else flow.zeros_like(self.tensor))

    def __array_namespace__(self, /, *, api_version: str | None = None) -> ModuleType:
        if api_version not in (None, *API_VERSIONS):
            raise ValueError(f"api_version must be one of {API_VERSIONS}, but got {api_version!r}")
        return sys.modules["oneflow.array_api"]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return (
            np.array(self.tensor.numpy(), dtype, copy=copy)
            if copy is not None
            else np.asarray(self.tensor.numpy(), dtype)
        )

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        return namespace()._numpy_protocols.call_function(function, types, args, kwargs)

    def __array_ufunc__(self, ufunc: Any, method: str, /, *inputs: Any, **kwargs: Any) -> Any:
        return namespace()._numpy_protocols.call_ufunc(ufunc, method, inputs, kwargs)

    def __dlpack__(
        self,
        /,
        *,
        stream: Any = None,
        max_version: Any = None,
        dl_device: Any = None,
        copy: bool | None = None,
    ) -> Any:
        return self.tensor.__dlpack__(
            stream=stream, max_version=max_version, dl_device=dl_device, copy=copy
        )

    def __dlpack_device__(self) -> Any:
        return self.tensor.__dlpack_device__()

    def __reduce__(self) -> tuple[Any, ...]:
        return Array, (self.tensor,)

    def __copy__(self) -> "Array":
        return self.copy()

    def __getitem__(self, key: Any, /) -> "Array":
        return Array(_to_index(self.tensor, key)[_index_of(key, self.device)])

    def __setitem__(self, key: Any, value: Any, /) -> None:
        with np.errstate(over="ignore"):
            values = tensor_of(value, self.dtype, self.device)
        _to_index(self.tensor, key)[_index_of(key, self.device)] = values

    def __len__(self) -> int:
        return len(self.tensor)

    def __iter__(self) -> Iterator["Array"]:
        return map(Array, self.tensor)

    def __bool__(self) -> bool:
        return bool(self.tensor)

    def __int__(self) -> int:
        return int(self.item())

    def __float__(self) -> float:
        return float(self.item())

    def __complex__(self) -> complex:
        return complex(self.item())

    def __index__(self) -> int:
        if self.ndim > 0 or self.dtype.kind not in "iu":
            raise TypeError(f"an index must be a 0-d array of integers, but got {self!r}")
        return operator.index(self.item())

    def __format__(self, spec: str) -> str:
        return format(self.item(), spec) if spec else repr(self)

    def __repr__(self) -> str:
        elements = np.array2string(self.tensor.numpy(force=True), separator=", ", prefix="Array(")
        place = "" if self.device.type == "cpu" else f", device='{self.device}'"
        return f"Array({elements}, dtype={self.dtype}{place})"

    def to_device(self, device: Any, /, *, stream: Any = None) -> "Array":
        """Returns the array on `device`, which is this one if it is already there."""
        if stream is not None:
            raise ValueError("stream must be None; the copy runs on the current stream")
        return Array(self.tensor.to(device))

    def item(self) -> Any:
        """Returns the only element as a Python number."""
        return self.tensor.item()

    def tolist(self) -> Any:
        """Returns the elements as nested lists."""
        return self.tensor.tolist()

    def copy(self) -> "Array":
        """Returns a copy."""
        return Array(self.tensor.clone())

    def reshape(self, *shape: Any) -> "Array":
        """Takes the shape as one tuple, or as separate sizes."""
        return Array(self.tensor.reshape(*shape))

    def transpose(self, *axes: Any) -> "Array":
        """Takes the new order as one tuple, or as separate axes. By default it reverses them."""
        is_reversed = not axes or axes[0] is None
        return Array(self.tensor.permute(*([range(self.ndim)[::-1]] if is_reversed else axes)))

    __add__, __radd__, __iadd__ = _operators("add")
    __sub__, __rsub__, __isub__ = _operators("subtract")
    __mul__, __rmul__, __imul__ = _operators("multiply")
    __truediv__, __rtruediv__, __itruediv__ = _operators("divide")
    __floordiv__, __rfloordiv__, __ifloordiv__ = _operators("floor_divide")
    __mod__, __rmod__, __imod__ = _operators("remainder")
    __pow__, __rpow__, __ipow__ = _operators("pow")
    __matmul__, __rmatmul__, __imatmul__ = _operators("matmul")
    __lshift__, __rlshift__, __ilshift__ = _operators("bitwise_left_shift")
    __rshift__, __rrshift__, __irshift__ = _operators("bitwise_right_shift")
    __xor__, __rxor__, __ixor__ = _operators("bitwise_xor")
    __and__, __rand__, __iand__ = _operators("bitwise_and")
    __or__, __ror__, __ior__ = _operators("bitwise_or")
    __eq__ = _operators("equal")[0]  # type: ignore[assignment]
    __ne__ = _operators("not_equal")[0]  # type: ignore[assignment]
    __lt__ = _operators("less")[0]
    __le__ = _operators("less_equal")[0]
    __gt__ = _operators("greater")[0]
    __ge__ = _operators("greater_equal")[0]
    __abs__ = _method("abs")
    __neg__ = _method("negative")
    __pos__ = _method("positive")
    __invert__ = _method("bitwise_invert")

    # NumPy's methods, which dask and xarray call.
    all = _method("all")
    any = _method("any")
    argmax = _method("argmax")
    argmin = _method("argmin")
    astype = _method("astype")
    clip = _method("clip")
    conj = _method("conj")
    cumprod = _method("cumprod")
    cumsum = _method("cumsum")
    max = _method("max")
    mean = _method("mean")
    min = _method("min")
    prod = _method("prod")
    ravel = _method("ravel")
    round = _method("round")
    squeeze = _method("squeeze")
    std = _method("std")
    sum = _method("sum")
    swapaxes = _method("swapaxes")
    var = _method("var")
