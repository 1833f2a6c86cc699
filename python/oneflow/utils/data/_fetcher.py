"""Makes one batch, in the main process or in a worker."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from oneflow.utils.data.dataset import IterableDataset


class EndOfStream(Exception):
    """An IterableDataset has no more batches."""


@dataclass
class Fetcher:
    dataset: Any
    collate: Callable[[Any], Any]
    is_batched: bool
    drop_last: bool
    stream: Iterator[Any] | None = None

    def fetch(self, indices: Any) -> Any:
        """Of a stream, only the number of indices counts."""
        if isinstance(self.dataset, IterableDataset):
            samples = self._take(len(indices) if self.is_batched else 1)
        elif self.is_batched and hasattr(self.dataset, "__getitems__"):
            samples = self.dataset.__getitems__(indices)
        else:
            samples = [
                self._look_up(index) for index in (indices if self.is_batched else [indices])
            ]
        return self.collate(samples if self.is_batched else samples[0])

    def _take(self, count: int) -> list[Any]:
        if self.stream is None:
            # A chain stays at its end, which some iterators do not.
            self.stream = itertools.chain(self.dataset)
        samples = [*itertools.islice(self.stream, count)]
        if not samples or (self.drop_last and len(samples) < count):
            raise EndOfStream
        return samples

    def _look_up(self, index: Any) -> Any:
        try:
            return self.dataset[index]
        except StopIteration as error:  # It would end the caller's loop as if all were well.
            raise RuntimeError(f"sample {index!r} of the dataset raised StopIteration") from error
        except Exception as error:
            error.add_note(f"in sample {index!r} of the dataset")
            raise
