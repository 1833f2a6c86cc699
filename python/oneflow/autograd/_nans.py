"""detect_nans, and PyTorch's names for it."""

from oneflow import _C
from oneflow._modes import ThreadMode

# While any thread detects NaNs, modules tell the graph their paths. Each such thread adds an item.
detecting_threads: list[None] = []


def _swap_level(level: int) -> int:
    before = _C._swap_nan_detection(level)
    if level and not before:
        detecting_threads.append(None)
    elif before and not level:
        detecting_threads.pop()
    return before


class detect_nans(ThreadMode):
    """The first op of this thread that makes a NaN from inputs without one raises an error.

    That is a `FloatingPointError`, in the forward or in the backward pass. It names the op, the
    line, the module, the element and the inputs there. With `infinities`, the same holds for an
    infinity that is made from finite inputs. With `mode=False`, the block detects nothing.
    """

    def __init__(self, mode: bool = True, *, infinities: bool = False) -> None:
        super().__init__(_swap_level, (2 if infinities else 1) if mode else 0)


class detect_anomaly(detect_nans):
    """PyTorch's name for `detect_nans`."""

    def __init__(self, check_nan: bool = True, *, infinities: bool = False) -> None:
        super().__init__(check_nan, infinities=infinities)


class set_detect_anomaly:
    """Turns `detect_nans` on or off at once. As a block, it restores the setting at its end."""

    def __init__(self, mode: bool, check_nan: bool = True) -> None:
        self._before = _swap_level(1 if mode and check_nan else 0)

    def __enter__(self) -> None:
        pass

    def __exit__(self, *exception: object) -> None:
        _swap_level(self._before)
