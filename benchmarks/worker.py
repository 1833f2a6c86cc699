"""Each library runs in a process of its own, so that its spinning threads slow no other."""

import multiprocessing
import os
import signal
import time
import warnings
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any

import numpy as np

from benchmarks.libraries import Runner

# It takes the library, the device and the threads, and is pickled to reach the worker.
MakeRunner = Callable[[str, str, int], Runner]

# A round repeats its timing for this long, and a timing repeats its call for this long.
_ROUND_SECONDS = 0.06
_TIMING_SECONDS = 0.002


def sample(result: Any) -> Any:
    """Elements from all over a result, as float64. A whole one may be too large to send."""
    flat = np.ravel(result)
    return flat[:: flat.size >> 20 | 1].astype(np.float64)


def _calls_per_timing(runner: Runner) -> int:
    """One call may be shorter than the clock's tick, so it is no measure."""
    runner.seconds(1)
    calls = 1
    while runner.seconds(calls) < _TIMING_SECONDS:
        calls *= 2
    return calls


def _serve(library: str, device: str, threads: int, pipe: Connection) -> None:
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:threads])
    warnings.simplefilter("ignore")
    while True:
        request = pipe.recv()
        try:
            if request is not None:
                runner = request(library, device, threads)
                result = runner.call()
                results = result if isinstance(result, tuple) else (result,)
                reply: Any = [sample(runner.to_numpy(r)) for r in results if r is not None]
                del result, results
                calls = _calls_per_timing(runner)
            else:
                deadline = time.perf_counter() + _ROUND_SECONDS
                reply = runner.seconds(calls) / calls
                while time.perf_counter() < deadline:
                    reply = min(reply, runner.seconds(calls) / calls)
        except Exception as error:  # noqa: BLE001 - a peer may lack an op or a dtype
            reply = RuntimeError(f"{library}: {error!r}")
        pipe.send(reply)


class Worker:
    """The process is stopped between requests."""

    def __init__(self, library: str, device: str, threads: int) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(library, device, threads, theirs))
        self._process.start()

    def prepare(self, make_runner: MakeRunner) -> Any:
        """A sample of each of the case's results."""
        return self._ask(make_runner)

    def time_round(self) -> float:
        """The best seconds per call."""
        return float(self._ask(None))

    def close(self) -> None:
        self._process.kill()
        self._process.join()

    def _ask(self, request: object) -> Any:
        assert self._process.pid is not None
        os.kill(self._process.pid, signal.SIGCONT)
        self._pipe.send(request)
        reply = self._pipe.recv()
        os.kill(self._process.pid, signal.SIGSTOP)
        if isinstance(reply, Exception):
            raise reply
        return reply
