"""The statistics of a grid need no copy of it."""

import pytest

from support import run_python

CODE = """
import resource, oneflow as flow
flow.set_num_threads(2)
x = flow.ones(512, 128, 512)  # 128 MiB.
labels = flow.arange(512) % 12
x.sum()
before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
for dim in (0, 2):
    for call in {calls!r}:
        eval(call)
print((resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) >> 10)
"""
SMALL_RESULTS = [
    *(f"x.{op}(dim)" for op in ("nanmin", "nanargmax", "nanstd", "nanprod", "nanmedian")),
    "x.nanquantile(0.3, dim)",
    "x.kthvalue(9, dim)",
    "x.histc(20)",
    "x.histogram(flow.arange(5.0), weight=x)",
    "x[None, :, :32].mode(dim + 1)",
    *(
        f"flow.group_reduce(x, labels, {op!r}, dim)"
        for op in ("nanmean", "nanvar", "amax", "argmax", "all", "norm")
    ),
]
WHOLE_RESULTS = ["x.nancumsum(dim)", "flow.moving_reduce(x, 30, 'std', dim)"]


@pytest.mark.parametrize(("calls", "result_mib"), [(SMALL_RESULTS, 0), (WHOLE_RESULTS, 128)])
def test_the_peak_is_little_more_than_the_result(calls, result_mib, device):
    if device != "cpu":
        pytest.skip("it measures the host's memory")
    assert int(run_python(CODE.format(calls=calls))) < result_mib + 24
