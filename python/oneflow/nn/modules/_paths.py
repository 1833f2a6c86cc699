"""Finds a running module's path in its model, such as `Net.blocks.0.attention`, for errors."""

from __future__ import annotations

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import CodeType, FrameType
from typing import TYPE_CHECKING

from oneflow import _C

if TYPE_CHECKING:
    from oneflow.nn.modules.module import Module

_NOTE = "in module "


def _paths_under(root: Module) -> dict[int, str]:
    return {id(module): path for path, module in root.named_modules(prefix=type(root).__name__)}


def add_note(error: Exception, call: CodeType) -> None:
    """Names the innermost running module, once. `call` is the code of `Module.__call__`."""
    if any(note.startswith(_NOTE) for note in getattr(error, "__notes__", ())):
        return
    running: list[Module] = []
    frame: FrameType | None = sys._getframe()
    while frame is not None:
        if frame.f_code is call:
            running.append(frame.f_locals["self"])
        frame = frame.f_back
    # The outermost module that has registered this one. At worst that is the module itself.
    path = next(filter(None, (_paths_under(root).get(id(running[0])) for root in running[::-1])))
    error.add_note(_NOTE + path + (f" ({type(running[0]).__name__})" if "." in path else ""))


class _Running(threading.local):
    path = ""
    paths: dict[int, str]


_running = _Running()


@contextmanager
def told_to_the_graph(module: Module) -> Iterator[None]:
    """The graph nodes that the block makes name the module if their gradient fails."""
    outer = _running.path
    if not outer:
        _running.paths = _paths_under(module)
    _running.path = _running.paths.get(id(module), outer)
    try:
        _C._set_module_path(_running.path)
        yield
    finally:
        _running.path = outer
        _C._set_module_path(outer)
