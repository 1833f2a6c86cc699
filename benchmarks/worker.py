"""Runs and times one library's calls: in a process of its own on the CPU, in this one on a GPU."""

import multiprocessing
import os
import signal
import time
import warnings
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any

from benchmarks.libraries import Runner, sample

# It takes the library, the device and the threads, and is pickled to reach the worker.
MakeRunner = Callable[[str, str, int], Runner]

# A round repeats its timing for this long, and a timing repeats its call for this long.
_ROUND_SECONDS = {"cpu": 0.06, "cuda": 0.004}
_TIMING_SECONDS = 0.002


class Worker:
    """Runs in the caller's process, where libraries that share a GPU do not disturb each other."""

    def __init__(self, library: str, device: str, threads: int) -> None:
        self._library, self._device, self._threads = library, device, threads

    def prepare(self, make_runner: MakeRunner) -> Any:
        """A sample of each of the case's results."""
        try:
            self._runner = runner = make_runner(self._library, self._device, self._threads)
            result = runner.call()
            results = result if isinstance(result, tuple) else (result,)
            samples = [sample(runner.to_numpy(r)).astype(float) for r in results if r is not None]
            del result, results
            # One call may be shorter than the clock's tick, so it is no measure.
            runner.seconds(1)
            self._calls = 1
            while runner.seconds(self._calls) < _TIMING_SECONDS:
                self._calls *= 2
        except Exception as error:  # A peer may lack an op or a dtype.
            raise RuntimeError(f"{self._library}: {error!r}") from error
        return samples

    def time_round(self) -> float:
        """The best seconds per call."""
        deadline = time.perf_counter() + _ROUND_SECONDS[self._device]
        best = self._runner.seconds(self._calls)
        while time.perf_counter() < deadline:
            best = min(best, self._runner.seconds(self._calls))
        return best / self._calls

    def close(self) -> None:
        pass


def _serve(library: str, device: str, threads: int, pipe: Connection) -> None:
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:threads])
    warnings.simplefilter("ignore")
    worker = Worker(library, device, threads)
    while True:
        request = pipe.recv()
        try:
            pipe.send(worker.time_round() if request is None else worker.prepare(request))
        except RuntimeError as error:
            pipe.send(RuntimeError(str(error)))


class ProcessWorker(Worker):
    """Its process is stopped between requests, so that its spinning threads slow no other."""

    def __init__(self, library: str, device: str, threads: int) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(library, device, threads, theirs))
        self._process.start()

    def prepare(self, make_runner: MakeRunner) -> Any:
        return self._ask(make_runner)

    def time_round(self) -> float:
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
