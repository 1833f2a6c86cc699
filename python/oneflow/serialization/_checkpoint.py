"""The files of `flow.save`: safetensors, with a structure and checksums in its metadata."""

import json
import zlib
from collections.abc import Callable
from typing import IO, Any

from oneflow import Tensor
from oneflow.serialization import _safetensors
from oneflow.serialization._errors import check_version, require
from oneflow.serialization._structure import Decoder

VERSION = 1


def _header_checksum(table: dict[str, Any], metadata: dict[str, str]) -> str:
    fields = [metadata[f"oneflow.{name}"] for name in ("version", "structure", "checksums")]
    return str(
        zlib.crc32(json.dumps([table, fields], sort_keys=True, separators=(",", ":")).encode())
    )


def _checksums(tensors: dict[str, Tensor]) -> dict[str, int]:
    return {name: zlib.crc32(_safetensors.bytes_of(each)) for name, each in tensors.items()}


def write(file: IO[bytes], structure: Any, tensors: dict[str, Tensor]) -> None:
    metadata = {
        "oneflow.version": str(VERSION),
        "oneflow.structure": json.dumps(structure, separators=(",", ":")),
        "oneflow.checksums": json.dumps(_checksums(tensors), separators=(",", ":")),
    }
    metadata["oneflow.header_checksum"] = _header_checksum(_safetensors.table_of(tensors), metadata)
    _safetensors.write(file, tensors, metadata)


def is_ours(contents: _safetensors.Reader) -> bool:
    """Damage to one name does not make a file look like plain safetensors."""
    return any(name.startswith("oneflow.") for name in contents.metadata)


def read(contents: _safetensors.Reader, place: Callable[[Tensor, str], Tensor]) -> Any:
    metadata = contents.metadata
    check_version(int(metadata["oneflow.version"]), VERSION)
    is_sound = metadata["oneflow.header_checksum"] == _header_checksum(contents.table, metadata)
    require(is_sound, "the checksum of its header does not match")
    tensors, expected = contents.tensors(maps=False), json.loads(metadata["oneflow.checksums"])
    for name, checksum in _checksums(tensors).items():
        require(checksum == expected[name], f"the checksum of {name!r} does not match")
    return Decoder(tensors.__getitem__, place).decode(json.loads(metadata["oneflow.structure"]))
