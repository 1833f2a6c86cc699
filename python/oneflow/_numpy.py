"""Tensors as NumPy arrays."""

from typing import Any

import numpy as np
from oneflow import _C, _dtypes
from oneflow._C import Tensor


class _Memory:
    """Shows a tensor's memory to NumPy, and keeps it alive as the array's base."""

    def __init__(self, tensor: Tensor, dtype: np.dtype[Any]) -> None:
        self.tensor = tensor = tensor.detach()  # `x.data = y` would give x other memory.
        self.__array_interface__ = {
            "version": 3,
            "data": (tensor.data_ptr(), not _C._is_writable(tensor)),
            "typestr": dtype.str,
            "shape": tuple(tensor.shape),
            "strides": tuple(stride * dtype.itemsize for stride in tensor.stride()),
        }


def to_array(tensor: Tensor) -> Any:
    if tensor.requires_grad and _C.is_grad_enabled():
        raise RuntimeError("NumPy cannot use a tensor that requires grad; call detach() first")
    if tensor.is_global:
        tensor = _C._whole(tensor).to("cpu", copy=True)
    if tensor.is_cuda:
        raise TypeError(f"NumPy cannot use a tensor on {tensor.device}; call cpu() first")
    if tensor.dtype != _dtypes.bfloat16:
        return np.asarray(_Memory(tensor, np.dtype(_dtypes.name_of(tensor.dtype))))
    try:
        import ml_dtypes
    except ImportError:
        raise TypeError("NumPy has no bfloat16: install ml_dtypes, or call float() first") from None
    return np.asarray(_Memory(tensor, np.dtype(np.int16))).view(ml_dtypes.bfloat16)


def with_arrays(value: Any) -> Any:
    """`value` with an array in place of each tensor, in lists and tuples too."""
    if isinstance(value, Tensor):
        return to_array(value)
    if isinstance(value, list):
        return list(map(with_arrays, value))
    return tuple(map(with_arrays, value)) if isinstance(value, tuple) else value
