"""Blocks and decorators that set whether this thread records ops."""

from __future__ import annotations

from oneflow import _C
from oneflow._modes import ThreadMode

TYPE_CHECKING = False  # Importing typing would double the time that `import oneflow` takes.
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    _Function = TypeVar("_Function", bound=Callable[..., Any])


def _swap_modes(wanted: tuple[bool, bool | None]) -> tuple[bool, bool]:
    records, is_inference = wanted
    before = (_C.is_grad_enabled(), _C.is_inference_mode_enabled())
    _C._swap_grad_mode(records)
    if is_inference is not None:
        _C._swap_inference_mode(is_inference)
    return before


class _Mode(ThreadMode):
    def __init__(self, records: bool, is_inference: bool | None = None) -> None:
        super().__init__(_swap_modes, (records, is_inference))


class no_grad(_Mode):
    """Ops are not recorded, so their results need no gradient and leaves may be written to."""

    def __init__(self) -> None:
        super().__init__(False)


class enable_grad(_Mode):
    """Ops are recorded again, unless this thread is in `inference_mode`."""

    def __init__(self) -> None:
        super().__init__(True)


class inference_mode(_Mode):
    """`no_grad`, which `enable_grad` does not undo. The tensors that it makes are ordinary ones."""

    def __init__(self, mode: bool = True) -> None:
        super().__init__(not mode, mode)


class set_grad_enabled(_Mode):
    """`enable_grad` or `no_grad`. It takes effect at once, so it may also stand alone."""

    def __init__(self, mode: bool) -> None:
        super().__init__(mode)
        super().__enter__()

    def __enter__(self) -> None:
        if not self._before:
            super().__enter__()

    def __call__(self, function: _Function) -> _Function:
        if self._before:
            self.__exit__()
        return super().__call__(function)
