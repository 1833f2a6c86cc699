"""The iterators over one epoch of a DataLoader. A batch that fails does not end the epoch."""

from __future__ import annotations

import itertools
from collections import deque
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import oneflow as flow
from oneflow.utils.data._collate import map_leaves
from oneflow.utils.data._fetcher import EndOfStream, Fetcher
from oneflow.utils.data._workers import WorkerPool

if TYPE_CHECKING:
    from oneflow.utils.data.dataloader import DataLoader


def _pinned(leaf: Any) -> Any:
    return leaf.pin_memory() if hasattr(leaf, "pin_memory") else leaf


class _Epoch(Iterator[Any]):
    def __init__(self, loader: DataLoader[Any], tasks: Iterator[Any]) -> None:
        self._loader, self._tasks = loader, tasks
        self._pins = loader.pin_memory and flow.cuda.is_available()

    def __len__(self) -> int:
        return len(self._loader)

    def __next__(self) -> Any:
        batch = self._next_batch()
        return map_leaves(_pinned, batch) if self._pins else batch

    def _next_batch(self) -> Any:
        raise NotImplementedError


class InProcessEpoch(_Epoch):
    def __init__(self, loader: DataLoader[Any], tasks: Iterator[Any], fetcher: Fetcher) -> None:
        super().__init__(loader, tasks)
        self._fetcher = fetcher

    def _next_batch(self) -> Any:
        try:
            return self._fetcher.fetch(next(self._tasks))
        except EndOfStream:
            raise StopIteration from None


class WorkerEpoch(_Epoch):
    """It owns the pool until the epoch's end, so dropping it earlier stops the workers."""

    def __init__(
        self, loader: DataLoader[Any], tasks: Iterator[Any], pool: WorkerPool, seed: int
    ) -> None:
        super().__init__(loader, tasks)
        self._pool: WorkerPool | None = pool
        self._turns: deque[int] = deque()  # The workers that have the next batches.
        pool.start_epoch(seed)
        for worker in [*range(loader.num_workers)] * loader.prefetch_factor:
            self._submit(pool, worker)

    def _submit(self, pool: WorkerPool, worker: int) -> None:
        for indices in itertools.islice(self._tasks, 1):
            pool.submit(worker, indices)
            self._turns.append(worker)

    def _next_batch(self) -> Any:
        while self._turns:
            if self._pool is None:
                raise RuntimeError("an earlier error has stopped this epoch's workers")
            try:
                has_succeeded, value = self._pool.receive(self._turns[0], self._loader.timeout)
            except BaseException:
                self._pool.close()
                self._pool = None
                raise
            worker = self._turns.popleft()
            if isinstance(value, EndOfStream):
                continue
            self._submit(self._pool, worker)
            if has_succeeded:
                return value
            try:
                raise value
            finally:
                del value  # A cycle through the traceback would keep the workers alive.
        if self._pool is not None and self._loader.persistent_workers:
            self._loader._idle_pool = self._pool
        elif self._pool is not None:
            self._pool.close()
        self._pool = None
        raise StopIteration
