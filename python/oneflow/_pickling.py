"""The pickled tensor. docs/reference/formats.md has the format.

Stored pickles name this module and `load_tensor`, so neither may ever move.
"""

import math
import zlib
from pickle import UnpicklingError
from typing import Any

import numpy as np
from oneflow import _C, _dtypes
from oneflow._C import Tensor

# A tensor is written in the lowest version that can hold it. Version 2 adds `requires_grad`, and
# version 3 a class and attributes.
VERSION = 3


def _checksum(version: int, dtype: str, shape: tuple[int, ...], device: str, data: bytes) -> int:
    header = f"{dtype} {','.join(map(str, shape))} {device} " + ("grad " if version == 2 else "")
    return zlib.crc32(data, zlib.crc32(header.encode()))


def reduce_tensor(tensor: Tensor) -> tuple[Any, ...]:
    if tensor.is_global:
        raise TypeError("a global tensor cannot be pickled; pickle its numpy() or its to_local()")
    state = tensor.__getstate__()
    if type(tensor) is not Tensor or state is not None:
        plain = _C._make_subclass(Tensor, tensor, tensor.requires_grad)
        # Pickle sets the state once the tensor exists, so an attribute may lead back to it.
        return load_tensor, (3, type(tensor), plain), state
    version = 2 if tensor.requires_grad else 1
    elements = tensor.detach().cpu().contiguous().view(-1).view(_dtypes.uint8)
    fields = (
        _dtypes.name_of(tensor.dtype),
        tuple(tensor.shape),
        str(tensor.device),
        elements.numpy().tobytes(),
    )
    return load_tensor, (version, *fields, _checksum(version, *fields))


def _require(condition: bool, fault: str) -> None:
    if not condition:
        raise UnpicklingError(f"the pickled tensor is damaged: {fault}")


def _load_instance(fields: tuple[Any, ...]) -> Tensor:
    _require(len(fields) == 2 and type(fields[1]) is Tensor, "its fields are wrong")
    cls, plain = fields
    _require(isinstance(cls, type) and issubclass(cls, Tensor), "its class is not a Tensor's")
    instance: Tensor = _C._make_subclass(cls, plain, plain.requires_grad)
    return instance


def load_tensor(version: Any = None, *fields: Any) -> Tensor:
    if type(version) is int and version > VERSION:
        raise UnpicklingError(
            f"the tensor was pickled in format version {version}, and this release reads up to "
            f"version {VERSION}: upgrade oneflow-functional"
        )
    _require(type(version) is int and version >= 1, "it has no format version")
    if version == 3:
        return _load_instance(fields)
    _require([*map(type, fields)] == [str, tuple, str, bytes, int], "its fields are wrong")
    name, shape, device, data, checksum = fields
    _require(name in _C._dtypes and device.isascii(), "its dtype or device is unknown")
    _require(len(shape) <= 64, "it has too many dimensions")
    _require(all(type(size) is int and 0 <= size < 2**63 for size in shape), "its shape is wrong")
    dtype = _C._dtypes[name]
    _require(len(data) == math.prod(shape) * dtype.itemsize, "its data does not fill its shape")
    _require(
        checksum == _checksum(version, name, shape, device, data), "its checksum does not match"
    )
    try:
        place, tensor = _C.device(device), _C.empty(shape, dtype=dtype, requires_grad=version == 2)
    except _C.OutOfMemoryError:
        raise
    except RuntimeError as error:
        raise UnpicklingError(f"the pickled tensor is damaged: {error}") from None
    tensor.detach().view(-1).view(_dtypes.uint8).copy_(np.frombuffer(data, np.uint8))
    return tensor.detach().to(place).requires_grad_(version == 2)
