"""The files of a sharded checkpoint. docs/reference/formats.md has the format.

A piece is the part of a tensor that one rank has written. It is read in blocks, each of which has a
checksum, so a rank reads little that it does not need and holds one block at a time.
"""

import itertools
import json
import math
import re
import secrets
import shutil
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import oneflow as flow
from oneflow import _C, Tensor
from oneflow.serialization import _safetensors
from oneflow.serialization._errors import check_version, loading, require
from oneflow.serialization._files import replacing

VERSION = 1
_BLOCK_BYTES = 4 << 20  # It is part of the format.
_INDEX = "index.json"
_GENERATION = re.compile("pieces-[0-9a-f]{16}")

# The indices of a part of a tensor, along each dimension.
Box: TypeAlias = tuple[range, ...]


class Layout(NamedTuple):
    """A tensor is split along `dim` among the files of `ranks`, or is whole in one rank's file."""

    dtype: str
    shape: list[int]
    is_global: bool
    dim: int | None
    ranks: list[int]


def piece_box(shape: list[int], dim: int | None, index: int, count: int) -> Box:
    """Piece `index` of `count`. As in a split global tensor, the longer pieces come first."""
    box = [*map(range, shape)]
    if dim is not None:
        least, longer = divmod(shape[dim], count)
        box[dim] = range(*(each * least + min(each, longer) for each in (index, index + 1)))
    return tuple(box)


def _blocks(box: Box, itemsize: int) -> Iterator[Box]:
    """Cuts a piece into runs of its bytes in row-major order, each of which is a box."""
    if not all(box):
        return
    whole, size = len(box), itemsize  # The dimensions from `whole` on are not cut.
    while whole > 0 and size * len(box[whole - 1]) <= _BLOCK_BYTES:
        whole -= 1
        size *= len(box[whole])
    if whole == 0:
        yield box
        return
    cut, step = box[whole - 1], _BLOCK_BYTES // size
    for *outer, start in itertools.product(*box[: whole - 1], range(0, len(cut), step)):
        yield (*(range(each, each + 1) for each in outer), cut[start : start + step], *box[whole:])


def _overlap(a: Box, b: Box) -> Box:
    return tuple(
        range(max(x.start, y.start), min(x.stop, y.stop)) for x, y in zip(a, b, strict=True)
    )


def _view(tensor: Tensor, held: Box, wanted: Box) -> Tensor:
    """The elements at `wanted`, of a tensor that has those at `held`."""
    pairs = zip(held, wanted, strict=True)
    return tensor[tuple(slice(y.start - x.start, y.stop - x.start) for x, y in pairs)]


def _file_of(generation: Path, rank: int) -> Path:
    return generation / f"rank-{rank:d}.safetensors"


def _checksum(index: dict[str, Any]) -> int:
    return zlib.crc32(json.dumps(index, sort_keys=True, separators=(",", ":")).encode())


def new_generation(folder: Path) -> Path:
    """Makes the subfolder for the pieces of one save."""
    generation = folder / f"pieces-{secrets.token_hex(8)}"
    generation.mkdir(parents=True)
    return generation


def write_pieces(generation: Path, rank: int, pieces: dict[str, Tensor]) -> None:
    checksums = {}
    for name, piece in pieces.items():
        box = tuple(map(range, piece.shape))
        checksums[name] = [
            zlib.crc32(_safetensors.bytes_of(_view(piece, box, block)))
            for block in _blocks(box, piece.itemsize)
        ]
    with replacing(_file_of(generation, rank)) as file:
        stored = {name: _safetensors.storable(piece) for name, piece in pieces.items()}
        _safetensors.write(file, stored, {"checksums": json.dumps(checksums)})


def commit(generation: Path, structure: Any, layouts: dict[str, Layout]) -> None:
    """Makes a generation, all of whose pieces are on the disk, the folder's checkpoint."""
    index = {
        "version": VERSION,
        "pieces": generation.name,
        "structure": structure,
        "tensors": {name: layout._asdict() for name, layout in layouts.items()},
    }
    with replacing(generation.parent / _INDEX) as file:
        file.write(json.dumps(index | {"checksum": _checksum(index)}).encode())
    for other in generation.parent.iterdir():
        if other != generation and _GENERATION.fullmatch(other.name):
            shutil.rmtree(other, ignore_errors=True)


class Checkpoint:
    def __init__(self, folder: Path) -> None:
        data = (folder / _INDEX).read_bytes()
        with loading(folder / _INDEX):
            index = json.loads(data)
            check_version(index["version"], VERSION)
            require(index.pop("checksum") == _checksum(index), "its checksum does not match")
            require(_GENERATION.fullmatch(index["pieces"]), "the name of its pieces is wrong")
            self.generation: Path = folder / index["pieces"]
            self.structure: Any = index["structure"]
            self.layouts = {name: Layout(**fields) for name, fields in index["tensors"].items()}
        self._headers: dict[Path, tuple[_safetensors.Reader, dict[str, list[int]]]] = {}

    def dtype_of(self, name: str) -> flow.dtype:
        return _C._dtypes[self.layouts[name].dtype]

    def read(self, name: str, box: Box, out: Tensor | None) -> None:
        """Verifies the elements of a tensor at `box`, and copies them to `out` if that is given."""
        layout = self.layouts[name]
        for index, rank in enumerate(layout.ranks):
            piece = piece_box(layout.shape, layout.dim, index, len(layout.ranks))
            if all(_overlap(piece, box)):
                for block, data in self._read_blocks(rank, name, piece, box):
                    if out is not None:
                        common = _overlap(block, box)
                        _view(out, box, common).copy_(_view(data, block, common))

    def _read_blocks(
        self, rank: int, name: str, piece: Box, wanted: Box
    ) -> Iterator[tuple[Box, Tensor]]:
        path, dtype = _file_of(self.generation, rank), self.dtype_of(name)
        with loading(path):
            require(path.exists(), "it is missing")
        with loading(path), path.open("rb") as file:
            if path not in self._headers:
                header = _safetensors.Reader(file)
                self._headers[path] = header, json.loads(header.metadata["checksums"])
            header, checksums = self._headers[path]
            position, _ = header.bounds_of(name)
            blocks = _blocks(piece, dtype.itemsize)
            for block, checksum in zip(blocks, checksums[name], strict=True):
                shape = [*map(len, block)]
                if all(_overlap(block, wanted)):
                    data = flow.empty(shape, dtype=dtype)
                    file.seek(position)
                    _safetensors.fill(file, data)
                    is_sound = zlib.crc32(_safetensors.bytes_of(data)) == checksum
                    require(is_sound, f"the checksum of {name!r} does not match")
                    yield block, data
                position += math.prod(shape) * dtype.itemsize
