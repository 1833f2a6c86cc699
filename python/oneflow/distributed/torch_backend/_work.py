"""Presents a `flow.comm.Work` to PyTorch."""

import atexit
import contextlib
import functools
import threading
import weakref
from collections import deque
from collections.abc import Callable, Sequence
from datetime import timedelta
from typing import Any

import oneflow as flow
import torch
from oneflow import comm

_queue_callback = torch.autograd.Variable._execution_engine.queue_callback

# PyTorch's `join` keeps only the C++ half of the Work of a tiny all_reduce, whose `wait` would
# never return without this half.
_TINY_BYTES = 64
_recent_tiny: deque["Work"] = deque(maxlen=4096)

# Each future has a thread of its own, since its callback may wait for a later future.
_completers: dict[threading.Thread, Sequence[comm.Work]] = {}


def _cancel(works: Sequence[comm.Work]) -> None:
    """Each call fails on every rank, unless all of them have made it."""
    for work in works:
        with contextlib.suppress(RuntimeError):
            work.wait(1e-9)


def _start_completer(complete: Callable[[], None], works: Sequence[comm.Work]) -> None:
    for ended in [each for each in _completers.copy() if not each.is_alive()]:
        _completers.pop(ended, None)
    thread = threading.Thread(target=complete, name="oneflow-future", daemon=True)
    thread.start()
    _completers[thread] = works


@atexit.register
def _end_completers() -> None:
    """A thread that is in PyTorch's C++ while the interpreter ends would abort the process."""
    while _completers:
        for thread, works in _completers.copy().items():
            _cancel(works)
            thread.join()
            _completers.pop(thread, None)


def _raise(error: BaseException) -> None:
    raise error


class _Backward:
    """The calls of one backward pass. Its first error cancels the rest, and is the one raised."""

    def __init__(self) -> None:
        self.works: list[comm.Work] = []
        self.error: BaseException | None = None

    def fail(self, error: BaseException) -> BaseException:
        if self.error is None:
            self.error = error
            _cancel(self.works)
        return self.error


_backwards: weakref.WeakValueDictionary[int, _Backward] = weakref.WeakValueDictionary()


def _running_backward() -> _Backward | None:
    number = torch._C._current_graph_task_id()
    return None if number == -1 else _backwards.setdefault(number, _Backward())


class Work(torch.distributed.Work):  # type: ignore[misc]
    """`works` are the calls that are still to be waited for, and `outputs` what they write."""

    def __init__(self, works: Sequence[comm.Work], outputs: list[torch.Tensor]) -> None:
        super().__init__()
        self._works, self._outputs = works, outputs
        self._gpus = [*{each.device for each in outputs if each.is_cuda}]
        self._future: Any = None
        self._has_succeeded = False
        self._backward = _running_backward() if works else None
        if self._backward is not None:
            self._backward.works += works
        elif works and sum(each.untyped_storage().nbytes() for each in outputs) <= _TINY_BYTES:
            _recent_tiny.append(self)

    def _wait(self, timeout: timedelta | None = None) -> None:
        errors = []
        for work in self._works:
            try:
                work.wait(timeout)
            except RuntimeError as error:
                errors.append(error)
        for gpu in self._gpus:
            # Handing over a tensor makes PyTorch's current stream wait for ours.
            torch.from_dlpack(flow.empty(1, device=str(gpu)))
        if errors:
            raise errors[0]
        self._has_succeeded = True

    def wait(self, timeout: timedelta | None = None) -> bool:
        try:
            self._wait(timeout)
        except BaseException as error:
            if self._backward is None or (first := self._backward.fail(error)) is error:
                raise
            raise first from None
        return True

    def is_completed(self) -> bool:
        return all(work.is_completed() for work in self._works)

    def result(self) -> list[torch.Tensor]:
        return self._outputs

    def get_future(self) -> Any:
        if self._future is None:
            self._future = self._make_future()
        return self._future

    def _make_future(self) -> Any:
        ended: Any = torch.futures.Future(devices=[*self._gpus])
        if self._has_succeeded:
            self._complete(ended, hides_error=False)
            return ended
        # PyTorch turns the error of a future into a plain RuntimeError. So in a backward pass the
        # future succeeds, and the pass raises our exception once DistributedDataParallel has
        # finished with it. That also leaves the model ready for another step.
        is_in_backward = _running_backward() is not None
        if is_in_backward:
            _queue_callback(self._wait_in_backward)
        _start_completer(functools.partial(self._complete, ended, is_in_backward), self._works)
        return ended if is_in_backward else ended.then(self._raise_or_return)

    def _wait_in_backward(self) -> None:
        """Unlike PyTorch's wait for a future, this one answers Ctrl-C and finds deadlocks."""
        try:
            self.wait()
        except BaseException as error:  # noqa: BLE001
            _queue_callback(functools.partial(_raise, error))

    def _complete(self, ended: Any, hides_error: bool) -> None:
        with contextlib.ExitStack() as stack:
            for gpu in self._gpus:  # The default stream must not wait yet.
                stack.enter_context(torch.cuda.stream(torch.cuda.Stream(gpu)))
                stack.enter_context(flow.cuda.stream(flow.cuda.Stream(str(gpu))))
            try:
                self._wait()
            except RuntimeError as error:
                ended.set_result(self._outputs if hides_error else error)
            else:
                ended.set_result(self._outputs)

    @staticmethod
    def _raise_or_return(ended: Any) -> Any:
        if isinstance(value := ended.value(), Exception):
            raise value
        return value
