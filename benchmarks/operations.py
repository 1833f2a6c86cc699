"""Times elementwise and indexing ops beside PyTorch, and prints a table in Markdown."""

import functools
import importlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from benchmarks.libraries import Runner, event_timer
from benchmarks.suite import Job, run_suite

_INTRODUCTION = """\
# Elementwise and indexing benchmarks

These tables compare the speed of this library (`oneflow`) with PyTorch's. Speeds are in GB/s,
counting only the bytes of one tensor of the case's shape and dtype, so higher is better. The
**speedup** is oneflow's speed divided by PyTorch's.

A **case** gives a Python expression, followed by the dtype and shape of `x`. The expressions use
these random tensors:

| Name | Tensor |
| --- | --- |
| `x`, `y` | Matrices of positive values |
| `s` | A matrix of the same shape, with both positive and negative values |
| `t` | A matrix with the transposed shape |
| `row`, `column` | One row and one column, which broadcast against `x` |
| `mask` | A bool matrix with the shape of `x`, about half of which is true |
| `lib` | The library itself: `oneflow` or `torch` |
| `rows`, `columns` | 1-D indices of rows and of columns |
| `down`, `across` | Indices with the shape of `x`, for dimension 0 and for dimension 1 |
"""


@dataclass(frozen=True)
class Expression:
    """Python over the names that `make_inputs` gives. `x` has the case's size, and this width."""

    code: str
    dtype: str = "float32"
    width: int | None = None  # None makes it about square.

    def shape(self, exponent: int) -> tuple[int, int]:
        width = self.width or 2 ** (exponent // 2)
        return 2**exponent // width, width

    def label(self, exponent: int) -> str:
        return f"`{self.code}` {self.dtype} {'x'.join(map(str, self.shape(exponent)))}"

    def make_inputs(self, exponent: int) -> dict[str, Any]:
        """Only those that the code names. The values are positive, and those of `s` are signed."""
        rng, (height, width) = np.random.default_rng(0), self.shape(exponent)
        scale = 20 if "int" in self.dtype else 1

        def values(*shape: int, low: float = 0.5) -> Any:
            array = (rng.random(shape, np.float32) * 4 + low) * scale
            return array.astype("float32" if self.dtype == "bfloat16" else self.dtype)

        makers: dict[str, Callable[[], Any]] = {
            "x": lambda: values(height, width),
            "y": lambda: values(height, width),
            "s": lambda: values(height, width, low=-2),
            "t": lambda: values(width, height),
            "row": lambda: values(width),
            "column": lambda: values(height, 1),
            "mask": lambda: rng.random((height, width), np.float32) < 0.5,
            "rows": lambda: rng.integers(0, height, height),
            "columns": lambda: rng.integers(0, width, width),
            "down": lambda: rng.integers(0, height, (height, width)),
            "across": lambda: rng.integers(0, width, (height, width)),
        }
        names = compile(self.code, "case", "eval").co_names
        return {name: make() for name, make in makers.items() if name in names}


_FUNCTIONS = ("sqrt", "rsqrt", "exp", "expm1", "log", "log1p", "sin", "tanh", "erf", "sigmoid")
CASES = [
    *(
        Expression("x + y", dtype)
        for dtype in ("float32", "float64", "float16", "bfloat16", "int64", "uint8")
    ),
    *map(Expression, ("x * 2.5", "x / y", "x.add(y, alpha=2)", "x.copy_(y)", "x.clamp_(1, 3)")),
    *map(Expression, ("x + row", "x / column", "column * row", "x + t.T", "x.T + y.T")),
    *map(Expression, ("x[:, ::2] + y[:, 1::2]", "x[:, 1:] - x[:, :-1]", "t.T.contiguous()")),
    *(Expression(code, width=3) for code in ("x + row", "x / column")),
    *map(Expression, ("x * mask", "x > y", "x == 1", "x.maximum(y)", "x.where(mask, y)", "~mask")),
    *map(Expression, ("s.relu()", "s.abs()", "s.round()", "s.isnan()", "x % y", "x // y")),
    *map(Expression, ("x**2", "x**y")),
    *(Expression(f"x.{function}()") for function in _FUNCTIONS),
    *(Expression(f"x.{function}()", "float64") for function in ("exp", "log", "tanh")),
    *(Expression(code, "int64") for code in ("x // y", "x & y")),
    *(Expression("x.index_select(0, rows)", width=width) for width in (None, 64, 4, 1)),
    *map(Expression, ("x.index_select(1, columns)", "x.gather(0, down)", "x.gather(1, across)")),
    Expression("x.gather(1, across)", width=4),
    *map(Expression, ("x[rows]", "x[mask]")),
    *(Expression(f"x.{function}()") for function in ("tan", "atan", "cosh", "log10", "exp2")),
    *map(Expression, ("s.nan_to_num()", "x.lerp(y, 0.3)", "x.addcmul(y, s)", "x.copysign(s)")),
    *map(Expression, ("x.atan2(y)", "x.hypot(y)", "x.logaddexp(y)", "x.xlogy(y)", "x.fmax(y)")),
    *map(Expression, ("x.lgamma()", "x.roll(3, 1)", "x.diff()", "x.repeat_interleave(2, 1)")),
    *map(Expression, ("row.outer(row)", "x.masked_scatter(mask, y)", "x.index_fill(0, rows, 1)")),
    *map(Expression, ("x.unique()", "lib.searchsorted(row.msort(), x)", "lib.trapezoid(x)")),
    Expression("lib.isin(x, rows)", "int64"),
    Expression("x.cross(y, 1)", width=3),
]


def _bind(case: Expression, exponent: int, library: Any, device: str, dtype: str) -> Any:
    tensors = {n: library.from_numpy(a).to(device) for n, a in case.make_inputs(exponent).items()}
    for name, tensor in tensors.items():
        if tensor.is_floating_point():
            tensors[name] = tensor.to(getattr(library, case.dtype)).to(getattr(library, dtype))
    return eval(f"lambda: {case.code}", {**tensors, "lib": library})


def make_runner(case: Expression, exponent: int, name: str, device: str, threads: int) -> Runner:
    library = importlib.import_module(name)
    library.set_num_threads(threads)
    call = _bind(case, exponent, library, device, case.dtype)
    timer = None
    if device == "cuda":
        timer = event_timer(call, library)
    return Runner(call, lambda result: result.double().cpu().numpy(), timer)


def make_job(case: Expression, exponent: int) -> Job:
    import torch

    # A quotient that is rounded down jumps, so it is compared at the case's own precision.
    exact = case.dtype if "//" in case.code else "float64"
    reference = _bind(case, exponent, torch, "cpu", exact)().numpy()
    nbytes = 2**exponent * getattr(torch, case.dtype).itemsize
    runner = functools.partial(make_runner, case, exponent)
    return Job(case.label(exponent), case.dtype, nbytes, reference, runner)


if __name__ == "__main__":
    peers = {"cpu": ["torch"], "cuda": ["torch"]}
    run_suite("operations", CASES, make_job, peers, has_limit=False, introduction=_INTRODUCTION)
