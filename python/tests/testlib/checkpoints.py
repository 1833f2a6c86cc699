"""The contents of the stored checkpoints in python/tests/data, and fuzzers of their readers."""

import collections
import contextlib
import io
import json
import zipfile
from pathlib import Path

import numpy as np
import oneflow as flow

DATA = Path(__file__).parents[1] / "data"
DTYPES = [
    "bool",
    "uint8",
    "uint16",
    "int64",
    "float16",
    "bfloat16",
    "float32",
    "complex64",
    "complex128",
]


def contents(library):
    """flow.save wrote this to checkpoint_v1.safetensors, and torch.save to torch_v2.10.pt."""
    weight = library.nn.Parameter(library.arange(6.0).reshape(2, 3))
    return {
        "model": collections.OrderedDict(weight=weight, tied=weight, view=weight.detach().T[1:]),
        "dtypes": [library.arange(3).to(getattr(library, name)) for name in DTYPES],
        "empty": library.zeros(0, 2),
        (1, "é"): [None, True, -(2**70), 0.1, float("inf"), 2j, b"\xff", {3}, np.float32(0.5)],
        "kinds": (
            library.Size([2]),
            library.int8,
            library.device("cpu"),
            collections.Counter([4, 4]),
        ),
    }


def described(value):
    """Plain values that are equal only if the types, dtypes and elements are."""
    if isinstance(value, flow.Tensor):
        return type(value), value.dtype, value.shape, value.requires_grad, value.tolist()
    if isinstance(value, dict):
        return type(value), [(key, described(item)) for key, item in value.items()]
    return type(value), [*map(described, value)] if isinstance(value, list | tuple) else value


def _load(data):
    with contextlib.suppress(flow.serialization.LoadError):
        return described(flow.load(io.BytesIO(data)))


def checkpoint(rng, mutate):
    """Damage is refused, unless it changes nothing that is read."""
    sound = (DATA / "checkpoint_v1.safetensors").read_bytes()
    expected = _load(sound)
    while True:
        place = rng.randrange(len(sound))
        flipped = sound[:place] + bytes([sound[place] ^ 1 << rng.randrange(8)]) + sound[place + 1 :]
        yield (data := rng.choice([flipped, mutate(rng, sound)]))
        assert _load(data) in (None, expected)


def safetensors(rng, mutate):
    """Headers with any JSON, and structures whose checksum fits."""
    from oneflow.serialization import _checkpoint, _safetensors

    words = [*b'[ ] { } , " : - 0 1e999 NaN null true [] 4611686018427387904 F64 C64'.split()]
    sound = (DATA / "checkpoint_v1.safetensors").read_bytes()
    reader = _safetensors.Reader(io.BytesIO(sound))
    body, tensors = sound[8 + int.from_bytes(sound[:8], "little") :], reader.tensors(maps=False)
    while True:
        yield (header := mutate(rng, json.dumps(reader.table).encode(), words))
        _load(len(header).to_bytes(8, "little") + header + body)
        yield (structure := mutate(rng, reader.metadata["oneflow.structure"].encode(), words))
        file = io.BytesIO()
        with contextlib.suppress(ValueError):
            _checkpoint.write(file, json.loads(structure), tensors)
        _load(file.getvalue())


def torch_file(rng, mutate):
    """Damage to the zip file, or to the pickle inside a sound one."""
    sound = (DATA / "torch_v2.10.pt").read_bytes()
    with zipfile.ZipFile(io.BytesIO(sound)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    words = [
        *b"( t R b Q 0 2 N ] } \x85 \x86 \x81 h\x02 K\x00 J\xff\xff\xff\x7f r\0\0\0\x7f".split(b" ")
    ]
    while True:
        yield (data := mutate(rng, sound))
        _load(data)
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w") as archive:
            for name, member in members.items():
                archive.writestr(
                    name, mutate(rng, member, words) if name.endswith(".pkl") else member
                )
        yield file.getvalue()
        _load(file.getvalue())
