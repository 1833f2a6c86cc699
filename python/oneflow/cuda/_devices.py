"""Each thread's current GPU, which plain "cuda" stands for."""

from oneflow import _C

_Device = _C.device | str | int | None


def _is_no_choice(device: _Device) -> bool:
    return device is None or (isinstance(device, int) and device < 0)


def current_device() -> int:
    """The index of this thread's current GPU. It is 0 until `set_device` is called."""
    return _C._cuda_current_device()


def set_device(device: _C.device | str | int) -> None:
    """Makes a GPU this thread's current one. A negative index changes nothing."""
    if not _is_no_choice(device):
        _C._cuda_choose_device(device)


class device:
    """A block in which a GPU is the current one. `None` or a negative index changes nothing."""

    def __init__(self, device: _Device) -> None:
        self._device = device
        self._previous: list[int] = []

    def __enter__(self) -> None:
        if not _is_no_choice(self._device):
            self._previous.append(_C._cuda_choose_device(self._device))

    def __exit__(self, *exception: object) -> None:
        if not _is_no_choice(self._device):
            previous = self._previous.pop()
            _C._cuda_choose_device(previous if previous >= 0 else None)
