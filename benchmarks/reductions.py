"""Times reductions beside their peers, and prints a table in Markdown."""

import functools

import numpy as np

from benchmarks.cases import CASES, Case
from benchmarks.libraries import LIBRARIES, PEERS, Runner, array_op
from benchmarks.suite import Job, run_suite

_INTRODUCTION = """\
# Reduction benchmarks

These tables compare the speed of this library (`oneflow`) with that of other libraries, on
reductions, softmax and cumulative ops. Speeds are in GB/s of input, so higher is better.

- A **case** gives the op, the dtype, the shape of the input `x`, the view of `x` that is reduced
  (if any), and the dimensions to reduce.
- The **speedup** is oneflow's speed divided by that of the fastest other library.
- The **limit** is the speed of a plain loop that reads as many bytes as the input and the output
  have together. For softmax and the cumulative ops, it is the speed of a plain copy. It is only an
  estimate of what the hardware allows, so an op can exceed 100% of it. A run on a GPU uses the sum
  from NVIDIA's CUB library instead.
- A **dash** means that the library could not run the case, or gave a wrong result.
"""


def make_runner(case: Case, exponent: int, library: str, device: str, threads: int) -> Runner:
    return LIBRARIES[library](case, case.make_input(exponent), device, threads)


def make_job(case: Case, exponent: int) -> Job:
    x = case.view_of(case.make_input(exponent))
    reference = array_op(np, case.op, x.astype(np.float64), case.dim)
    runner = functools.partial(make_runner, case, exponent)
    return Job(case.label(exponent), case.dtype, x.nbytes, reference, runner)


if __name__ == "__main__":
    run_suite("reductions", CASES, make_job, PEERS, has_limit=True, introduction=_INTRODUCTION)
