"""GPUs: choosing one, its streams and its pool of memory."""

from oneflow import _C
from oneflow.cuda._devices import current_device as current_device
from oneflow.cuda._devices import device as device
from oneflow.cuda._devices import set_device as set_device
from oneflow.cuda._legacy_types import *
from oneflow.cuda._streams import Event as Event
from oneflow.cuda._streams import ExternalStream as ExternalStream
from oneflow.cuda._streams import Stream as Stream
from oneflow.cuda._streams import current_stream as current_stream
from oneflow.cuda._streams import default_stream as default_stream
from oneflow.cuda._streams import set_stream as set_stream
from oneflow.cuda._streams import stream as stream

_Device = _C.device | str | int | None


def device_count() -> int:
    """How many GPUs can be used. If there are none, `x.cuda()` says why."""
    try:
        return _C._cuda_device_count()
    except RuntimeError:
        return 0


def is_available() -> bool:
    """Whether a GPU can be used."""
    return device_count() > 0


def manual_seed(seed: int) -> None:
    """Calls `flow.manual_seed`: the CPU and the GPUs share one default generator."""
    _C.default_generator.manual_seed(seed)


manual_seed_all = manual_seed


def synchronize(device: _Device = None) -> None:
    """Waits for all work on the device, and raises the fault of any deferred check."""
    _C._cuda_synchronize(device)


class deferred_checks:
    """A block in which this thread does not wait for the checks of CUDA kernels.

    A fault is then raised by the next read of a CUDA tensor or `synchronize()`, and at the latest
    when the block ends. It names the op and the line that launched the kernel. The op that failed
    has written to no existing tensor, but its result holds arbitrary values, and later ops
    have run.
    """

    def __enter__(self) -> None:
        _C._begin_deferring_checks()

    def __exit__(self, *exception: object) -> None:
        _C._end_deferring_checks()


def memory_allocated(device: _Device = None) -> int:
    """The bytes that are in use from the device's pool."""
    return _C._cuda_memory_use(device)[0]


def max_memory_allocated(device: _Device = None) -> int:
    """The most that `memory_allocated` has been since `reset_peak_memory_stats`."""
    return _C._cuda_memory_use(device)[1]


def reset_peak_memory_stats(device: _Device = None) -> None:
    """Starts `max_memory_allocated` again."""
    _C._cuda_reset_peak_memory_use(device)


def empty_cache() -> None:
    """Returns the pools' idle memory, and idle pinned memory, to the driver."""
    _C._cuda_empty_cache()
