"""`flow.save` and `flow.load`. docs/reference/formats.md has the format."""

import contextlib
import os
from collections.abc import Callable, Mapping
from typing import IO, Any, TypeAlias

import oneflow as flow
from oneflow import Tensor
from oneflow._tensor.layout import gathered
from oneflow.serialization import _checkpoint, _safetensors, _torch
from oneflow.serialization._errors import DAMAGE, LoadError, loading
from oneflow.serialization._files import replacing
from oneflow.serialization._structure import Encoder

__all__ = ["LoadError", "load", "save"]

_File: TypeAlias = str | os.PathLike[str] | IO[bytes]
_MapLocation: TypeAlias = (
    flow.device | str | Mapping[str, str] | Callable[[Tensor, str], Tensor | None] | None
)


def save(obj: object, f: _File, *, global_dst_rank: int | None = None) -> None:
    """Writes nested lists, tuples, sets and dicts of tensors, NumPy arrays and plain values.

    `f` is a path or a binary file. A path gets the new file only once that is whole and on the
    disk, so a crash or a full disk leaves the old one. Any other object raises TypeError.

    With global tensors, every rank makes the call, and the rank `global_dst_rank` writes the file.
    """
    if global_dst_rank is not None and not 0 <= global_dst_rank < flow.env.get_world_size():
        raise ValueError(f"global_dst_rank must be a rank of the job, but got {global_dst_rank}")

    def prepare(tensor: Tensor) -> Tensor:
        if tensor.is_global and global_dst_rank is None:
            raise TypeError(
                "to save global tensors, use flow.comm.save_checkpoint, or call save on every rank "
                "and give global_dst_rank"
            )
        return _safetensors.storable(gathered(tensor))

    encoder = Encoder(prepare)
    structure = encoder.encode(obj)
    if global_dst_rank in (None, flow.env.get_rank()):
        with (
            replacing(f) if isinstance(f, str | os.PathLike) else contextlib.nullcontext(f) as file
        ):
            _checkpoint.write(file, structure, encoder.tensors)


def _placer(map_location: _MapLocation) -> Callable[[Tensor, str], Tensor]:
    def place(tensor: Tensor, location: str) -> Tensor:
        wanted: flow.device | str = location
        if callable(map_location):
            try:
                moved = map_location(tensor, location)
            except DAMAGE as error:
                raise LoadError(f"the function map_location has raised {error!r}") from error
            if moved is not None:
                return moved
        elif isinstance(map_location, Mapping):
            wanted = map_location.get(location, location)
        elif map_location is not None:
            wanted = map_location
        try:
            return tensor.to(wanted)
        except flow.OutOfMemoryError:
            raise
        except RuntimeError as error:
            raise LoadError(
                f"a tensor cannot go to {wanted!s:.40}; try map_location='cpu'"
            ) from error

    return place


def _read(file: IO[bytes], place: Callable[[Tensor, str], Tensor], maps: bool) -> Any:
    start = file.tell()
    head = file.read(9)
    file.seek(start)
    if head.startswith(b"PK\3\4") and head[8:] != b"{":
        return _torch.read(file, place)
    if head[8:] != b"{":
        is_pickle = head[:1] == b"\x80" and head[1:2] in b"\2\3\4\5"
        raise LoadError(
            "it is a pickle, which could run code; if PyTorch before 1.6 wrote it, save it again "
            "with a later one"
            if is_pickle
            else "it is a pointer of Git LFS, and not the file itself"
            if head == b"version h"
            else "it is not a file of flow.save, torch.save or safetensors"
        )
    contents = _safetensors.Reader(file)
    if _checkpoint.is_ours(contents):
        return _checkpoint.read(contents, place)
    return {name: place(each, "cpu") for name, each in contents.tensors(maps).items()}


def load(
    f: _File,
    map_location: _MapLocation = None,
    *,
    weights_only: bool | None = None,
    mmap: bool | None = None,
) -> Any:
    """Reads a file of `flow.save` or `torch.save`, or a plain `.safetensors` file as a dict.

    It never runs code from the file, whatever `weights_only` says. A file that would need that, or
    that is damaged, raises `LoadError`.

    Each tensor returns to the device that it was saved from, unless `map_location` gives a device,
    a dict from saved devices to others, or a function of the CPU tensor and its saved device.

    A plain `.safetensors` file at a path is mapped into memory, unless `mmap` is false. Writes to
    the tensors do not reach the file. It must not be overwritten in place while they are in use.
    """
    is_path = isinstance(f, str | os.PathLike)
    if not is_path and not hasattr(f, "readinto"):
        raise TypeError(f"f must be a path or a binary file, but got {type(f).__name__}")
    with (
        open(f, "rb") if isinstance(f, str | os.PathLike) else contextlib.nullcontext(f) as file,
        loading(getattr(file, "name", "the file")),
    ):
        return _read(file, _placer(map_location), is_path and mmap is not False)
