"""The elementwise functions. Where the standard is silent, their dtypes are NumPy's."""

import builtins
from collections.abc import Callable
from typing import Any, TypeVar

import oneflow as flow
from oneflow.array_api._array import Array, promoted, tensor_of

__all__ = [
    "abs",
    "acos",
    "acosh",
    "add",
    "allclose",
    "asin",
    "asinh",
    "atan",
    "atan2",
    "atanh",
    "bitwise_and",
    "bitwise_invert",
    "bitwise_left_shift",
    "bitwise_or",
    "bitwise_right_shift",
    "bitwise_xor",
    "ceil",
    "clip",
    "conj",
    "copysign",
    "cos",
    "cosh",
    "divide",
    "equal",
    "exp",
    "expm1",
    "floor",
    "floor_divide",
    "fmax",
    "fmin",
    "greater",
    "greater_equal",
    "hypot",
    "imag",
    "isclose",
    "isfinite",
    "isinf",
    "isnan",
    "less",
    "less_equal",
    "log",
    "log1p",
    "log2",
    "log10",
    "logaddexp",
    "logical_and",
    "logical_not",
    "logical_or",
    "logical_xor",
    "maximum",
    "minimum",
    "multiply",
    "negative",
    "nextafter",
    "not_equal",
    "positive",
    "pow",
    "real",
    "reciprocal",
    "remainder",
    "round",
    "sign",
    "signbit",
    "sin",
    "sinh",
    "sqrt",
    "square",
    "subtract",
    "tan",
    "tanh",
    "trunc",
    "where",
]  # fmt: skip

_Function = TypeVar("_Function", bound=Callable[..., Array])


def _named(function: _Function, name: str) -> _Function:
    """With the name that it is exported by, a function can be pickled."""
    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"Computes `{name}` of each element."
    return function


def _unary(
    name: str, op: Callable[..., flow.Tensor], inexact: bool = False
) -> Callable[[Any], Array]:
    def function(x: Any, /) -> Array:
        return Array(op(*promoted(x, inexact=inexact)))

    return _named(function, name)


def _binary(
    name: str, op: Callable[..., flow.Tensor], inexact: bool = False
) -> Callable[[Any, Any], Array]:
    def function(x1: Any, x2: Any, /) -> Array:
        return Array(op(*promoted(x1, x2, inexact=inexact)))

    return _named(function, name)


def _comparison(name: str, op: Callable[..., flow.Tensor]) -> Callable[[Any, Any], Array]:
    def function(x1: Any, x2: Any, /) -> Array:
        # Integers are compared as they are, so that neither has to fit the other's dtype.
        if all(type(x) is int or (isinstance(x, Array) and x.dtype.kind in "iu") for x in (x1, x2)):
            return Array(op(tensor_of(x1), x2 if type(x2) is int else x2.tensor))
        return Array(op(*promoted(x1, x2)))

    return _named(function, name)


def _sign(x: flow.Tensor) -> flow.Tensor:
    return flow.where(x.isnan(), x, x.sign()) if x.is_floating_point() else x.sgn()


def _floor_divide(x1: flow.Tensor, x2: flow.Tensor) -> flow.Tensor:
    if not x1.is_floating_point():
        return x1 // x2
    return flow.where(x1.isinf() | x2.isinf(), x1 / x2, x1 // x2)


def _remainder(x1: flow.Tensor, x2: flow.Tensor) -> flow.Tensor:
    rest = x1 % x2
    return rest.copysign(x2) if rest.is_floating_point() else rest  # A zero has that sign too.


def _tanh(x: flow.Tensor) -> flow.Tensor:
    y = x.tanh()
    if not x.is_complex():
        return y
    # At an infinity, the standard gives the zero another sign than C does.
    return flow.complex(y.real, flow.where(x.real.isinf(), y.imag.copysign(x.imag), y.imag))


acos = _unary("acos", flow.acos, inexact=True)
acosh = _unary("acosh", flow.acosh, inexact=True)
asin = _unary("asin", flow.asin, inexact=True)
asinh = _unary("asinh", flow.asinh, inexact=True)
atan = _unary("atan", flow.atan, inexact=True)
atanh = _unary("atanh", flow.atanh, inexact=True)
cos = _unary("cos", flow.cos, inexact=True)
cosh = _unary("cosh", flow.cosh, inexact=True)
exp = _unary("exp", flow.exp, inexact=True)
expm1 = _unary("expm1", flow.expm1, inexact=True)
log = _unary("log", flow.log, inexact=True)
log10 = _unary("log10", flow.log10, inexact=True)
log1p = _unary("log1p", flow.log1p, inexact=True)
log2 = _unary("log2", flow.log2, inexact=True)
reciprocal = _unary("reciprocal", flow.reciprocal, inexact=True)
sin = _unary("sin", flow.sin, inexact=True)
sinh = _unary("sinh", flow.sinh, inexact=True)
sqrt = _unary("sqrt", flow.sqrt, inexact=True)
tan = _unary("tan", flow.tan, inexact=True)
tanh = _unary("tanh", _tanh, inexact=True)
abs = _unary("abs", flow.abs)
bitwise_invert = _unary("bitwise_invert", flow.bitwise_not)
ceil = _unary("ceil", flow.ceil)
conj = _unary("conj", flow.conj_physical)
floor = _unary("floor", flow.floor)
isfinite = _unary("isfinite", flow.isfinite)
isinf = _unary("isinf", flow.isinf)
isnan = _unary("isnan", flow.isnan)
logical_not = _unary("logical_not", flow.logical_not)
negative = _unary("negative", flow.neg)
positive = _unary("positive", flow.clone)
sign = _unary("sign", _sign)
signbit = _unary("signbit", flow.signbit)
square = _unary("square", flow.square)
trunc = _unary("trunc", flow.trunc)

atan2 = _binary("atan2", flow.atan2, inexact=True)
copysign = _binary("copysign", flow.copysign, inexact=True)
divide = _binary("divide", flow.div, inexact=True)
hypot = _binary("hypot", flow.hypot, inexact=True)
logaddexp = _binary("logaddexp", flow.logaddexp, inexact=True)
nextafter = _binary("nextafter", flow.nextafter, inexact=True)
add = _binary("add", flow.add)
bitwise_and = _binary("bitwise_and", flow.bitwise_and)
bitwise_left_shift = _binary("bitwise_left_shift", flow.bitwise_left_shift)
bitwise_or = _binary("bitwise_or", flow.bitwise_or)
bitwise_right_shift = _binary("bitwise_right_shift", flow.bitwise_right_shift)
bitwise_xor = _binary("bitwise_xor", flow.bitwise_xor)
floor_divide = _binary("floor_divide", _floor_divide)
fmax = _binary("fmax", flow.fmax)
fmin = _binary("fmin", flow.fmin)
logical_and = _binary("logical_and", flow.logical_and)
logical_or = _binary("logical_or", flow.logical_or)
logical_xor = _binary("logical_xor", flow.logical_xor)
maximum = _binary("maximum", flow.maximum)
minimum = _binary("minimum", flow.minimum)
multiply = _binary("multiply", flow.mul)
remainder = _binary("remainder", _remainder)
subtract = _binary("subtract", flow.sub)

equal = _comparison("equal", flow.eq)
greater = _comparison("greater", flow.gt)
greater_equal = _comparison("greater_equal", flow.ge)
less = _comparison("less", flow.lt)
less_equal = _comparison("less_equal", flow.le)
not_equal = _comparison("not_equal", flow.ne)


def pow(x1: Any, x2: Any, /) -> Array:
    """Raises each element of `x1` to the power of that of `x2`."""
    base, exponent = promoted(x1, x2)
    return Array(base.square() if type(x2) in (int, float) and x2 == 2 else base.pow(exponent))


def real(x: Any, /) -> Array:
    """Returns the real parts."""
    return Array(tensor_of(x)).real


def imag(x: Any, /) -> Array:
    """Returns the imaginary parts."""
    return Array(tensor_of(x)).imag


def round(x: Any, /, decimals: int = 0) -> Array:
    """Rounds to the nearest number with `decimals` decimal places, and a tie to the even one."""
    values = tensor_of(x)
    if values.is_complex():
        return Array(flow.view_as_complex(flow.view_as_real(values).round(decimals=decimals)))
    return Array(
        values.round(decimals=decimals if values.is_floating_point() else builtins.min(decimals, 0))
    )


def clip(x: Any, /, min: Any = None, max: Any = None) -> Array:
    """Limits the elements to [min, max]. Integers are promoted to hold the limits."""
    values = tensor_of(x)
    for limit, op in ((min, flow.maximum), (max, flow.minimum)):
        if limit is None:
            continue
        if type(limit) is int and Array(values).dtype.kind in "iu":
            span = flow.iinfo(values.dtype)
            limit = sorted([span.min, limit, span.max])[1]
        limited = op(*promoted(values, limit))
        values = limited.to(values.dtype) if values.is_floating_point() else limited
    return Array(values.clone() if min is None and max is None else values)


def where(condition: Any, x1: Any, x2: Any, /) -> Array:
    """Takes the elements of `x1` where `condition` is true, and those of `x2` elsewhere."""
    chosen, other = promoted(x1, x2)
    device = condition.device if isinstance(condition, Array) else chosen.device
    return Array(
        flow.where(tensor_of(condition, bool, device), chosen.to(device), other.to(device))
    )


def isclose(
    a: Any, b: Any, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False
) -> Array:
    """Returns where `abs(a - b) <= atol + rtol * abs(b)`."""
    first, second = promoted(a, b, inexact=True)
    return Array(flow.isclose(first, second, rtol, atol, equal_nan))


def allclose(
    a: Any, b: Any, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False
) -> bool:
    """Returns whether `isclose` is true everywhere."""
    return bool(isclose(a, b, rtol, atol, equal_nan).tensor.all())
