"""`FloatTensor` and its kin, each of which stands for a dtype and a kind of device."""

from __future__ import annotations

from oneflow import _C, _dtypes
from oneflow._C import Tensor
from oneflow._size import Size

TYPE_CHECKING = False  # Importing typing would double the time that `import oneflow` takes.
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "BFloat16Tensor", "BoolTensor", "ByteTensor", "CharTensor", "DoubleTensor", "FloatTensor",
    "HalfTensor", "IntTensor", "LongTensor", "ShortTensor",
]  # fmt: skip

_STEMS = {
    "bool": "Bool", "uint8": "Byte", "int8": "Char", "int16": "Short", "int32": "Int",
    "int64": "Long", "uint16": "UInt16", "uint32": "UInt32", "uint64": "UInt64", "float16": "Half",
    "bfloat16": "BFloat16", "float32": "Float", "float64": "Double", "complex64": "ComplexFloat",
    "complex128": "ComplexDouble",
}  # fmt: skip


def default_dtype() -> _C.dtype:
    return _C.empty(0).dtype


def type_name(dtype: _C.dtype, is_cuda: bool) -> str:
    return f"oneflow.{'cuda.' if is_cuda else ''}{_STEMS[_dtypes.name_of(dtype)]}Tensor"


def _is_size(value: Any) -> bool:
    """An int or one of NumPy's, but no bool, tensor or array."""
    is_scalar = not isinstance(value, bool) and not hasattr(value, "__len__")
    return is_scalar and hasattr(value, "__index__")


def construct(
    name: str, args: tuple[Any, ...], dtype: _C.dtype, home: _C.device, device: Any
) -> Tensor:
    """Takes sizes, or data. `device` may choose among the devices of the same kind as `home`."""
    place = home if device is None else _C.device(device)
    if place.type != home.type:
        raise RuntimeError(
            f"{name}() makes tensors on {home.type}, but got device='{place}'; use "
            "flow.tensor() or flow.empty()"
        )
    if all(map(_is_size, args)):
        return _C.empty(args or (0,), dtype=dtype, device=place)
    data = args[0]
    if len(args) > 1 or isinstance(data, str) or not hasattr(data, "__len__"):
        raise TypeError(
            f"{name}() takes sizes, or one sequence, array or tensor, but got "
            f"({', '.join(type(each).__name__ for each in args)}); use flow.tensor() for a number"
        )
    if isinstance(data, Size):
        return _C.empty(data, dtype=dtype, device=place)
    if not isinstance(data, Tensor):
        return _C.as_tensor(data, dtype=dtype, device=place)
    if (data.dtype, data.device.type) != (dtype, place.type):
        expected = type_name(dtype, place.type == "cuda")
        raise TypeError(f"{name}() expected a {expected}, but got a {data.type()}; use to()")
    return (data if device is None else data.to(place)).as_subclass(Tensor)


class TensorType(type):
    """Calling such a class makes a plain Tensor, and `isinstance` checks the dtype and device."""

    dtype: _C.dtype
    is_cuda: bool
    is_sparse = False

    def __call__(cls, *args: Any, device: Any = None) -> Tensor:
        home = _C.device("cuda" if cls.is_cuda else "cpu")
        return construct(cls.__name__, args, cls.dtype, home, device)

    def __instancecheck__(cls, value: object) -> bool:
        return isinstance(value, Tensor) and (value.dtype, value.is_cuda) == (
            cls.dtype,
            cls.is_cuda,
        )


def tensor_type(dtype_name: str, is_cuda: bool = False) -> TensorType:
    dtype = _C._dtypes[dtype_name]
    module, _, name = type_name(dtype, is_cuda).rpartition(".")
    doc = f"The tensors of {dtype} on {'a GPU' if is_cuda else 'the CPU'}."
    members = {"__module__": module, "__doc__": doc, "dtype": dtype, "is_cuda": is_cuda}
    return TensorType(name, (), members)


def parse_type(target: Any) -> tuple[_C.dtype, bool]:
    """The dtype that a class or its name stands for, and whether it is on a GPU."""
    if isinstance(target, TensorType):
        return target.dtype, target.is_cuda
    if target is Tensor:
        return default_dtype(), False
    if not isinstance(target, str):
        raise TypeError(
            "type() takes a dtype, a class such as flow.FloatTensor, or its name, but got "
            f"{target!r}"
        )
    # Programs that were written for PyTorch have its names in their strings.
    name = "oneflow." + target.removeprefix("torch.") if target.startswith("torch.") else target
    if name == "oneflow.Tensor":
        return default_dtype(), False
    for dtype in _C._dtypes.values():
        for is_cuda in (False, True):
            if name == type_name(dtype, is_cuda):
                return dtype, is_cuda
    raise ValueError(f"invalid type: {target!r}; expected a name such as 'oneflow.FloatTensor'")


BFloat16Tensor = tensor_type("bfloat16")
BoolTensor = tensor_type("bool")
ByteTensor = tensor_type("uint8")
CharTensor = tensor_type("int8")
DoubleTensor = tensor_type("float64")
FloatTensor = tensor_type("float32")
HalfTensor = tensor_type("float16")
IntTensor = tensor_type("int32")
LongTensor = tensor_type("int64")
ShortTensor = tensor_type("int16")
