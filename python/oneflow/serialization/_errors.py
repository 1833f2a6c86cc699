"""The error of `flow.load` and `flow.comm.load_checkpoint`."""

import struct
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pickle import UnpicklingError

from oneflow import OutOfMemoryError

# What parsing and the ops raise on fields that make no sense.
DAMAGE = (
    ArithmeticError, AttributeError, EOFError, LookupError, RuntimeError, TypeError, ValueError,
    UnpicklingError, struct.error, zipfile.BadZipFile,
)  # fmt: skip


class LoadError(RuntimeError, UnpicklingError):
    """A file is damaged, is of a newer format, or cannot be loaded without running code."""

    __module__ = "oneflow.serialization"


def require(condition: object, fault: str) -> None:
    if not condition:
        raise LoadError(f"it is damaged: {fault}")


def check_version(version: int, newest: int) -> None:
    if version > newest:
        raise LoadError(
            f"it is in format version {version}, and this release reads up to version {newest}: "
            "upgrade oneflow-functional"
        )


@contextmanager
def loading(name: object) -> Iterator[None]:
    """Turns what damage makes the block raise into a LoadError that names the file."""
    try:
        yield
    except OutOfMemoryError:
        raise
    except LoadError as error:
        raise LoadError(f"cannot load {name}: {error}") from error.__cause__
    except DAMAGE as error:
        raise LoadError(f"cannot load {name}: it is damaged ({error!r:.200})") from error
