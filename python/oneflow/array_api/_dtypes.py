"""The dtypes, which are NumPy's, and their promotion."""

import builtins
import functools
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import oneflow as flow

__all__ = [
    "bool", "can_cast", "complex64", "complex128", "finfo", "float16", "float32", "float64",
    "iinfo", "int8", "int16", "int32", "int64", "isdtype", "result_type", "uint8", "uint16",
    "uint32", "uint64",
]  # fmt: skip

DType: TypeAlias = np.dtype[Any]

bool = np.dtype("bool")
int8, int16, int32, int64 = (np.dtype(f"int{bits}") for bits in (8, 16, 32, 64))
uint8, uint16, uint32, uint64 = (np.dtype(f"uint{bits}") for bits in (8, 16, 32, 64))
float16, float32, float64 = (np.dtype(f"float{bits}") for bits in (16, 32, 64))
complex64, complex128 = (np.dtype(f"complex{bits}") for bits in (64, 128))

STANDARD: list[DType] = [
    bool, int8, int16, int32, int64, uint8, uint16, uint32, uint64, float32, float64, complex64,
    complex128,
]  # fmt: skip
_TO_TENSOR: dict[DType, flow.dtype] = {
    each: getattr(flow, each.name) for each in [*STANDARD, float16]
}
FROM_TENSOR = {theirs: ours for ours, theirs in _TO_TENSOR.items()}

_KINDS = {
    "bool": "b",
    "signed integer": "i",
    "unsigned integer": "u",
    "integral": "iu",
    "real floating": "f",
    "complex floating": "c",
    "numeric": "iufc",
}
_CATEGORIES = {"b": 0, "i": 1, "u": 1, "f": 2, "c": 3}
_OF_NUMBERS: dict[type, DType] = {
    builtins.bool: bool,
    int: int64,
    float: float64,
    complex: complex128,
}


def is_number(value: object) -> builtins.bool:
    """Whether it is one of Python's own. Unlike NumPy's, those adapt to an array's dtype."""
    return type(value) in _OF_NUMBERS


def dtype_of(value: Any) -> DType:
    """Takes a dtype in any form that NumPy does, or an array."""
    if isinstance(value, flow.Tensor):
        return FROM_TENSOR[value.dtype]
    found: DType = np.dtype(value if isinstance(value, type) else getattr(value, "dtype", value))
    return found


def tensor_dtype(dtype: Any) -> flow.dtype:
    found = (
        dtype
        if isinstance(dtype, flow.dtype)
        else _TO_TENSOR.get(np.dtype(dtype).newbyteorder("="))
    )
    if found is None:
        raise TypeError(f"an array holds bools or numbers of up to 64 bits, but got dtype {dtype}")
    return found


def result_type(*arrays_and_dtypes: Any) -> DType:
    """Returns the dtype that the arguments promote to, by the rules of NumPy 2."""
    numbers = [_OF_NUMBERS[type(each)] for each in arrays_and_dtypes if is_number(each)]
    typed = [dtype_of(each) for each in arrays_and_dtypes if not is_number(each)]
    if not arrays_and_dtypes:
        raise ValueError("result_type needs at least one array or dtype")
    result: DType = functools.reduce(np.promote_types, typed or numbers)
    for number in numbers:
        if _CATEGORIES[number.kind] > _CATEGORIES.get(result.kind, 3):
            result = np.promote_types(result, complex64) if result.kind == "f" else number
    return result


def can_cast(from_: Any, to: Any, /) -> builtins.bool:
    """Returns whether promotion can turn one dtype into the other."""
    return np.can_cast(dtype_of(from_), to)


def isdtype(dtype: Any, kind: Any) -> builtins.bool:
    """Returns whether `dtype` is `kind`: a dtype, a name such as "integral", or one of a tuple."""
    if isinstance(kind, tuple):
        return any(isdtype(dtype, each) for each in kind)
    if not isinstance(kind, str):
        return builtins.bool(np.dtype(dtype) == kind)
    if kind not in _KINDS:
        raise ValueError(f"kind must be one of {', '.join(map(repr, _KINDS))}, but got {kind!r}")
    return np.dtype(dtype).kind in _KINDS[kind]


@dataclass(frozen=True)
class _FloatLimits:
    bits: int
    eps: float
    max: float
    min: float
    smallest_normal: float
    tiny: float
    dtype: DType


def finfo(type: Any, /) -> _FloatLimits:
    """Returns the limits of a floating-point dtype, as Python numbers."""
    limits = flow.finfo(tensor_dtype(dtype_of(type)))
    return _FloatLimits(
        limits.bits,
        limits.eps,
        limits.max,
        limits.min,
        limits.tiny,
        limits.tiny,
        np.dtype(limits.dtype),
    )


def iinfo(type: Any, /) -> "np.iinfo[Any]":
    """Returns the limits of an integer dtype."""
    return np.iinfo(dtype_of(type))
