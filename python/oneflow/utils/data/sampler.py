"""The orders in which a DataLoader visits a dataset."""

import itertools
from collections.abc import Iterable, Iterator, Sequence, Sized
from typing import Any, Generic, TypeVar

import oneflow as flow
from oneflow import Generator

_T_co = TypeVar("_T_co", covariant=True)


def _check_count(value: Any, name: str) -> None:
    if isinstance(value, bool) or not hasattr(value, "__index__") or value <= 0:
        raise ValueError(f"{name} must be a positive int, but got {value!r}")


class Sampler(Generic[_T_co]):
    """A subclass defines `__iter__`, which gives the indices of one epoch, and `__len__`."""

    def __iter__(self) -> Iterator[_T_co]:
        raise NotImplementedError(f"{type(self).__name__} does not define __iter__()")


class SequentialSampler(Sampler[int]):
    """Each index in order."""

    def __init__(self, data_source: Sized) -> None:
        self.data_source = data_source

    def __iter__(self) -> Iterator[int]:
        return iter(range(len(self)))

    def __len__(self) -> int:
        return len(self.data_source)


class RandomSampler(Sampler[int]):
    """Shuffled indices, or with `replacement` independent ones, until there are `num_samples`."""

    def __init__(
        self,
        data_source: Sized,
        replacement: bool = False,
        num_samples: int | None = None,
        generator: Generator | None = None,
    ) -> None:
        self.data_source, self.replacement, self.generator = data_source, replacement, generator
        self._num_samples = num_samples
        _check_count(self.num_samples, "num_samples")
        _check_count(len(data_source), "the dataset's length")

    @property
    def num_samples(self) -> int:
        return len(self.data_source) if self._num_samples is None else self._num_samples

    def __iter__(self) -> Iterator[int]:
        # One draw for each epoch, so that prefetching cannot change what the model draws later.
        seed = int(flow.randint(2**62, (), generator=self.generator))
        return itertools.islice(self._draw(Generator().manual_seed(seed)), self.num_samples)

    def _draw(self, generator: Generator) -> Iterator[int]:
        while size := len(self.data_source):
            if self.replacement:
                yield from flow.randint(size, (1024,), generator=generator).tolist()
            else:
                yield from flow.randperm(size, generator=generator).tolist()

    def __len__(self) -> int:
        return self.num_samples


class SubsetRandomSampler(Sampler[int]):
    """`indices`, shuffled."""

    def __init__(self, indices: Sequence[int], generator: Generator | None = None) -> None:
        self.indices, self.generator = indices, generator

    def __iter__(self) -> Iterator[int]:
        return map(
            self.indices.__getitem__, flow.randperm(len(self), generator=self.generator).tolist()
        )

    def __len__(self) -> int:
        return len(self.indices)


class WeightedRandomSampler(Sampler[int]):
    """`num_samples` indices, each drawn with a probability in proportion to its weight."""

    def __init__(
        self,
        weights: Sequence[float] | flow.Tensor,
        num_samples: int,
        replacement: bool = True,
        generator: Generator | None = None,
    ) -> None:
        _check_count(num_samples, "num_samples")
        self.weights = flow.as_tensor(weights, dtype=flow.float64)
        if self.weights.ndim != 1:
            raise ValueError(f"weights must be 1-D, but have shape {list(self.weights.shape)}")
        self.num_samples, self.replacement, self.generator = num_samples, replacement, generator

    def __iter__(self) -> Iterator[int]:
        indices: list[int] = self.weights.multinomial(
            len(self), self.replacement, generator=self.generator
        ).tolist()
        return iter(indices)

    def __len__(self) -> int:
        return self.num_samples


class BatchSampler(Sampler[list[Any]]):
    """Lists of `batch_size` indices from `sampler`. The last may be shorter, unless `drop_last`."""

    def __init__(self, sampler: Iterable[Any], batch_size: int, drop_last: bool) -> None:
        _check_count(batch_size, "batch_size")
        self.sampler: Any = sampler
        self.batch_size, self.drop_last = batch_size, drop_last

    def __iter__(self) -> Iterator[list[Any]]:
        indices = iter(self.sampler)
        while batch := [*itertools.islice(indices, self.batch_size)]:
            if len(batch) == self.batch_size or not self.drop_last:
                yield batch

    def __len__(self) -> int:
        whole, rest = divmod(len(self.sampler), self.batch_size)
        return whole + (rest > 0 and not self.drop_last)
