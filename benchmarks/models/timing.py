"""Times one call in this library and in PyTorch, which take turns."""

import importlib
import statistics
from typing import Any

import numpy as np

from benchmarks.worker import MakeRunner, Worker

LIBRARIES = ["oneflow", "torch"]


def library_named(name: str, threads: int) -> Any:
    library = importlib.import_module(name)
    library.set_num_threads(threads)
    return library


def as_array(tensor: Any) -> Any:
    return tensor.detach().double().cpu().numpy()


def median_seconds(
    make_runner: MakeRunner, workers: dict[str, Worker], rounds: int, tolerance: float | None
) -> list[float]:
    """Unless `tolerance` is None, the two libraries' results must first agree that closely."""
    ours, theirs = (worker.prepare(make_runner) for worker in workers.values())
    for got, wanted in zip(ours, theirs, strict=True):
        if tolerance is not None and not np.linalg.norm(got - wanted) <= tolerance * np.linalg.norm(
            wanted
        ):
            raise RuntimeError(f"the results differ in {make_runner}")
    times = [[worker.time_round() for worker in workers.values()] for _ in range(rounds)]
    return [statistics.median(each) for each in zip(*times, strict=True)]
