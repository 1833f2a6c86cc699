"""Times reductions beside their peers, and prints a table in Markdown."""

import functools
from typing import Any

import numpy as np
import oneflow as flow

from benchmarks.cases import CASES, Case
from benchmarks.libraries import LIBRARIES, PEERS, Runner, array_op, sample_of_tensor, tensor_call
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
    return LIBRARIES[library](case, exponent, device, threads)


def _reference_on_gpu(case: Case, exponent: int) -> tuple[int, Any]:
    import torch

    x = case.view_of(case.make_gpu_input(exponent, torch))
    result = tensor_call(torch, case, x.double())()
    return x.nbytes, tuple(map(sample_of_tensor, result if isinstance(result, tuple) else [result]))


def make_job(case: Case, exponent: int, device: str) -> Job:
    if device == "cuda" and not flow._C._cuda_is_emulated():
        nbytes, reference = _reference_on_gpu(case, exponent)
    else:
        x = case.view_of(case.make_input(exponent))
        nbytes, reference = x.nbytes, array_op(np, case.op, x.astype(np.float64), case.dim)
    runner = functools.partial(make_runner, case, exponent)
    return Job(case.label(exponent), case.dtype, nbytes, reference, runner)


if __name__ == "__main__":
    run_suite("reductions", CASES, make_job, PEERS, has_limit=True, introduction=_INTRODUCTION)
