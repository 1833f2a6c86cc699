"""What is past a stated limit is refused before any memory or time is spent on it."""

import os

import pytest

from support import run_python

# Making any of these would take far more than 64 MiB, or than 5 s of the processor's time.
CAPPED = """
import functools, pickle, resource, numpy as np, oneflow as flow
x, wide = flow.ones(1), flow.ones(1).expand(2**40)
deep = functools.reduce(lambda inner, _: [inner], range(100_000), 1)
doubling = functools.reduce(lambda inner, _: [inner, inner], range(60), 1.0)
load, fields = x.__reduce__()
mapped = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (mapped + (64 << 20),) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (int(resource.getrusage(0).ru_utime) + 6,) * 2)
for call, reason in cases:
    try:
        eval(call)
    except Exception as error:
        assert reason in str(error), (call, error)
    else:
        raise AssertionError(f"{call} was accepted")
assert x.sum().item() == 1
"""


def check_refused(*cases, **environment):
    run_python(f"cases = {cases!r}{CAPPED}", env=os.environ | environment)


def test_sizes():
    check_refused(
        ("flow.empty(2**62, 2**62)", "overflows int64"),
        ("flow.zeros(2**62)", "overflows int64"),
        ("flow.ones(2**40)", "out of host memory"),
        ("wide.contiguous()", "out of host memory"),
        ("flow.arange(1e30)", "too many values"),
        ("x.repeat(2**62, 2**62)", "overflows int64"),
        ("wide.split(1)", "at most 16777216 pieces"),
        ("wide.unbind()", "at most 16777216 pieces"),
        ("x.sum(range(2**40))", "too long"),
        ("x.view(range(10**5))", "at most 64 dimensions"),
        ("flow.tensor(range(2**40))", "out of host memory"),
        ("flow.set_num_threads(2**20)", "1024"),
        ("load(*fields[:2], (2**40,), *fields[3:])", "damaged"),
    )


def test_nesting():
    check_refused(
        ("flow.ones([1] * 65)", "at most 64 dimensions"),
        ("flow.ones([1] * 64).unsqueeze(0)", "at most 64 dimensions"),
        ("flow.tensor(deep)", "more than 64 deep"),
        ("x[deep]", "more than 64 deep"),
        ("x.sum(deep)", "expected ints"),
        ("flow.tensor(doubling)", "memory"),
        ("x[(None,) * 10**6]", "too many indices"),
    )


@pytest.mark.parametrize("size", [2**16 + 1, 2**31, 10**30])
def test_the_size_of_the_world(size):
    calls = ["flow.env.get_world_size()", "flow.comm.barrier()", "flow.placement.all('cpu')"]
    check_refused(*[(call, "65536") for call in calls], RANK="0", WORLD_SIZE=str(size))


def test_lists_of_ranks():
    check_refused(
        ("flow.comm.new_group(range(2**40))", "too long"),
        ("flow.placement('cpu', range(2**40))", "too long"),
        ("flow.comm.new_group([2**40])", "must be in the group"),
    )
