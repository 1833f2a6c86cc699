"""Streams and events."""

from __future__ import annotations

from _thread import get_ident

from oneflow import _C

TYPE_CHECKING = False  # Importing typing would double the time that `import oneflow` takes.
if TYPE_CHECKING:
    from typing import Any, Self

_Device = _C.device | str | int | None

# For each thread that is in a stream's block: the GPU and the stream to go back to, innermost last.
_entered: dict[int, list[tuple[int, _C._Stream]]] = {}


class Event(_C._Event):
    """A point in the work of a stream, which the host or another stream can wait for."""

    __module__ = "oneflow.cuda"


class Stream(_C._Stream):
    """A queue of work on one GPU. In `with stream:`, this thread's ops go to it.

    `Stream()` and `Stream(device=1, priority=-1)` make a stream that is ordered with no other. In
    `Stream(handle)`, a positional int is an existing `cudaStream_t`, and not a device.
    """

    __module__ = "oneflow.cuda"

    def __init__(
        self,
        cuda_stream: _C._Stream | _Device = None,
        priority: int = 0,
        *,
        device: _Device = None,
    ) -> None:
        if cuda_stream is not None and device is not None:
            raise TypeError("give either a stream's handle or a device, but not both")
        if isinstance(cuda_stream, _C._Stream):
            super().__init__(cuda_stream)
        elif hasattr(cuda_stream, "__index__"):
            super().__init__(cuda_stream.__index__())  # type: ignore[union-attr]
        else:
            super().__init__(
                _C._new_stream(device if cuda_stream is None else cuda_stream, priority)
            )

    def wait_event(self, event: Event) -> None:
        """Makes its later work wait for the event."""
        _checked(event).wait(self)

    def record_event(self, event: Event | None = None) -> Event:
        """Records the event, by default a new one, at the end of what is now queued."""
        event = Event() if event is None else _checked(event)
        event.record(self)
        return event

    def __enter__(self) -> Self:
        previous = _C._swap_stream(self)
        _entered.setdefault(get_ident(), []).append((_C._cuda_choose_device(self.device), previous))
        return self

    def __exit__(self, *exception: object) -> None:
        blocks = _entered[get_ident()]
        index, previous = blocks.pop()
        if not blocks:
            del _entered[get_ident()]
        _C._cuda_choose_device(index if index >= 0 else None)
        _C._swap_stream(previous)

    def __cuda_stream__(self) -> tuple[int, int]:
        return 0, self.cuda_stream

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Stream):
            return NotImplemented
        return (self.cuda_stream, self.device) == (other.cuda_stream, other.device)

    def __hash__(self) -> int:
        return hash(self.cuda_stream)

    def __repr__(self) -> str:
        return f"<oneflow.cuda.Stream device={self.device} cuda_stream={self.cuda_stream:#x}>"

    def __getstate__(self) -> dict[str, Any]:
        return {"cuda_stream": self.cuda_stream}

    def __setstate__(self, state: dict[str, Any]) -> None:
        _C._Stream.__init__(self, state["cuda_stream"])

    def __copy__(self) -> Stream:
        return Stream(self)

    def __deepcopy__(self, memo: object) -> Stream:
        return Stream(self)


class ExternalStream(Stream):
    """Another library's `cudaStream_t`. That library must keep it alive while it is in use."""

    __module__ = "oneflow.cuda"

    def __init__(self, stream_ptr: int, device: _Device = None) -> None:
        super().__init__(_C._external_stream(stream_ptr, device))


def _checked(event: Event) -> Event:
    if not isinstance(event, Event):
        raise TypeError(f"event must be a flow.cuda.Event, but got {type(event).__name__}")
    return event


def current_stream(device: _Device = None) -> Stream:
    """The stream to which this thread's ops on the device go."""
    return Stream(_C._current_stream(device))


def default_stream(device: _Device = None) -> Stream:
    """The stream that is current until another is set. It is ordered with CUDA's stream 0."""
    return Stream(_C._default_stream(device))


def set_stream(stream: Stream | None) -> None:
    """Makes the stream, and its GPU, this thread's current ones. `None` changes nothing."""
    if stream is not None:
        ours = _C._as_stream(stream)
        _C._swap_stream(ours)
        _C._cuda_choose_device(ours.device)


class stream:
    """A block in which the stream, and its GPU, are the current ones. `None` changes nothing."""

    def __init__(self, stream: Stream | None) -> None:
        self._stream = None if stream is None else Stream(_C._as_stream(stream))

    def __enter__(self) -> None:
        if self._stream is not None:
            self._stream.__enter__()

    def __exit__(self, *exception: object) -> None:
        if self._stream is not None:
            self._stream.__exit__(*exception)
