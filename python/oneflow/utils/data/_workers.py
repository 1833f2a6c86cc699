"""The worker processes of a DataLoader.

Each has a socket of its own, whose far end only that worker holds. So its death ends any read, even
one that has got half of a batch.
"""

from __future__ import annotations

import multiprocessing
import os
import pickle
import queue
import random
import signal
import threading
import time
import traceback
import weakref
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import Any

import numpy as np
import oneflow as flow
from oneflow.utils.data._fetcher import EndOfStream, Fetcher

# A worker that is told to stop gets this long to clean up.
_SECONDS_TO_EXIT = 1.0
# A process that a dataset starts may keep a dead worker's socket open, so a wait looks this often.
_SECONDS_BETWEEN_CHECKS = 0.5


@dataclass(frozen=True)
class WorkerInfo:
    id: int
    num_workers: int
    seed: int
    dataset: Any


_own_info: WorkerInfo | None = None


def get_worker_info() -> WorkerInfo | None:
    """In a worker, its `id`, `num_workers`, `seed` and `dataset`. Elsewhere, None."""
    return _own_info


def _receive_tasks(connection: Connection, tasks: queue.SimpleQueue[Any]) -> None:
    """It always reads, so the main process never waits to send while the worker waits to send."""
    parent: Any = multiprocessing.parent_process()
    try:
        while parent.sentinel not in wait([connection, parent.sentinel]):
            tasks.put(connection.recv_bytes())
    finally:
        os._exit(1)


def _portable(error: BaseException, number: int) -> bytes:
    """The error with its traceback as a note. One that cannot be pickled becomes RuntimeError."""
    note = f"in DataLoader worker {number}:\n{''.join(traceback.format_exception(error)).rstrip()}"
    try:
        copy = pickle.loads(pickle.dumps(error))
    except Exception:  # noqa: BLE001
        copy = RuntimeError(f"{type(error).__name__}: {error}")
    copy.add_note(note)
    return pickle.dumps((False, copy))


def _work(
    connection: Connection,
    fetcher: Fetcher,
    number: int,
    count: int,
    setup: Callable[[int], object] | None,
) -> None:
    global _own_info
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the main process.
    tasks: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_receive_tasks, args=(connection, tasks), daemon=True).start()
    flow.set_num_threads(1)
    keeps_seeds = setup is not None  # It runs once, and may set seeds of its own.
    while True:
        kind, value = pickle.loads(tasks.get())
        if kind == "stop":
            return
        if kind == "epoch":
            fetcher.stream = None
            if keeps_seeds and _own_info is not None:
                continue
            _own_info = WorkerInfo(number, count, value + number, fetcher.dataset)
            flow.manual_seed(value + number)
            random.seed(value + number)
            np.random.seed((value + number) % 2**32)
            continue
        try:
            if setup is not None:
                setup(number)
                setup = None
            reply = pickle.dumps((True, fetcher.fetch(value)), pickle.HIGHEST_PROTOCOL)
        except EndOfStream as end:
            reply = pickle.dumps((False, end))
        except Exception as error:  # noqa: BLE001
            reply = _portable(error, number)
        connection.send_bytes(reply)


def _stop(
    owner: int, processes: list[Any], connections: list[Connection], pending: list[int]
) -> None:
    if os.getpid() != owner:  # A forked child has only a copy of the pool.
        return
    for process, connection, is_busy in zip(processes, connections, pending, strict=False):
        try:
            process.kill() if is_busy else connection.send(("stop", None))
        except OSError:
            process.kill()
    deadline = time.monotonic() + _SECONDS_TO_EXIT
    for process, connection in zip(processes, connections, strict=False):
        process.join(max(deadline - time.monotonic(), 0))
        process.kill()
        process.join()
        connection.close()


class WorkerPool:
    """Each worker answers its tasks in order. They stop at `close`, or when the pool is dropped."""

    def __init__(
        self, context: Any, fetcher: Fetcher, count: int, setup: Callable[[int], object] | None
    ) -> None:
        self._processes: list[Any] = []
        self._connections: list[Connection] = []
        self.pending = [0] * count  # The tasks that each worker has yet to answer.
        self.close = weakref.finalize(
            self, _stop, os.getpid(), self._processes, self._connections, self.pending
        )
        for number in range(count):
            ours, theirs = context.Pipe()
            with theirs:
                process = context.Process(
                    target=_work, args=(theirs, fetcher, number, count, setup), daemon=True
                )
                process.start()
            self._processes.append(process)
            self._connections.append(ours)

    def _death_of(self, number: int) -> RuntimeError:
        process = self._processes[number]
        process.join(_SECONDS_TO_EXIT)
        code = process.exitcode
        how = (
            f"was killed by signal {-code} ({signal.strsignal(-code)})"
            if code and code < 0
            else f"exited with status {code}"
        )
        hint = "; the system may be out of memory" if code == -signal.SIGKILL else ""
        return RuntimeError(f"DataLoader worker {number} (pid {process.pid}) {how}{hint}")

    def _send(self, number: int, message: object) -> None:
        # Unlike the connection's own pickler, this one needs no shared memory.
        data = pickle.dumps(message)
        try:
            self._connections[number].send_bytes(data)
        except OSError:
            pass  # The worker is dead, which `receive` reports in its turn.

    def start_epoch(self, seed: int) -> None:
        for number in range(len(self.pending)):
            self._send(number, ("epoch", seed))

    def submit(self, number: int, indices: object) -> None:
        self._send(number, ("batch", indices))
        self.pending[number] += 1

    def receive(self, number: int, timeout: float) -> tuple[bool, Any]:
        """Returns whether the worker's next task has succeeded, and its batch or its exception."""
        connection, deadline = (
            self._connections[number],
            time.monotonic() + (timeout or float("inf")),
        )
        try:
            while not connection.poll(
                min(_SECONDS_BETWEEN_CHECKS, max(deadline - time.monotonic(), 0))
            ):
                if not self._processes[number].is_alive() and not connection.poll():
                    raise EOFError
                if time.monotonic() >= deadline:
                    raise RuntimeError(
                        f"DataLoader timed out after {timeout} seconds, waiting for worker {number}"
                    )
            reply = connection.recv_bytes()
        except (EOFError, OSError):
            raise self._death_of(number) from None
        self.pending[number] -= 1
        outcome: tuple[bool, Any] = pickle.loads(reply)
        return outcome
