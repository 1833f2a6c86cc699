"""Times a step of data-parallel training on two ranks, beside PyTorch on Gloo."""

import argparse
import importlib
import statistics
import sys
import time
from typing import Any

import numpy as np

from benchmarks.comm.jobs import ROUNDS, await_start, print_table, report, run_job

_BATCH = 16
# For each row: the library, and the backend of its process group.
_SETUPS = {
    "PyTorch on Gloo": ("torch", "gloo"),
    "PyTorch on our backend": ("torch", "oneflow"),
    "oneflow": ("oneflow", "oneflow"),
}
# The widths of the layers. Each model has about 3 million parameters.
_MODELS = {"3 wide layers": [1024] * 4, "20 narrow layers": [384] * 21}


def _step_seconds(library: Any, widths: list[int], is_parallel: bool) -> float:
    nn = library.nn
    layers = [(nn.Linear(*widths[i : i + 2]), nn.ReLU()) for i in range(len(widths) - 1)]
    model = nn.Sequential(*(each for pair in layers for each in pair))
    if is_parallel:
        model = nn.parallel.DistributedDataParallel(model)
    optimizer = library.optim.SGD(model.parameters(), lr=1e-3)
    x, times = library.randn(_BATCH, widths[0]), []
    library.distributed.barrier()
    for _ in range(80):
        start = time.perf_counter()
        optimizer.zero_grad()
        model(x).square().mean().backward()
        optimizer.step()
        times.append(time.perf_counter() - start)
    return statistics.median(times[20:])


def _be_a_rank(name: str, backend: str) -> None:
    library = importlib.import_module(name)
    if (name, backend) == ("torch", "oneflow"):
        importlib.import_module("oneflow.distributed.torch_backend")
    await_start()
    library.distributed.init_process_group(backend)
    report([_step_seconds(library, w, p) for w in _MODELS.values() for p in (True, False)])
    library.distributed.destroy_process_group()


def main() -> None:
    module = "benchmarks.comm.data_parallel"
    parser = argparse.ArgumentParser(prog=f"python -m {module}", description=__doc__)
    parser.add_argument("--as", dest="setup", nargs=2, help=argparse.SUPPRESS)
    if setup := parser.parse_args().setup:
        _be_a_rank(*setup)
        return
    rounds = [
        [run_job([sys.executable, "-m", module, "--as", *each], 2) for each in _SETUPS.values()]
        for _ in range(ROUNDS)
    ]
    medians = np.median(rounds, 0).reshape(len(_SETUPS), len(_MODELS), 2) * 1e3
    for number, model in enumerate(_MODELS):
        times = dict(zip(_SETUPS, medians[:, number], strict=True))
        rows = {name: [*each, medians[0, number, 0] / each[0]] for name, each in times.items()}
        print_table([model, "step, ms", "step without communication, ms", "speedup"], rows)


if __name__ == "__main__":
    main()
