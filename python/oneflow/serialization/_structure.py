"""Nested containers as JSON, with names in place of their tensors."""

import base64
from argparse import Namespace
from collections import Counter, OrderedDict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import oneflow as flow
from oneflow import _C, Tensor, _dtypes
from oneflow.nn.parameter import Parameter
from oneflow.serialization._safetensors import METADATA

# It also ends a container that holds itself.
_MAX_DEPTH = 100
# A subclass, such as a named tuple, is stored as the first of these that it derives from.
_MAPPINGS: dict[str, Any] = {"OrderedDict": OrderedDict, "Counter": Counter, "dict": dict}
_COLLECTIONS: dict[str, Any] = {
    "Size": flow.Size,
    "tuple": tuple,
    "list": list,
    "set": set,
    "frozenset": frozenset,
}
# For other values: the class, what is stored, and how that is read.
_VALUES: dict[str, tuple[type, Callable[[Any], Any], Callable[[Any], Any]]] = {
    "float": (float, float.hex, float.fromhex),
    "int": (int, hex, lambda text: int(text, 16)),
    "complex": (
        complex,
        lambda z: [z.real.hex(), z.imag.hex()],
        lambda parts: complex(*map(float.fromhex, parts)),
    ),
    "bytes": (bytes, lambda data: base64.b64encode(data).decode(), base64.b64decode),
    "dtype": (flow.dtype, _dtypes.name_of, _C._dtypes.__getitem__),
    "device": (flow.device, str, flow.device),
    "Path": (Path, str, Path),
}


class Encoder:
    """A tensor's name is its path, such as "model.fc.weight". Tied tensors are stored once.

    `tensors` gets what `prepare` returns for each tensor.
    """

    def __init__(self, prepare: Callable[[Tensor], Tensor]) -> None:
        self.tensors: dict[str, Tensor] = {}
        self._prepare = prepare
        self._names: dict[object, str] = {}

    def encode(self, value: Any, path: tuple[Any, ...] = ()) -> Any:
        if len(path) > _MAX_DEPTH:
            raise ValueError(
                f"the containers are nested over {_MAX_DEPTH} deep, or one holds itself"
            )
        if (
            value is None
            or isinstance(value, bool | str)
            or (type(value) is int and abs(value) < 2**53)
        ):
            return value
        if isinstance(value, Tensor):
            kind = "Parameter" if isinstance(value, Parameter) else "Tensor"
            device = value.placement.type if value.is_global else str(value.device)
            return [
                kind,
                self._store(value, path),
                _dtypes.name_of(value.dtype),
                device,
                value.requires_grad,
            ]
        if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "biufc":
            tensor = flow.tensor(value)
            kind = "ndarray" if isinstance(value, np.ndarray) else "NumPy scalar"
            return [kind, self._store(tensor, path), _dtypes.name_of(tensor.dtype)]
        if isinstance(value, Namespace):
            return ["Namespace", self.encode(vars(value), path)]
        for kind, cls in _MAPPINGS.items():
            if isinstance(value, cls):
                return [
                    kind,
                    *(
                        [self.encode(key, (*path, "key")), self.encode(item, (*path, key))]
                        for key, item in value.items()
                    ),
                ]
        for kind, cls in _COLLECTIONS.items():
            if isinstance(value, cls):
                return [
                    kind,
                    *(self.encode(item, (*path, place)) for place, item in enumerate(value)),
                ]
        for kind, (cls, to_json, _) in _VALUES.items():
            if isinstance(value, cls):
                return [kind, to_json(value)]
        advice = (
            "its state_dict()"
            if hasattr(value, "state_dict")
            else "tensors and plain values instead"
        )
        raise TypeError(
            f"obj{''.join(f'[{key!r}]' for key in path)} is a {type(value).__name__}, which could "
            f"not be loaded without running code; save {advice}"
        )

    def _store(self, tensor: Tensor, path: tuple[Any, ...]) -> str:
        identity: object = id(tensor)  # The ranks' addresses need not agree on what is tied.
        if not tensor.is_global:
            identity = tensor.device, tensor.data_ptr(), tensor.dtype, tensor.shape, tensor.stride()
        if identity not in self._names:
            name = ".".join(map(str, path)).encode(errors="replace").decode() or "tensor"
            while name in self.tensors or name == METADATA:
                name += f"#{len(self.tensors)}"
            self.tensors[name] = self._prepare(tensor.detach())
            self._names[identity] = name
        return self._names[identity]


class Decoder:
    """`find` returns the tensor of a name, and `place` moves it to where it was saved from."""

    def __init__(
        self, find: Callable[[str], Tensor], place: Callable[[Tensor, str], Tensor]
    ) -> None:
        self._find, self._place = find, place
        self._placed: dict[str, Tensor] = {}
        self._made: dict[tuple[Any, ...], Tensor] = {}

    def children(self, node: Any) -> dict[Any, Any] | None:
        """The nodes in a mapping by key, or in a list or a tuple by index. Otherwise None."""
        if not isinstance(node, list):
            return None
        kind, *items = node
        if kind in _MAPPINGS:
            return {self.decode(key): item for key, item in items}
        return dict(enumerate(items)) if kind in ("list", "tuple") else None

    @staticmethod
    def tensor_name(node: Any) -> str | None:
        return node[1] if isinstance(node, list) and node[0] in ("Tensor", "Parameter") else None

    def decode(self, node: Any) -> Any:
        if not isinstance(node, list):
            return node
        kind, *items = node
        if kind == "Namespace":
            return Namespace(**self.decode(*items))
        if kind in _MAPPINGS:
            return _MAPPINGS[kind]({self.decode(key): self.decode(item) for key, item in items})
        if kind in _COLLECTIONS:
            return _COLLECTIONS[kind]([self.decode(item) for item in items])
        if kind in _VALUES:
            (stored,) = items
            return _VALUES[kind][2](stored)
        name, dtype, *options = items
        tensor = self._find(name)
        if dtype == "complex128" and not tensor.is_complex():
            tensor = flow.view_as_complex(tensor)
        if kind in ("ndarray", "NumPy scalar"):
            return tensor.numpy() if kind == "ndarray" else tensor.numpy()[()]
        device, requires_grad = options
        if name not in self._placed:
            self._placed[name] = self._place(tensor, device)
        cls = {"Tensor": Tensor, "Parameter": Parameter}[kind]
        made: Tensor = Tensor._make_subclass(cls, self._placed[name], requires_grad)
        return self._made.setdefault((name, kind, requires_grad), made)
