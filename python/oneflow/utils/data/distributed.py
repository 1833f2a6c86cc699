"""Shares a dataset among the ranks of a job."""

from collections.abc import Iterator, Sized

import oneflow as flow
from oneflow.utils.data.sampler import Sampler, _check_count

__all__ = ["DistributedSampler"]


class DistributedSampler(Sampler[int]):
    """This rank's share of a dataset's indices. Every rank gets the same number of them.

    For that, the first indices are repeated, or with `drop_last` the last are left out. All ranks
    must use the same `seed`. Call `set_epoch` before each epoch, or each has the same order.
    """

    def __init__(
        self,
        dataset: Sized,
        num_replicas: int | None = None,
        rank: int | None = None,
        shuffle: bool = True,
        seed: int = 0,
        drop_last: bool = False,
    ) -> None:
        self.num_replicas = flow.env.get_world_size() if num_replicas is None else num_replicas
        self.rank = flow.env.get_rank() if rank is None else rank
        _check_count(self.num_replicas, "num_replicas")
        if self.rank not in range(self.num_replicas):
            raise ValueError(f"rank must be in [0, {self.num_replicas - 1}], but got {self.rank}")
        self.dataset, self.shuffle, self.seed, self.drop_last = dataset, shuffle, seed, drop_last
        self.epoch = 0
        whole, rest = divmod(len(dataset), self.num_replicas)
        self.num_samples = whole + (rest > 0 and not drop_last)
        self.total_size = self.num_samples * self.num_replicas

    def set_epoch(self, epoch: int) -> None:
        self.epoch = epoch

    def __iter__(self) -> Iterator[int]:
        if not self.num_samples:
            return iter(())
        size = len(self.dataset)
        own = flow.arange(self.rank, self.total_size, self.num_replicas) % size
        if self.shuffle:
            generator = flow.Generator().manual_seed(self.seed + self.epoch)
            own = flow.randperm(size, generator=generator)[own]
        indices: list[int] = own.tolist()
        return iter(indices)

    def __len__(self) -> int:
        return self.num_samples
