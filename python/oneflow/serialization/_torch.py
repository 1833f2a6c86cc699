"""Reads the files of `torch.save`: a zip file of a pickle, and of the memory that its tensors view.

The pickle can call only the few functions that are listed here, and imports nothing.
"""

import io
import pickle
import pickletools
import zipfile
from argparse import Namespace
from collections import Counter, OrderedDict
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

import numpy as np
import oneflow as flow
from oneflow import _C, Tensor
from oneflow.nn.parameter import Parameter
from oneflow.serialization._errors import LoadError, require
from oneflow.serialization._safetensors import fill

_STORAGES = {
    "Bool": flow.bool, "Byte": flow.uint8, "Char": flow.int8, "Short": flow.int16,
    "Int": flow.int32, "Long": flow.int64, "Half": flow.float16, "BFloat16": flow.bfloat16,
    "Float": flow.float32, "Double": flow.float64, "ComplexFloat": flow.complex64,
    "ComplexDouble": flow.complex128,
}  # fmt: skip
_DTYPES = {f"torch.{name}": dtype for name, dtype in _C._dtypes.items()}
_DTYPES |= {f"torch.{name}Storage": dtype for name, dtype in _STORAGES.items()}
_DTYPES["torch.storage.UntypedStorage"] = flow.uint8
# Hashing a tuple recurses in C.
_MAX_TUPLE_DEPTH = 100
_KEEP_THEIR_OPERAND = ("ADDITEMS", "APPEND", "APPENDS", "BUILD", "SETITEM", "SETITEMS")


def _tensor(
    storage: Tensor,
    offset: int,
    size: Any,
    stride: Any,
    requires_grad: bool,
    hooks: object,
    flags: Any = None,
) -> Tensor:
    tensor = _C.as_strided(storage, size, stride, offset)
    if flags and flags.get("conj"):
        tensor = tensor.conj()
    if flags and flags.get("neg"):
        tensor = -tensor
    return tensor.detach().requires_grad_(requires_grad)


def _untyped_tensor(
    storage: Tensor,
    offset: int,
    size: Any,
    stride: Any,
    requires_grad: bool,
    hooks: object,
    dtype: flow.dtype,
    flags: Any = None,
) -> Tensor:
    return _tensor(storage.view(dtype), offset, size, stride, requires_grad, hooks, flags)


def _listed(items: object) -> list[Any]:
    """An expanded tensor, which is iterable too, may have any length."""
    require(isinstance(items, list | tuple), "a collection's items are not a list")
    return [*items]  # type: ignore[misc]


class _NumPyType:
    """Stands in for a NumPy dtype, whose own `__setstate__` trusts its argument."""

    def __init__(self, code: str, *flags: object) -> None:
        require(
            isinstance(code, str) and code[:1] in "biufc" and code[1:].isdigit(),
            "a NumPy value is not a number",
        )
        self.dtype = np.dtype(code)

    def __setstate__(self, state: Any) -> None:
        self.dtype = self.dtype.newbyteorder(state[1])


class _NumPyArray(np.ndarray[Any, Any]):
    def __setstate__(self, state: Any) -> None:
        _, shape, kind, is_fortran, data = state
        is_whole = isinstance(kind, _NumPyType) and isinstance(data, bytes)
        shape = np.frombuffer(data, kind.dtype).reshape(_listed(shape)).shape if is_whole else None
        require(is_whole and self.base is None and self.size == 0, "a NumPy array is wrong")
        super().__setstate__((1, shape, kind.dtype, bool(is_fortran), data))  # type: ignore[arg-type]


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "torch._utils._rebuild_tensor_v2": _tensor,
    "torch._utils._rebuild_tensor_v3": _untyped_tensor,
    "torch._utils._rebuild_parameter": lambda data, requires_grad, hooks: Parameter(
        data, requires_grad
    ),
    # These two are for a tensor that has attributes, which are dropped.
    "torch._utils._rebuild_parameter_with_state": lambda data, requires_grad, *_: Parameter(
        data, requires_grad
    ),
    "torch._tensor._rebuild_from_type_v2": lambda rebuild, _, arguments, __: rebuild(
        *_listed(arguments)
    ),
    "torch.torch_version.TorchVersion": str.__str__,
    "argparse.Namespace": Namespace,
    "pathlib.PosixPath": Path,
    "collections.defaultdict": lambda *_: {},
    # These appear only as arguments of the functions above and below.
    **dict.fromkeys(["torch.Tensor", "numpy.ndarray"], lambda: None),
    **{f"builtins.{name}": lambda: None for name in ("dict", "float", "int", "list", "long")},
    "torch.Size": lambda sizes: flow.Size(_listed(sizes)),
    "torch.device": flow.device,
    "collections.OrderedDict": lambda items=(): OrderedDict(map(_listed, _listed(items))),
    "collections.Counter": lambda counts: Counter({**counts}),
    "builtins.set": lambda items=(): set(_listed(items)),
    "builtins.complex": complex,
    "builtins.bytes": lambda: b"",
    "_codecs.encode": lambda text, codec: str.encode(text, "latin-1"),
    # A checkpoint often has NumPy's numbers, or the state of its generator.
    "numpy.dtype": _NumPyType,
    "numpy._core.multiarray._reconstruct": lambda *_: _NumPyArray(0),
    "numpy._core.multiarray.scalar": lambda kind, data: np.frombuffer(data, kind.dtype)[0],
}
_OLDER_MODULES = {"__builtin__": "builtins", "numpy.core.multiarray": "numpy._core.multiarray"}


def _check_opcodes(data: bytes) -> None:
    """Refuses what would make the unpickler itself take too much memory or stack.

    It follows the pickle's stack, with the depth and the number of the tuples inside each item.
    """
    frames: list[list[tuple[int, int]]] = [[]]  # Each mark starts a new one.
    memo: dict[Any, tuple[int, int]] = {}
    for opcode, argument, _ in pickletools.genops(data):
        name, before = opcode.name, opcode.stack_before
        require(not name.startswith("EXT"), "it uses the extension registry of pickle")
        if name == "MARK":
            frames.append([])
        elif name.endswith("PUT") or name == "MEMOIZE":
            require(name == "MEMOIZE" or 0 <= argument < len(data), "a memo index is out of range")  # type: ignore[operator]
            memo[len(memo) if name == "MEMOIZE" else argument] = frames[-1][-1]
        elif name.endswith("GET") or name == "DUP":
            frames[-1].append(frames[-1][-1] if name == "DUP" else memo[argument])
        else:
            has_mark = pickletools.markobject in before
            taken = frames.pop() if has_mark else []
            count = before.index(pickletools.markobject) if has_mark else len(before)
            taken += [frames[-1].pop() for _ in range(count)]
            depth, tuples = taken[-1] if name in _KEEP_THEIR_OPERAND else (0, 0)
            if "TUPLE" in name:
                depth = 1 + max((each[0] for each in taken), default=0)
                tuples = 1 + sum(each[1] for each in taken)
            require(
                depth <= _MAX_TUPLE_DEPTH and tuples <= len(data), "its tuples are nested too much"
            )
            frames[-1] += [(depth, tuples)] * len(opcode.stack_after)


class _Unpickler(pickle.Unpickler):
    def __init__(self, data: bytes, load_storage: Callable[..., Tensor]) -> None:
        super().__init__(io.BytesIO(data), encoding="utf-8")
        self._load_storage = load_storage

    def find_class(self, module: str, name: str) -> Any:
        path = f"{_OLDER_MODULES.get(module, module)}.{name}"
        if path in _DTYPES:
            return _DTYPES[path]
        if path not in _FUNCTIONS:
            raise LoadError(
                f"it needs {path:.100}, and loading runs no code; save only tensors and plain "
                "values, such as a model's state_dict()"
            )
        # The pickle can set attributes of what it gets, so that must be nothing shared.
        return type(name, (), {"__new__": lambda _, *arguments: _FUNCTIONS[path](*arguments)})

    def persistent_load(self, pid: Any) -> Tensor:
        _, dtype, key, location, count = _listed(pid)
        return self._load_storage(key, location).view(dtype).narrow(0, 0, count)


def read(file: IO[bytes], place: Callable[[Tensor, str], Tensor]) -> Any:
    size = file.seek(0, io.SEEK_END)
    with zipfile.ZipFile(file) as archive:
        members = {each.filename.partition("/")[2]: each for each in archive.infolist()}
        if "data.pkl" not in members:
            raise LoadError("it is a zip file, but not one of torch.save")
        if any(each.compress_type != zipfile.ZIP_STORED for each in members.values()):
            raise LoadError("its parts are compressed, so torch.save has not written it as it is")
        sizes = [max(each.file_size, each.compress_size) for each in members.values()]
        require(
            sum(sizes) <= size and all(0 <= each.header_offset < size for each in members.values()),
            "its parts do not fit in it",
        )
        if "byteorder" in members and archive.read(members["byteorder"]) != b"little":
            raise LoadError("it was saved on a big-endian machine")

        def read_bytes(key: str) -> Tensor:
            member = members["data/" + key]
            storage = flow.empty(member.file_size, dtype=flow.uint8)
            with archive.open(member) as stream:
                fill(stream, storage)
            return storage

        placed: dict[str, Tensor] = {}

        def load_storage(key: str, location: str) -> Tensor:
            if key not in placed:
                placed[key] = place(read_bytes(key), location)
            return placed[key]

        data = archive.read(members["data.pkl"])
        _check_opcodes(data)
        return _Unpickler(data, load_storage).load()
