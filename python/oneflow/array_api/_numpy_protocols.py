"""Answers NumPy's functions when they are given our arrays, as dask gives them.

A call that this namespace takes runs here. Any other runs in NumPy, on views of the same memory.
"""

import functools
import inspect
from collections.abc import Callable
from typing import Any

import numpy as np
from oneflow.array_api._array import Array, is_operand, namespace, tensor_of

# NumPy's names that differ from the standard's.
_NAMES = {
    "absolute": "abs", "arccos": "acos", "arccosh": "acosh", "arcsin": "asin", "arcsinh": "asinh",
    "arctan": "atan", "arctan2": "atan2", "arctanh": "atanh", "around": "round",
    "conjugate": "conj", "invert": "bitwise_invert", "left_shift": "bitwise_left_shift",
    "power": "pow", "right_shift": "bitwise_right_shift",
}  # fmt: skip
# NumPy's results differ from the standard's: for infinities, integers, or real eigenvalues.
_LEFT_TO_NUMPY = {"eig", "eigvals", "floor_divide", "reciprocal"}
_REDUCTIONS = {
    "add": "sum",
    "multiply": "prod",
    "maximum": "max",
    "minimum": "min",
    "fmax": "nanmax",
    "fmin": "nanmin",
}
_NOT_GIVEN = vars(np)["_NoValue"]
_signature = functools.cache(inspect.signature)


def _mapped(function: Callable[[Any], Any], value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _mapped(function, item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        items = [_mapped(function, item) for item in value]
        return type(value)(*items) if hasattr(value, "_fields") else type(value)(items)
    return function(value)


def _in_numpy(function: Callable[..., Any], args: Any, kwargs: Any) -> Any:
    owners: dict[int, Any] = {}

    def view(value: Any) -> Any:
        found = value.tensor.numpy() if isinstance(value, Array) else value
        owners[id(found)] = value
        return found

    def wrapped(value: Any) -> Any:
        if not isinstance(value, np.ndarray | np.generic) or value.dtype.kind not in "biufc":
            return value
        # An `out` comes back as it was given.
        return owners[id(value)] if id(value) in owners else Array(tensor_of(value))

    viewed_args, viewed_kwargs = _mapped(view, (args, kwargs))
    return _mapped(wrapped, function(*viewed_args, **viewed_kwargs))


def _own(module: Any, name: str, args: Any, kwargs: Any) -> Callable[[], Any] | None:
    """Returns our function, bound to the arguments, if it takes them."""
    function = None if name in _LEFT_TO_NUMPY else getattr(module, _NAMES.get(name, name), None)
    if function is None:
        return None
    given = {
        key: value
        for key, value in kwargs.items()
        if value is not _NOT_GIVEN and not (key == "out" and value is None)
    }
    try:
        _signature(function).bind(*args, **given)
    except TypeError:
        return None
    return functools.partial(function, *args, **given)


def _fits_numpy(args: Any, kwargs: Any) -> bool:
    leaves: list[Any] = []
    _mapped(leaves.append, [[*args], kwargs])
    tensors = [each.tensor for each in leaves if isinstance(each, Array)]
    return not any(each.is_cuda or each.requires_grad for each in tensors)


def _run(own: Callable[[], Any] | None, function: Any, args: Any, kwargs: Any) -> Any:
    if own is not None:
        try:
            return own()
        except (NotImplementedError, OverflowError, ValueError):
            # NumPy may take these values. If not, the caller expects its error. A TypeError passes,
            # since dask learns from one that there are no structured dtypes.
            if not _fits_numpy(args, kwargs):
                raise
    return _in_numpy(function, args, kwargs)


def call_function(function: Any, types: Any, args: Any, kwargs: Any) -> Any:
    if not all(issubclass(each, Array | np.ndarray) for each in types):
        return NotImplemented
    modules = {
        "numpy": namespace(),
        "numpy.linalg": namespace().linalg,
        "numpy.lib.stride_tricks": namespace().lib.stride_tricks,
    }
    own = _own(modules.get(function.__module__), function.__name__, args, kwargs)
    return _run(own, function, args, kwargs)


def call_ufunc(ufunc: Any, method: str, inputs: Any, kwargs: Any) -> Any:
    if not all(map(is_operand, (*inputs, *kwargs.get("out", ())))):
        return NotImplemented
    name, own = ufunc.__name__, None
    if getattr(np, name, None) is ufunc:
        if method == "__call__":
            own = _own(namespace(), name, inputs, kwargs)
        elif method == "reduce" and name in _REDUCTIONS:
            own = _own(namespace(), _REDUCTIONS[name], inputs, {"axis": 0, **kwargs})
        elif method == "accumulate" and name in ("maximum", "minimum") and {*kwargs} <= {"axis"}:
            running = getattr(tensor_of(inputs[0]), "cum" + name[:3])
            return Array(running(kwargs.get("axis", 0)).values)
    return own() if own else _in_numpy(getattr(ufunc, method), inputs, kwargs)
