"""Times a training step beside PyTorch's, and a global sum beside a local one."""

import argparse
import importlib
import os
import runpy
import statistics
import subprocess
import sys
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

_ROUNDS = 5
_BATCHES = [32, 128, 1437]  # The example's is the second, and the last is all of its data.
_ELEMENTS = 2**25


def _best_seconds(call: Callable[[], Any], number: int) -> float:
    return min(timeit.repeat(call, number=number, repeat=7)) / number


def _time_steps(name: str) -> list[float]:
    library, functional = map(importlib.import_module, (name, f"{name}.nn.functional"))
    example = runpy.run_path(str(Path(__file__).parents[1] / "examples/train_digits.py"))

    def time_batch(size: int) -> float:
        images, labels = (library.tensor(array[:size]) for array in example["load_data"]()[:2])
        w1, b1, w2, b2 = weights = [
            library.tensor(array, requires_grad=True) for array in example["initial_weights"]()
        ]

        def step() -> Any:
            hidden = functional.relu(functional.linear(images, w1, b1))
            loss = functional.cross_entropy(functional.linear(hidden, w2, b2), labels)
            loss.backward()
            with library.no_grad():
                for weight in weights:
                    weight.sub_(weight.grad, alpha=0.1)
                    weight.grad = None
            return loss

        first = step().item()
        seconds = _best_seconds(step, 100)
        assert step().item() < first / 4
        return seconds

    return list(map(time_batch, _BATCHES))


def _time_sum() -> list[float]:
    import oneflow as flow

    ranks = flow.env.get_world_size()
    flow.set_num_threads(2 // ranks)
    x = flow.from_numpy(np.ones(_ELEMENTS // ranks, np.float32))
    if ranks > 1:
        x = x.to_global(flow.placement.all("cpu"), flow.sbp.split(0))
    assert x.sum().item() == _ELEMENTS
    seconds = _best_seconds(lambda: x.sum().item(), 20)
    return [seconds] if flow.env.get_rank() == 0 else []


def _medians(commands: list[list[str]]) -> list[list[float]]:
    """Each command's figures. The commands take turns."""
    environment = {**os.environ, "OMP_NUM_THREADS": "2"}
    rounds = [
        [
            subprocess.check_output([sys.executable, *command], env=environment).split()
            for command in commands
        ]
        for _ in range(_ROUNDS)
    ]
    return [
        [statistics.median(map(float, figure)) for figure in zip(*runs, strict=True)]
        for runs in zip(*rounds, strict=True)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--worker", help=argparse.SUPPRESS)
    if worker := parser.parse_args().worker:
        print(*(_time_sum() if worker == "sum" else _time_steps(worker)))
        return

    run = [__file__, "--worker"]
    print("| batch size | oneflow, us | torch, us | speedup |\n| --: | --: | --: | --: |")
    for size, ours, theirs in zip(
        _BATCHES, *_medians([[*run, "oneflow"], [*run, "torch"]]), strict=True
    ):
        print(f"| {size} | {ours * 1e6:.0f} | {theirs * 1e6:.0f} | {theirs / ours:.1f}x |")

    launch = ["-m", "oneflow.distributed.launch", "--nproc_per_node", "2"]
    (spread,), (local,) = _medians([[*launch, *run, "sum"], [*run, "sum"]])
    print("\n| float32 sum of 2^25 elements | ms | relative to local |\n| --- | --: | --: |")
    print(f"| local, 2 threads | {local * 1e3:.2f} | |")
    print(f"| split over 2 ranks of 1 thread | {spread * 1e3:.2f} | {spread / local:.2f} |")


if __name__ == "__main__":
    main()
