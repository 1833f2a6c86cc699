"""The safetensors format: the length of a JSON header, that header, and the tensors' bytes.

The safetensors package cannot map a file without PyTorch, nor give bfloat16 to NumPy.
"""

import json
import math
import mmap
import os
from typing import IO, Any

import numpy as np
import oneflow as flow
from oneflow import Tensor
from oneflow.serialization._errors import LoadError, require

_DTYPES = {
    "BOOL": flow.bool, "U8": flow.uint8, "U16": flow.uint16, "U32": flow.uint32, "U64": flow.uint64,
    "I8": flow.int8, "I16": flow.int16, "I32": flow.int32, "I64": flow.int64, "F16": flow.float16,
    "BF16": flow.bfloat16, "F32": flow.float32, "F64": flow.float64, "C64": flow.complex64,
}  # fmt: skip
_CODES = {dtype: code for code, dtype in _DTYPES.items()}
METADATA = "__metadata__"
# The format's own limit.
MAX_HEADER_BYTES = 100_000_000


def bytes_of(tensor: Tensor) -> Any:
    """The elements in row-major order, as an array that shares their memory if it can."""
    return tensor.detach().cpu().contiguous().view(-1).view(flow.uint8).numpy()


def storable(tensor: Tensor) -> Tensor:
    """The format lacks complex128, so that becomes float64 with a last dimension of 2."""
    return flow.view_as_real(tensor) if tensor.dtype is flow.complex128 else tensor


def table_of(tensors: dict[str, Tensor]) -> dict[str, Any]:
    """The header's entries. Wide dtypes come first in the file, so that every tensor is aligned."""
    offsets, end = {}, 0
    for name in sorted(tensors, key=lambda name: -tensors[name].itemsize):
        offsets[name] = [end, end + tensors[name].nbytes]
        end += tensors[name].nbytes
    return {
        name: {
            "dtype": _CODES[tensors[name].dtype],
            "shape": [*tensors[name].shape],
            "data_offsets": bounds,
        }
        for name, bounds in offsets.items()
    }


def write(file: IO[bytes], tensors: dict[str, Tensor], metadata: dict[str, str]) -> None:
    table = table_of(tensors)
    header = json.dumps({METADATA: metadata} | table, separators=(",", ":")).encode()
    header += b" " * (-len(header) % 8)
    if len(header) > MAX_HEADER_BYTES:
        raise ValueError(
            f"the values other than tensors take {len(header)} bytes, and at most "
            f"{MAX_HEADER_BYTES} fit; put long lists in tensors"
        )
    file.write(len(header).to_bytes(8, "little") + header)
    for name in table:
        rest = memoryview(bytes_of(tensors[name]))
        while rest:  # An unbuffered file may take only a part.
            rest = rest[file.write(rest) :]


class Reader:
    """It checks the header, and that the tensors fill the rest of the file exactly."""

    def __init__(self, file: IO[bytes]) -> None:
        start = file.tell()
        size = file.seek(0, os.SEEK_END)
        file.seek(start)
        length = int.from_bytes(file.read(8), "little")
        require(
            length <= min(size - start - 8, MAX_HEADER_BYTES), "its header is cut short or too long"
        )
        self._file: Any = file
        self._data_start = start + 8 + length
        self.table: dict[str, Any] = json.loads(file.read(length))
        self.metadata: dict[str, str] = self.table.pop(METADATA, None) or {}
        end = 0
        for name, entry in sorted(self.table.items(), key=lambda item: item[1]["data_offsets"]):
            if entry["dtype"] not in _DTYPES:
                raise LoadError(
                    f"{name!r} has the dtype {entry['dtype']!r}, which this library lacks"
                )
            shape = entry["shape"]
            is_shape = type(shape) is list and len(shape) <= 64
            require(
                is_shape and all(type(each) is int and 0 <= each < 2**63 for each in shape),
                f"the shape of {name!r} is wrong",
            )
            bounds = [end, end + math.prod(shape) * _DTYPES[entry["dtype"]].itemsize]
            require(entry["data_offsets"] == bounds, f"the offsets of {name!r} are wrong")
            entry["data_offsets"], end = bounds, bounds[1]
        require(
            self._data_start + end == size,
            f"it should have {self._data_start + end - start} bytes, but has {size - start}"
            + ("; a file holds one saved object" if size > self._data_start + end else ""),
        )

    def bounds_of(self, name: str) -> tuple[int, int]:
        """The positions in the file at which a tensor's bytes begin and end."""
        begin, end = self.table[name]["data_offsets"]
        return self._data_start + begin, self._data_start + end

    def tensors(self, maps: bool) -> dict[str, Tensor]:
        """If it `maps`, only the tensors that are not aligned in the file are copied."""
        memory = mmap.mmap(self._file.fileno(), 0, access=mmap.ACCESS_COPY) if maps else None
        tensors = {}
        for name, entry in self.table.items():
            dtype, shape = _DTYPES[entry["dtype"]], entry["shape"]
            begin, end = self.bounds_of(name)
            if memory is not None and begin % dtype.itemsize == 0 and begin < end:
                data = flow.from_numpy(np.frombuffer(memory, np.uint8, end - begin, begin))
                tensors[name] = data.view(dtype).view(shape).detach()
            else:
                tensors[name] = flow.empty(shape, dtype=dtype)
                self._file.seek(begin)
                fill(self._file, tensors[name])
        return tensors


def fill(file: Any, tensor: Tensor) -> None:
    """Reads the bytes of a contiguous tensor on the CPU."""
    rest = memoryview(bytes_of(tensor))
    while rest:
        count = file.readinto(rest[: 2**24])  # A zip file reads each part into a copy first.
        require(count, "it is cut short")
        rest = rest[count:]
