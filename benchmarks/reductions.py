"""Times reductions beside their peers, and prints a table in Markdown."""

import functools

import numpy as np

from benchmarks.cases import CASES, VIEWS, Case
from benchmarks.libraries import LIBRARIES, PEERS, Runner, array_op
from benchmarks.suite import Job, run_suite


def make_runner(case: Case, exponent: int, library: str, device: str, threads: int) -> Runner:
    return LIBRARIES[library](case, case.make_input(exponent), device, threads)


def make_job(case: Case, exponent: int) -> Job:
    x = VIEWS[case.view](case.make_input(exponent))
    reference = array_op(np, case.op, x.astype(np.float64), case.dim)
    runner = functools.partial(make_runner, case, exponent)
    return Job(case.label(exponent), case.dtype, x.nbytes, reference, runner)


if __name__ == "__main__":
    run_suite("reductions", CASES, make_job, PEERS, has_limit=True)
