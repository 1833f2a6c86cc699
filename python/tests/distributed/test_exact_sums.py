"""flow.exact_reductions() across ranks, against exact arithmetic."""

import numpy as np
import oneflow as flow
import pytest
from oneflow import comm

from rank_support import WORLD, device, on_device, raises, rank

pytest.importorskip("ml_dtypes")


@pytest.fixture
def job(plain_job, device):
    plain_job.device = device
    return plain_job


def global_tensors():
    from exact import KINDS, assert_same_bits, exact, hard_rows

    world, rng = flow.placement.all(device), np.random.default_rng(0)
    dtypes = ["float32", "float64", "float16", "bfloat16"]
    # With 2 elements, a rank has none. With 1500 results, the ranks share out the merging.
    cases = [(kind, (6, 11), dtype) for kind in KINDS for dtype in dtypes[:2]]
    cases += [("ties", (5, 40), dtype) for dtype in dtypes[2:]]
    cases += [("largest", (20, 2), "float64"), ("ties", (1500, 7), "float32")]
    with flow.exact_reductions():
        for kind, shape, dtype in cases:
            rows = hard_rows(rng, kind, shape, dtype)
            for split in (0, 1):
                x = flow.tensor(rows, placement=world, sbp=flow.sbp.split(split))
                for op in ("sum", "nanmean"):
                    assert_same_bits(getattr(x, op)(1).numpy(force=True), exact(op, rows))
                for op in (flow.var, flow.linalg.vector_norm):
                    alone = op(flow.tensor(rows), dim=1).numpy()
                    assert_same_bits(op(x, dim=1).numpy(force=True), alone)


def test_global_tensors(job):
    job.run(global_tensors, 3)


def collectives(length):
    from exact import assert_same_bits, exact, hard_rows

    rng = np.random.default_rng(0)
    cases = [("ties", "float32", length), ("normal", "float32", 30), ("any bits", "bfloat16", 30)]
    cases += [("largest", "float64", 30), ("not finite", "float16", 30)]
    with flow.exact_reductions():
        for layout, (kind, dtype, count) in enumerate(cases):
            rows = hard_rows(rng, kind, (count * WORLD, WORLD), dtype)
            own = rows[:, rank].copy()
            for op, expected in [("sum", exact("sum", rows)), ("avg", exact("mean", rows))]:
                x = on_device(own, layout)
                comm.all_reduce(x, op)
                assert_same_bits(x.numpy(force=True).copy(), expected)
                share = on_device(own[:count], layout)
                comm.reduce_scatter_tensor(share, on_device(own), op)
                assert_same_bits(share.numpy(force=True).copy(), np.split(expected, WORLD)[rank])
            partial = on_device(own).to_global(flow.placement.all(device), flow.sbp.partial_sum)
            assert_same_bits(partial.numpy(force=True), exact("sum", rows))


@pytest.mark.parametrize("ranks, length", [(1, 30), (2, 30), (5, 1500)])
def test_collectives(job, ranks, length):
    job.run(collectives, ranks, length)


def one_rank_is_exact():
    x = flow.ones(4, device=device)
    split = x.to_global(flow.placement.all(device), flow.sbp.split(0))
    with flow.exact_reductions(rank == 0):
        with raises(comm.MismatchError, "rank 0: .*op='sum' under exact_reductions"):
            comm.all_reduce(x)
        with raises(comm.MismatchError):
            split.sum()
    assert (x.tolist(), split.sum().item()) == ([1] * 4, 8)


def test_the_ranks_must_agree_on_the_mode(job):
    job.run(one_rank_is_exact, 2)
