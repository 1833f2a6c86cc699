"""Times random reductions beside NumPy and PyTorch, and prints the cases where we do worst."""

import argparse
import math
import random
import re
import statistics
import sys
from dataclasses import dataclass
from typing import Any

import oneflow as flow

from benchmarks.cases import BASE_EXPONENT, Case, Dim
from benchmarks.reductions import make_job
from benchmarks.report import Measurement
from benchmarks.suite import measure, start_workers

_LIBRARIES = ["oneflow", "numpy", "torch"]
# The base-2 logarithms of the fewest and the most elements.
_EXPONENTS = (14, 23)
# A dtype that is listed twice is drawn twice as often.
_FLOATS = ["float32", "float32", "float64", "float16", "bfloat16"]
_NUMBERS = [*_FLOATS, "int32", "int64", "uint8"]
_DTYPES_OF_OPS = {
    "sum": [*_NUMBERS, "bool"],
    "any": ["bool"],
    **dict.fromkeys(["amax", "argmax", "prod", "count_nonzero", "cumsum"], _NUMBERS),
    **dict.fromkeys(["mean", "nansum", "var", "norm", "logsumexp", "softmax"], _FLOATS),
}
# PyTorch's versions of these ops take exactly one dimension.
_ONE_DIM_OPS = {"argmax", "prod", "cumsum", "softmax"}
_VIEW_KINDS = ["whole", "transposed", "cropped", "stepped", "moved"]


@dataclass(frozen=True)
class RandomCase(Case):
    """Its view is `x[index]`, with the dimensions then permuted into `order`."""

    index: tuple[slice, ...] = ()
    order: tuple[int, ...] = ()

    def view_of(self, x: Any) -> Any:
        part = x[self.index]
        return part.permute(self.order) if hasattr(part, "permute") else part.transpose(self.order)


def _draw_shape(rng: random.Random) -> list[int]:
    """The logarithm of the element count is cut at random, so short dimensions are common."""
    exponent, ndim = rng.uniform(*_EXPONENTS), rng.randint(1, 4)
    cuts = sorted(rng.uniform(0, exponent - ndim) for _ in range(ndim - 1))
    edges = zip([0, *cuts], [*cuts, exponent - ndim], strict=True)
    shape = [round(2 ** (1 + end - begin)) for begin, end in edges]
    longest = shape.index(max(shape))
    shape[longest] = round(2**exponent / math.prod(shape) * shape[longest])
    return shape


def _draw_dim(rng: random.Random, op: str, ndim: int) -> Dim:
    count = 1 if op in _ONE_DIM_OPS else rng.randint(1, ndim)
    dims = sorted(rng.sample(range(ndim), count))
    return dims[0] if count == 1 else tuple(dims)


def draw_case(rng: random.Random) -> RandomCase:
    op = rng.choice(list(_DTYPES_OF_OPS))
    dtype, shape = rng.choice(_DTYPES_OF_OPS[op]), _draw_shape(rng)
    ndim = len(shape)
    kind, axis = rng.choice(_VIEW_KINDS), rng.randrange(ndim)
    cuts, index, order = [":"] * ndim, [slice(None)] * ndim, list(range(ndim))
    if kind == "transposed":
        order.reverse()
    elif kind == "moved":
        order.insert(rng.randrange(ndim), order.pop(axis))
    elif kind == "cropped":
        shape[axis] += 2
        cuts[axis], index[axis] = "1:-1", slice(1, -1)
    elif kind == "stepped":
        step = rng.choice([2, 2, 3])
        shape[axis] *= step
        cuts[axis], index[axis] = f"::{step}", slice(None, None, step)
    view = f"x[{', '.join(cuts)}]" if set(cuts) != {":"} else ""
    if order != sorted(order):
        view = f"x.permute{tuple(order)}"
    dim = _draw_dim(rng, op, ndim)
    return RandomCase(op, dtype, tuple(shape), dim, view, tuple(index), tuple(order))


def _summary(measurements: list[Measurement], worst: int) -> str:
    ranked = sorted(((m.ratio, m) for m in measurements if m.ratio), key=lambda pair: pair[0])
    ratios = [ratio for ratio, _ in ranked]
    mean = statistics.geometric_mean(ratios)
    lines = [
        f"Over {len(ratios)} cases, the geometric mean of the speedups is {mean:.2f}x.",
        *(f"Cases below {bound}x: {sum(r < bound for r in ratios)}." for bound in (0.9, 0.7)),
        "",
        f"| case | {' | '.join(f'{name}, GB/s' for name in _LIBRARIES)} | speedup |",
        f"| --- |{' --: |' * (len(_LIBRARIES) + 1)}",
    ]
    for ratio, m in ranked[:worst]:
        speeds = (f"{m.speeds[name]:.1f}" if name in m.speeds else "-" for name in _LIBRARIES)
        lines.append(f"| {m.label} | {' | '.join(speeds)} | {ratio:.2f}x |")
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.sweep", description=__doc__)
    parser.add_argument(
        "pattern", nargs="?", default="", help="runs the cases whose label has this regex"
    )
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cases", type=int, default=300)
    parser.add_argument("--worst", type=int, default=15, help="how many cases to print")
    parser.add_argument("--threads", type=int, default=flow.get_num_threads())
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    rng = random.Random(arguments.seed)
    drawn = [draw_case(rng) for _ in range(arguments.cases)]
    cases = [case for case in drawn if re.search(arguments.pattern, case.label(BASE_EXPONENT))]
    if not cases:
        parser.error(f"no case matches {arguments.pattern!r}")
    measurements = []
    with start_workers(_LIBRARIES, "cpu", arguments.threads) as workers:
        for number, case in enumerate(cases, 1):
            # At the base exponent, a case has exactly its own sizes.
            m = measure(make_job(case, BASE_EXPONENT, "cpu"), workers, arguments.rounds)
            print(f"[{number}/{len(cases)}] {m.label}: {m.ratio or 0:.2f}x", file=sys.stderr)
            measurements.append(m)
    print(_summary(measurements, arguments.worst))


if __name__ == "__main__":
    main()
