"""DataLoader, which gives a dataset's batches."""

import itertools
import multiprocessing
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Generic, TypeVar

import oneflow as flow
from oneflow.utils.data._collate import default_collate, default_convert
from oneflow.utils.data._epoch import InProcessEpoch, WorkerEpoch
from oneflow.utils.data._fetcher import Fetcher
from oneflow.utils.data._workers import WorkerPool
from oneflow.utils.data.dataset import IterableDataset
from oneflow.utils.data.sampler import BatchSampler, RandomSampler, SequentialSampler

_T_co = TypeVar("_T_co", covariant=True)


class DataLoader(Generic[_T_co]):
    """Each iteration is one epoch of batches, in the sampler's order.

    With `num_workers`, that many processes make the batches ahead of time. A worker's exception is
    raised in its batch's turn, with the worker's traceback as a note. A worker's death, or a wait
    of over `timeout` seconds, raises RuntimeError. Those two end the epoch and its workers.

    Each worker seeds this library, NumPy and `random` from `generator`, differently in each epoch.
    """

    def __init__(
        self,
        dataset: Any,
        batch_size: int | None = 1,
        shuffle: bool | None = None,
        sampler: Iterable[Any] | None = None,
        batch_sampler: Iterable[Any] | None = None,
        num_workers: int = 0,
        collate_fn: Callable[[Any], Any] | None = None,
        pin_memory: bool = False,
        drop_last: bool = False,
        timeout: float = 0,
        worker_init_fn: Callable[[int], object] | None = None,
        multiprocessing_context: Any = None,
        generator: flow.Generator | None = None,
        *,
        prefetch_factor: int | None = None,
        persistent_workers: bool = False,
    ) -> None:
        is_stream, has_sampler = isinstance(dataset, IterableDataset), sampler is not None
        for is_wrong, fault in [
            (num_workers < 0 or timeout < 0, "num_workers and timeout must not be negative"),
            (
                prefetch_factor is not None and prefetch_factor < 1,
                "prefetch_factor must be positive",
            ),
            (
                is_stream and (shuffle or has_sampler or batch_sampler is not None),
                "an IterableDataset takes neither shuffle nor a sampler",
            ),
            (shuffle and has_sampler, "give either shuffle or sampler"),
            (
                batch_sampler is not None
                and (batch_size != 1 or shuffle or has_sampler or drop_last),
                "batch_sampler replaces batch_size, shuffle, sampler and drop_last",
            ),
            (batch_size is None and drop_last, "drop_last needs a batch_size"),
        ]:
            if is_wrong:
                raise ValueError(fault)
        self.dataset: Any = dataset
        if is_stream:
            sampler = itertools.repeat(None)
        elif sampler is None:
            sampler = (
                RandomSampler(self.dataset, generator=generator)
                if shuffle
                else SequentialSampler(self.dataset)
            )
        self.sampler: Any = sampler
        self.batch_size = batch_size if batch_sampler is None else None
        self.batch_sampler: Any = (
            batch_sampler
            if self.batch_size is None
            else BatchSampler(sampler, self.batch_size, drop_last)
        )
        self.collate_fn = collate_fn or (
            default_convert if self.batch_sampler is None else default_collate
        )
        self.num_workers, self.pin_memory, self.drop_last = num_workers, pin_memory, drop_last
        self.timeout, self.worker_init_fn, self.generator = timeout, worker_init_fn, generator
        self.multiprocessing_context = multiprocessing_context
        self.prefetch_factor, self.persistent_workers = prefetch_factor or 2, persistent_workers
        self._idle_pool: WorkerPool | None = None

    def __len__(self) -> int:
        if not isinstance(self.dataset, IterableDataset):
            return len(self.sampler if self.batch_sampler is None else self.batch_sampler)
        samples: Any = self.dataset
        return len(BatchSampler(samples, self.batch_size or 1, self.drop_last))

    def __iter__(self) -> Iterator[Any]:
        # It is drawn without workers too, so that their number does not change later draws.
        seed = int(flow.randint(2**62, (), generator=self.generator))
        tasks = iter(self.sampler if self.batch_sampler is None else self.batch_sampler)
        fetcher = Fetcher(
            self.dataset, self.collate_fn, self.batch_sampler is not None, self.drop_last
        )
        if not self.num_workers:
            return InProcessEpoch(self, tasks, fetcher)
        pool, self._idle_pool = self._idle_pool, None
        context = self.multiprocessing_context
        if context is None or isinstance(context, str):
            context = multiprocessing.get_context(context)
        pool = pool or WorkerPool(context, fetcher, self.num_workers, self.worker_init_fn)
        return WorkerEpoch(self, tasks, pool, seed)
