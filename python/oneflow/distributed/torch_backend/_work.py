"""Presents a `flow.comm.Work` to PyTorch."""

import contextlib
import functools
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from typing import Any

import oneflow as flow
import torch
from oneflow import comm

# A future's callback may wait for a later future, so no future may have to wait for a thread.
_completers = ThreadPoolExecutor(max_workers=4096, thread_name_prefix="oneflow-future")
_queue_callback = torch.autograd.Variable._execution_engine.queue_callback


def _raise(error: BaseException) -> None:
    raise error


class Work(torch.distributed.Work):
    """`works` are the calls that are still to be waited for, and `outputs` what they write."""

    def __init__(self, works: Sequence[comm.Work], outputs: list[torch.Tensor]) -> None:
        super().__init__()
        self._works, self._outputs = works, outputs
        self._gpus = [*{each.device for each in outputs if each.is_cuda}]
        self._future: Any = None

    def wait(self, timeout: timedelta | None = None) -> bool:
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
        # PyTorch turns the error of a future into a plain RuntimeError. So in a backward pass the
        # future succeeds, and the pass raises our exception once DistributedDataParallel has
        # finished with it. That also leaves the model ready for another step.
        is_in_backward = torch._C._current_graph_task_id() != -1
        ended: Any = torch.futures.Future(devices=[*self._gpus])
        if is_in_backward:
            _queue_callback(self._wait_in_backward)
        _completers.submit(self._complete, ended, is_in_backward)
        return ended if is_in_backward else ended.then(self._raise_or_return)

    def _wait_in_backward(self) -> None:
        """Unlike PyTorch's wait for a future, this one answers Ctrl-C and finds deadlocks."""
        try:
            self.wait()
        except BaseException as error:  # noqa: BLE001
            _queue_callback(functools.partial(_raise, error))

    def _complete(self, ended: Any, hides_error: bool) -> None:
        with contextlib.ExitStack() as streams:
            for gpu in self._gpus:  # The default stream must not wait yet.
                streams.enter_context(torch.cuda.stream(torch.cuda.Stream(gpu)))
                streams.enter_context(flow.cuda.stream(flow.cuda.Stream(str(gpu))))
            try:
                self.wait()
            except RuntimeError as error:
                ended.set_result(self._outputs if hides_error else error)
            else:
                ended.set_result(self._outputs)

    @staticmethod
    def _raise_or_return(ended: Any) -> Any:
        if isinstance(value := ended.value(), Exception):
            raise value
        return value
