"""Times statistics of data with gaps beside NumPy, bottleneck, numbagg and PyTorch."""

import functools
import importlib
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from benchmarks.libraries import Runner
from benchmarks.suite import Job, run_suite

_INTRODUCTION = """\
# Statistics benchmarks

These tables compare this library (`oneflow`) with the libraries that scientists use for data with
gaps. Speeds are in GB/s of input, so higher is better. The **speedup** is over the fastest peer. A
dash means that the peer cannot do the case, or gives a wrong result.

Every input is random, and 5% of it is NaN. A **case** gives the statistic, the dtype and one of
these layouts. The statistic is taken along time.

| Layout | Input |
| --- | --- |
| time first | A grid of shape (1024 days, 128, the rest) |
| time last | A grid of shape (128, the rest, 1024 days) |
| series | One long line |

The groups are twelve months of 30 days, which repeat. The quantiles are 0.1, 0.5 and 0.9.
`benchmarks/gridded.py` has each library's spelling of each case.
"""
_DAYS = 1024
_MONTHS = 12


@dataclass(frozen=True)
class Case:
    statistic: str
    layout: str
    dtype: str = "float32"

    def label(self, exponent: int) -> str:
        return f"{self.statistic}, {self.dtype}, {self.layout}"

    def make_input(self, exponent: int) -> tuple[Any, int]:
        """The array, and its axis of time."""
        rng = np.random.default_rng(0)
        flat = (rng.random(2**exponent) / 4 + 0.875).astype(self.dtype)  # Products stay in range.
        flat[rng.random(flat.size, np.float32) < 0.05] = np.nan
        if self.layout == "time first":
            return flat.reshape(_DAYS, 128, -1), 0
        return (flat.reshape(128, -1, _DAYS), 2) if self.layout == "time last" else (flat, 0)


def _spellings(statistic: str) -> dict[str, str]:
    """For each library that has it, Python over `lib`, the input `x` and its axis of time `t`."""
    match statistic.split():
        case ["moving", op, "over", window]:
            name = op.replace("amax", "max")
            ddof = ", ddof=1" if op in ("var", "std") else ""
            return {
                "oneflow": f"lib.moving_reduce(x, {window}, '{op}', t, min_count=5)",
                "bottleneck": f"lib.move_{name}(x, {window}, 5, t{ddof})",
                "numbagg": f"lib.move_{name}(x, window={window}, min_count=5, axis=t)",
            }
        case ["grouped", op]:
            ddof = ", ddof=1" if op == "nanvar" else ""
            each = f"lib.{op}(np.compress(labels == g, x, t), t{ddof})"
            looped = f"np.stack([{each} for g in range({_MONTHS})], t)"
            at_once = f"lib.group_{op}(x, labels, axis=t, num_labels={_MONTHS})"
            spellings = {
                "oneflow": f"lib.group_reduce(x, labels, '{op}', t, num_groups={_MONTHS})",
                "numpy": looped,
                "bottleneck": looped,
                "numbagg": f"np.moveaxis({at_once}, -1, t)",
            }
            empty = f"x.new_zeros(*x.shape[:t], {_MONTHS}, *x.shape[t + 1:])"
            total = f"{empty}.index_add_(t, labels, x.nan_to_num())"
            in_torch = {
                "nansum": total,
                "nanmean": f"{total} / {empty}.index_add_(t, labels, (x == x).to(x.dtype))",
                "nanmax": f"{empty}.index_reduce_(t, labels, x.nan_to_num(-np.inf), 'amax', "
                "include_self=False)",
            }
            return spellings | ({"torch": in_torch[op]} if op in in_torch else {})
        case ["nanmax" | "nanmin" | "nanargmax" | "nanargmin" as op]:
            fill = "-np.inf" if "max" in op else "np.inf"
            plain = op[3:] if "arg" in op else "a" + op[3:]
            spellings = dict.fromkeys(["oneflow", "numpy", "bottleneck"], f"lib.{op}(x, t)")
            return spellings | {
                "numbagg": f"lib.{op}(x, axis=t)",
                "torch": f"x.nan_to_num({fill}).{plain}(t)",
            }
        case ["nanvar" | "nanstd" as op]:
            peers = dict.fromkeys(
                ["numpy", "bottleneck", "numbagg"], f"lib.{op}(x, axis=t, ddof=1)"
            )
            return peers | {"oneflow": f"x.{op}(t)"}
        case ["nanprod" | "nancumsum" as op]:
            return dict.fromkeys(["oneflow", "numpy"], f"lib.{op}(x, t)") | {
                "torch": f"x.nan_to_num({int(op == 'nanprod')}).{op[3:]}(t)"
            }
        case ["nanmedian"]:  # The one of tensors would give the lower of two middle values.
            peers = dict.fromkeys(["numpy", "bottleneck", "numbagg"], "lib.nanmedian(x, axis=t)")
            return peers | dict.fromkeys(["oneflow", "torch"], "x.nanquantile(0.5, t)")
        case ["nanquantile"]:
            peers = dict.fromkeys(["numpy", "numbagg"], "lib.nanquantile(x, q, axis=t)")
            return peers | dict.fromkeys(["oneflow", "torch"], "x.nanquantile(q, t)")
        case ["histogram"]:
            return dict.fromkeys(["oneflow", "torch"], "lib.histc(x, 50, 0.875, 1.125)") | {
                "numpy": "lib.histogram(x, 50, (0.875, 1.125))[0]"
            }
        case ["bucketize"]:
            return dict.fromkeys(["oneflow", "torch"], "lib.bucketize(x, edges)") | {
                "numpy": "lib.searchsorted(edges, x)"
            }
    raise ValueError(statistic)


_ON_EVERY_LAYOUT = [
    *("nanmax", "nanargmin", "nanstd", "nancumsum", "nanmedian", "nanquantile"),
    *("grouped nanmean", "grouped nanmax", "grouped nanvar"),
    *("moving mean over 30", "moving std over 30", "moving amax over 30"),
]
CASES = [
    *(
        Case(statistic, layout)
        for statistic in _ON_EVERY_LAYOUT
        for layout in ("time first", "time last", "series")
    ),
    Case("nanprod", "time first"),
    Case("nanvar", "time first", "float64"),
    Case("nanmin", "time last", "float64"),
    Case("grouped nansum", "time first", "float64"),
    Case("moving sum over 365", "series", "float64"),
    Case("moving var over 7", "time last", "float64"),
    Case("histogram", "series"),
    Case("bucketize", "series"),
]


def _bind(case: Case, array: Any, axis: int, name: str) -> Any:
    library = importlib.import_module(name)
    arrays = {
        "x": array,
        "labels": np.arange(array.shape[axis]) // 30 % _MONTHS,
        "q": np.array([0.1, 0.5, 0.9], array.dtype),
        "edges": np.linspace(0.875, 1.125, 51).astype(case.dtype).astype(array.dtype),
    }
    if name in ("oneflow", "torch"):
        arrays = {key: library.from_numpy(each) for key, each in arrays.items()}
    code = _spellings(case.statistic)[name]
    return eval(f"lambda: {code}", {**arrays, "lib": library, "np": np, "t": axis})


def _comparable(result: Any) -> Any:
    return np.nan_to_num(np.asarray(result, np.float64))


def make_runner(case: Case, exponent: int, name: str, device: str, threads: int) -> Runner:
    if name in ("oneflow", "torch", "numbagg"):
        importlib.import_module(name.replace("numbagg", "numba")).set_num_threads(threads)
    return Runner(_bind(case, *case.make_input(exponent), name), _comparable)


def make_job(case: Case, exponent: int, device: str) -> Job:
    array, axis = case.make_input(exponent)
    judge = "numpy" if "numpy" in _spellings(case.statistic) else "bottleneck"
    with warnings.catch_warnings(action="ignore"):
        reference = _comparable(_bind(case, array.astype(np.float64), axis, judge)())
    runner = functools.partial(make_runner, case, exponent)
    return Job(case.label(exponent), case.dtype, array.nbytes, reference, runner)


if __name__ == "__main__":
    peers = {"cpu": ["numpy", "bottleneck", "numbagg", "torch"]}
    run_suite("gridded", CASES, make_job, peers, False, _INTRODUCTION, {"cpu": [24]})
