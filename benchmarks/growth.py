"""Measures every op's time and peak memory beside PyTorch, at two sizes, forward and backward.

The calls are the tests' samples of the ops in the YAML, with their matrices enlarged.
"""

import argparse
import ctypes
import functools
import importlib
import math
import multiprocessing
import re
import statistics
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "python/tests/testlib"))
samples, twins = map(importlib.import_module, ("samples", "twins"))

_LIBRARIES = ("oneflow", "torch")
# The samples' matrices are 4 x 5. They become this many rows, at 1x and 10x, of _COLUMNS elements.
_ROWS = (500, 5000)
_COLUMNS = 1000
# The result of these grows with a power of the input's size, so they get fewer rows and columns.
_DIVISORS = {"combinations": 10}
# A call is repeated for _SECONDS, and at least three times unless that takes over _LONG_SECONDS.
_SECONDS = 0.02
_LONG_SECONDS = 0.2
_MAX_RATIO = 2
# Costs differ between processes. So near the limit, each library's best of several counts.
_NEAR_RATIO = 1.5
_PROCESSES = 3
# A sample whose work grows faster than its size would otherwise hold up the run.
_LIMIT_SECONDS = 20
# Differences below these are noise: a call's fixed cost, and a huge page with a thread's stack.
_SLACK_SECONDS = 5e-6
_SLACK_BYTES = 2 << 20


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_bytes: int  # With the inputs.


def enlarged(sample: Any, rows: int) -> Any:
    divisor = _DIVISORS.get(sample.op.name, 1)
    rows, columns = rows // divisor, _COLUMNS // divisor

    def size(small: Any) -> Any:
        return {4: rows, 5: columns, 20: rows * columns}.get(small, small)

    def array(each: Any) -> Any:
        # An index that was valid along both dimensions stays so.
        limit = min(size(each.limit), columns)
        return replace(each, shape=tuple(map(size, each.shape)), limit=limit)

    arguments = samples.map_arrays(array, sample.arguments)
    for p in sample.signature.parameters:
        if p.type.holder != "PerDim<int64_t>" or p.name not in arguments:
            continue
        if p.name.startswith("split_size"):  # These add up to the number of columns.
            arguments[p.name] = [part * columns // 5 for part in arguments[p.name]]
        else:
            arguments[p.name] = [*map(size, arguments[p.name])]
    return replace(sample, arguments=arguments)


@functools.lru_cache(32)
def _values(array: Any, position: int) -> Any:
    rng = np.random.default_rng(position)
    if array.kind in ("index", "mask", "offsets"):
        return array.make(rng)
    if array.kind in ("sorted", "regular", "definite"):
        return array.make(rng).astype(np.float32)
    values = np.asarray(rng.random(array.shape, np.float32) - np.float32(0.5))
    signs = {"positive": 1, "large": 3}.get(array.kind) or np.sign(values)
    values = np.asarray((abs(values) * np.float32(0.8) + np.float32(0.55)) * signs)
    return values.astype(np.complex64) if array.kind == "complex" else values


def arrays_of(sample: Any) -> list[Any]:
    """Like the sample's own, but float32, and quicker to make."""
    arrays: list[Any] = []
    samples.map_arrays(arrays.append, sample.arguments)
    return [_values(array, position) for position, array in enumerate(arrays)]


def _status(field: str) -> int:
    return int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) << 10


def _peak_of(call: Callable[[], Any]) -> tuple[Any, int]:
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")
    before, mapped = _status("VmRSS"), _status("RssFile")
    result = call()
    return result, _status("VmHWM") - before - (_status("RssFile") - mapped)


def _best_time(call: Callable[[], Any]) -> float:
    best, total, calls = math.inf, 0.0, 0
    while total < (_SECONDS if calls >= 3 else _LONG_SECONDS):
        start = time.perf_counter()
        call()
        seconds = time.perf_counter() - start
        best, total, calls = min(best, seconds), total + seconds, calls + 1
    return best


def _costs(name: str, sample: Any, arrays: list[Any]) -> Iterator[Cost]:
    """Forward, and backward if there is one. The first call of each gives the peak."""
    library = importlib.import_module(name)
    tensors = [*map(library.from_numpy, arrays)]
    leaves = [x.requires_grad_() for x in tensors if x.is_floating_point() or x.is_complex()]
    inputs = sum(array.nbytes for array in arrays)
    forward = twins.bind(library, sample, tensors)
    ctypes.CDLL(None).malloc_trim(0)
    base = _status("RssAnon")
    results, forward_peak = _peak_of(forward)
    outputs = [y for y in results if library.is_tensor(y) and y.requires_grad]
    starts = [*map(library.ones_like, outputs)]

    def backward() -> Any:
        return library.autograd.grad(outputs, leaves, starts, retain_graph=True, allow_unused=True)

    held = _status("RssAnon") - base
    try:
        backward_peak = _peak_of(backward)[1] if outputs else 0
    except RuntimeError:  # PyTorch lacks a few gradients.
        outputs = []
    yield Cost(_best_time(forward), inputs + forward_peak)
    if outputs:
        yield Cost(_best_time(backward), inputs + held + backward_peak)


def _report(pipe: Any, name: str, sample: Any, arrays: list[Any]) -> None:
    costs: list[Cost] = []
    try:
        costs.extend(_costs(name, sample, arrays))
    except (AttributeError, IndexError, RuntimeError, TypeError, ValueError):
        pass  # The enlarged call is not valid, or PyTorch lacks it.
    pipe.send(costs)


def measure(name: str, sample: Any, arrays: list[Any]) -> list[Cost]:
    """Run it in a forked process, where no freed memory or spinning thread is left over."""
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe(duplex=False)
    child = context.Process(target=_report, args=(theirs, name, sample, arrays))
    child.start()
    theirs.close()
    costs: list[Cost] = []
    if ours.poll(_LIMIT_SECONDS):
        costs = ours.recv()
    else:
        print(f"{name} took over {_LIMIT_SECONDS} s for {sample}", file=sys.stderr)
        child.kill()
    child.join()
    return costs


def _ratios(ours: Cost, theirs: Cost) -> tuple[float, float]:
    return (
        (ours.seconds + _SLACK_SECONDS) / (theirs.seconds + _SLACK_SECONDS),
        (ours.peak_bytes + _SLACK_BYTES) / (theirs.peak_bytes + _SLACK_BYTES),
    )


def _best_of(runs: list[list[Cost]]) -> list[Cost]:
    return [
        Cost(min(cost.seconds for cost in costs), min(cost.peak_bytes for cost in costs))
        for costs in zip(*runs, strict=False)
    ]


def ratios_of(sample: Any) -> dict[str, tuple[float, float]]:
    """Our time and peak memory over PyTorch's, by pass and size."""
    ratios = {}
    for scale, rows in zip(("1x", "10x"), _ROWS, strict=True):
        large = enlarged(sample, rows)
        arrays = arrays_of(large)
        runs = {name: [measure(name, large, arrays)] for name in _LIBRARIES}
        if any(max(pair) > _NEAR_RATIO for pair in map(_ratios, *map(_best_of, runs.values()))):
            for name in _LIBRARIES * (_PROCESSES - 1):
                runs[name].append(measure(name, large, arrays))
        found = map(_ratios, *map(_best_of, runs.values()))
        for part, pair in zip(("forward", "backward"), found, strict=False):
            ratios[f"{part} {scale}"] = pair
    return ratios


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.growth", description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="runs the samples that match it")
    pattern = parser.parse_args().pattern
    warnings.simplefilter("ignore")
    # These load what each library loads at its first product and its first backward pass.
    for library in map(importlib.import_module, _LIBRARIES):
        one = library.ones(2, 2, requires_grad=True)
        library.autograd.grad(one @ one, one, one)

    print("Our time / peak memory over PyTorch's. Lower is better.\n")
    columns = [f"{part} {scale}" for part in ("forward", "backward") for scale in ("1x", "10x")]
    print(f"| op | sample | {' | '.join(columns)} |\n| --- | --- |{' --: |' * len(columns)}")
    measured: dict[str, list[tuple[float, float]]] = {}
    seen: set[str] = set()
    for sample in samples.samples():
        # An in-place form shares its op's kernel.
        is_own = not sample.op.twin_of and sample.signature.grad != "manual"
        if not is_own or not re.search(pattern, str(sample)):
            continue
        seen.add(sample.op.name)
        if ratios := ratios_of(sample):
            measured.setdefault(sample.op.name, []).extend(ratios.values())
            cells = ["{:.2f} / {:.2f}".format(*ratios[c]) if c in ratios else "-" for c in columns]
            print(f"| `{sample.op.name}` | {sample} | {' | '.join(cells)} |", flush=True)
    for k, what in enumerate(("time", "peak memory")):
        mean = statistics.geometric_mean(pair[k] for pairs in measured.values() for pair in pairs)
        over = [op for op, pairs in measured.items() if max(p[k] for p in pairs) > _MAX_RATIO]
        print(
            f"\nThe geometric mean of {what} is {mean:.2f}. Over {_MAX_RATIO}x: {over or 'none'}."
        )
    print(f"\n{len(measured)} ops were measured. Not measured: {sorted(seen - {*measured})}.")


if __name__ == "__main__":
    main()
