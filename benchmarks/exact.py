"""Times flow.exact_reductions() against the default, and prints a table in Markdown."""

import functools
import statistics
from typing import Any

import numpy as np
import oneflow as flow

from benchmarks.cases import MATRIX, Case, N
from benchmarks.libraries import Runner, tensor_call

_ROUNDS = 15
_TIMING_SECONDS = 0.003
_LAYOUTS = [((N,), None), (MATRIX, 1), (MATRIX, 0), ((N, 64), 1), ((N, 4), 1)]
_CASES = [
    *(Case("sum", dtype, *layout) for dtype in ("float32", "float64") for layout in _LAYOUTS),
    *(Case(op, "float32", MATRIX, 1) for op in ("mean", "nanmean", "var", "norm")),
    Case("sum", "bfloat16", MATRIX, 1),
]


def _cancelling(case: Case, array: Any) -> Any:
    """Every result is exactly 0, from terms of so many magnitudes that no error bound shows it."""
    lines = np.moveaxis(array, case.dim or 0, 0)
    half = len(lines) // 2
    lines[0] *= 2.0**60
    lines[half:] = -lines[:half]
    return array


def _cost(case: Case, array: Any) -> float:
    """The exact mode's time divided by the default's. They take turns."""
    runner = Runner(tensor_call(flow, case, flow.from_numpy(array)))
    calls = max(int(_TIMING_SECONDS / min(runner.seconds(1) for _ in range(3))), 1)
    exact_seconds = flow.exact_reductions()(functools.partial(runner.seconds, calls))
    return statistics.median(exact_seconds() / runner.seconds(calls) for _ in range(_ROUNDS))


def main() -> None:
    print("| case | 2^25 elements | 2^16 elements | 2^25 elements that cancel |")
    print("| --- | --: | --: | --: |")
    for case in _CASES:
        costs = [f"{_cost(case, case.make_input(exponent)):.2f}x" for exponent in (25, 16)]
        is_sum = case.op == "sum"
        costs.append(
            f"{_cost(case, _cancelling(case, case.make_input(25))):.1f}x" if is_sum else ""
        )
        print(f"| {case.label(25)} | {' | '.join(costs)} |", flush=True)


if __name__ == "__main__":
    main()
