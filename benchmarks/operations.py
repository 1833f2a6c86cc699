"""Times elementwise and indexing ops beside PyTorch, and prints a table in Markdown."""

import functools
import importlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from benchmarks.libraries import Runner, event_timer, sample_of_tensor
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
    """Python over the names in `_INPUTS`. `x` has the case's size, and this width."""

    code: str
    dtype: str = "float32"
    width: int | None = None  # None makes it about square.

    def shape(self, exponent: int) -> tuple[int, int]:
        width = self.width or 2 ** (exponent // 2)
        return 2**exponent // width, width

    def label(self, exponent: int) -> str:
        return f"`{self.code}` {self.dtype} {'x'.join(map(str, self.shape(exponent)))}"

    def names(self) -> list[str]:
        """The inputs that the code uses."""
        return [name for name in compile(self.code, "case", "eval").co_names if name in _INPUTS]


_INPUTS = ["x", "y", "s", "t", "row", "column", "mask", "rows", "columns", "down", "across"]


def _make_input(name: str, height: int, width: int, dtype: str) -> Any:
    """The values are positive, and those of `s` are signed."""
    rng = np.random.default_rng(_INPUTS.index(name))
    shapes = {"t": (width, height), "row": width, "column": (height, 1)}
    shape: Any = (shapes | {"rows": height, "columns": width}).get(name, (height, width))
    if name == "mask":
        return rng.random(shape, np.float32) < 0.5
    if name in ("rows", "down", "columns", "across"):
        return rng.integers(0, height if name in ("rows", "down") else width, shape)
    values = rng.random(shape, np.float32) * 4 + (-2 if name == "s" else 0.5)
    return (values * (20 if "int" in dtype else 1)).astype(dtype.replace("bfloat16", "float32"))


@functools.cache
def _gpu_input(*key: Any) -> Any:
    """Making and uploading an input takes far longer than timing a case."""
    return importlib.import_module("torch").from_numpy(_make_input(*key)).cuda()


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
    def make(name: str) -> Any:
        key = (name, *case.shape(exponent), case.dtype)
        if device == "cuda":
            return library.from_dlpack(_gpu_input(*key)).clone()
        return library.from_numpy(_make_input(*key))

    tensors = {name: make(name) for name in case.names()}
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
    return Runner(call, sample_of_tensor, timer)


def make_job(case: Expression, exponent: int, device: str) -> Job:
    import torch

    # A quotient that is rounded down jumps, so it is compared at the case's own precision.
    exact = case.dtype if "//" in case.code else "float64"
    reference = sample_of_tensor(_bind(case, exponent, torch, device, exact)())
    nbytes = 2**exponent * getattr(torch, case.dtype).itemsize
    runner = functools.partial(make_runner, case, exponent)
    return Job(case.label(exponent), case.dtype, nbytes, reference, runner)


if __name__ == "__main__":
    peers = {"cpu": ["torch"], "cuda": ["torch"]}
    exponents = {"cpu": [25, 16], "cuda": [25, 16]}
    run_suite("operations", CASES, make_job, peers, False, _INTRODUCTION, exponents)
