"""How elements are stored: the dtypes by name, their limits, and the memory formats."""

import builtins

from oneflow._C import _default_dtype_name, _dtypes, dtype

__all__ = [
    "bfloat16", "bool", "cdouble", "cfloat", "channels_last", "channels_last_3d", "complex64",
    "complex128", "contiguous_format", "double", "finfo", "float", "float16", "float32", "float64",
    "get_default_dtype", "half", "iinfo", "int", "int8", "int16", "int32", "int64", "long",
    "memory_format", "preserve_format", "short", "uint8", "uint16", "uint32", "uint64",
]  # fmt: skip

bool = _dtypes["bool"]
uint8 = _dtypes["uint8"]
uint16 = _dtypes["uint16"]
uint32 = _dtypes["uint32"]
uint64 = _dtypes["uint64"]
int8 = _dtypes["int8"]
short = int16 = _dtypes["int16"]
int = int32 = _dtypes["int32"]
long = int64 = _dtypes["int64"]
half = float16 = _dtypes["float16"]
bfloat16 = _dtypes["bfloat16"]
float = float32 = _dtypes["float32"]
double = float64 = _dtypes["float64"]
cfloat = complex64 = _dtypes["complex64"]
cdouble = complex128 = _dtypes["complex128"]

# The bits of the fraction and of the exponent.
_FLOAT_FORMATS = {float16: (10, 5), bfloat16: (7, 8), float32: (23, 8), float64: (52, 11)}
_BUILTINS: dict[object, dtype] = {
    builtins.int: int64,
    builtins.float: float64,
    builtins.complex: complex128,
}
_PARTS = {complex64: float32, complex128: float64}


def get_default_dtype() -> dtype:
    """Returns the floating-point dtype that `flow.set_default_dtype` has set: float32 at first."""
    return _dtypes[_default_dtype_name()]


def name_of(type: dtype) -> str:
    return repr(type).removeprefix("oneflow.")


class finfo:
    """The limits of a floating-point dtype, or of the parts of a complex one."""

    __module__ = "oneflow"

    def __init__(self, type: dtype | None = None) -> None:
        type = get_default_dtype() if type is None else _BUILTINS.get(type, type)
        if not isinstance(type, dtype) or not (type.is_floating_point or type.is_complex):
            raise TypeError(f"finfo() needs a floating-point or complex dtype, but got {type!r}")
        type = _PARTS.get(type, type)
        fraction, exponent = _FLOAT_FORMATS[type]
        bias = 2 ** (exponent - 1) - 1
        self.dtype = name_of(type)
        self.bits = 8 * type.itemsize
        self.eps: builtins.float = 2.0**-fraction
        self.max: builtins.float = (2 - self.eps) * 2.0**bias
        self.min = -self.max
        self.smallest_normal: builtins.float = 2.0 ** (1 - bias)
        self.tiny = self.smallest_normal
        self.resolution: builtins.float = 10.0 ** (1 - len(str(2**fraction)))

    def __repr__(self) -> str:
        names = ("resolution", "min", "max", "eps", "smallest_normal", "tiny")
        limits = ", ".join(f"{name}={getattr(self, name):g}" for name in names)
        return f"finfo({limits}, dtype={self.dtype})"


class iinfo:
    """The limits of an integer dtype."""

    __module__ = "oneflow"

    def __init__(self, type: dtype) -> None:
        type = _BUILTINS.get(type, type)
        if type not in (uint8, uint16, uint32, uint64, int8, int16, int32, int64):
            raise TypeError(f"iinfo() needs an integer dtype, but got {type!r}")
        self.dtype = name_of(type)
        self.bits = 8 * type.itemsize
        self.min = -(1 << self.bits - 1) if type.is_signed else 0
        self.max = self.min + (1 << self.bits) - 1

    def __repr__(self) -> str:
        return f"iinfo(min={self.min}, max={self.max}, dtype={self.dtype})"


class memory_format(str):
    """The ops take a format by its name."""

    __slots__ = ()

    def __repr__(self) -> str:
        return "oneflow." + self


contiguous_format = memory_format("contiguous_format")
channels_last = memory_format("channels_last")
channels_last_3d = memory_format("channels_last_3d")
preserve_format = memory_format("preserve_format")
