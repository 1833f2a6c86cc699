"""Every op on global tensors of every SBP, against the same op on one process.

CI runs a seeded slice of the SBPs. ONEFLOW_TEST_ALL_LAYOUTS=1 runs up to 64 for each sample.
"""

import os

import numpy as np
import oneflow as flow
import pytest

from rank_support import device, rank

pytest.importorskip("yaml")


IS_FULL = bool(os.environ.get("ONEFLOW_TEST_ALL_LAYOUTS"))
# The samples are dealt out to this many jobs, so that each ends well within its time limit.
PARTS = 4


def compare_every_op(ranks, most_layouts, part, parts):
    import itertools
    import random

    import samples

    placement = flow.placement(device, ranks)

    def spread(array, sbp):
        if sbp != flow.sbp.partial_sum:
            return flow.tensor(array, placement=placement, sbp=sbp)
        # Each element is in the term of one rank, so that the sum is exact.
        owners = np.arange(array.size).reshape(array.shape) % len(ranks)
        term = np.where(np.array(ranks)[owners] == rank, array, np.zeros_like(array))
        return flow.tensor(term, device=device).to_global(placement, sbp)

    def run(sample, tensors):
        leaves = [x.requires_grad_() for x in tensors if x.is_floating_point() or x.is_complex()]
        results = sample.call(tensors)
        for y in filter(flow.is_tensor, results):
            assert y.is_global == tensors[0].is_global
        if outputs := [y for y in results if flow.is_tensor(y) and y.requires_grad]:
            sum((y * y.detach().cos()).sum().real for y in outputs).backward()
        for x in leaves:
            assert x.grad is None or x.is_local or x.grad.sbp == x.sbp
        return [*results, *(x.grad for x in leaves)]

    def assert_alike(actual, expected, has_values):
        if not flow.is_tensor(expected):
            assert actual == expected
            return
        assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype)
        values = actual.to(flow.complex128).numpy(force=True)
        tolerance = 1e-12 if "64" in str(actual.dtype) or "128" in str(actual.dtype) else 1e-2
        if has_values:
            wanted = expected.to(flow.complex128).numpy(force=True)
            np.testing.assert_allclose(values, wanted, rtol=tolerance, atol=tolerance)

    count = 0
    for sample in [*samples.samples()][part::parts]:
        arrays, name = sample.arrays(), sample.op.name
        has_values = "empty" not in name
        expected = run(sample, [flow.tensor(array, device=device) for array in arrays])
        choices = [
            [flow.sbp.broadcast, flow.sbp.partial_sum, *map(flow.sbp.split, range(array.ndim))]
            for array in arrays
        ]
        layouts = list(itertools.product(*choices))
        if sample.signature.functor == "SetGrad":  # A gradient is laid out as its tensor is.
            layouts = [(a, b) for a, b in layouts if a == b]
        random.Random(str(sample)).shuffle(layouts)
        for layout in layouts[:most_layouts]:
            try:
                actual = run(sample, list(map(spread, arrays, layout)))
                for pair in zip(actual, expected, strict=True):
                    assert_alike(*pair, has_values)
            except Exception as error:
                error.add_note(f"in {sample} with {layout}")
                raise
            count += 1
    assert count > 100


@pytest.mark.parametrize("part", range(PARTS))
def test_on_three_ranks(part, plain_job, device):
    plain_job.device = device
    layouts = 64 if IS_FULL else 8 if device == "cpu" else 2
    plain_job.run(compare_every_op, 3, [0, 1, 2], layouts, part, PARTS)


@pytest.mark.parametrize("part", range(PARTS))
def test_on_two_of_three_ranks(part, plain_job):
    plain_job.run(compare_every_op, 3, [0, 2], 4 if IS_FULL else 1, part, PARTS)
