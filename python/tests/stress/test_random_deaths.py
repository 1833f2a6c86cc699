"""A random rank is killed at a random moment. ONEFLOW_TEST_DEATHS says how many times."""

import os
import random
import signal

import oneflow as flow
import pytest
from oneflow import comm

from rank_support import WORLD, check, raises, rank


def work_until_a_death(victim, delay, length):
    import itertools
    import threading

    placement, total = flow.placement.all("cpu"), WORLD * (WORLD - 1) // 2
    # Whatever returns must be right. The victim may die while the others are still in the barrier.
    with raises(comm.PeerError, f"rank {victim} has exited"):
        comm.barrier()
        if rank == victim:
            threading.Timer(delay, os.kill, (os.getpid(), signal.SIGKILL)).start()
        for step in itertools.count():
            x = flow.full((length,), rank + step)
            comm.all_reduce(x)
            assert (x == total + WORLD * step).all()
            pieces = flow.full((1, length), rank + step).to_global(placement, flow.sbp.split(0))
            check(pieces.sum(), (total + WORLD * step) * length)
            columns = pieces.to_global(sbp=flow.sbp.split(1)).to_local()
            assert (columns == flow.arange(step, step + WORLD)[:, None]).all()


@pytest.mark.parametrize("seed", range(int(os.environ.get("ONEFLOW_TEST_DEATHS", "6"))))
def test_no_survivor_hangs_or_gets_a_wrong_result(seed, plain_job, device):
    if device != "cpu":
        pytest.skip("it moves only CPU tensors")
    rng = random.Random(seed)
    size = rng.randint(2, 4)
    victim, plain_job.shares_memory = rng.randrange(size), seed % 2 == 0
    arguments = (victim, rng.uniform(0, 0.1), rng.choice([1, 1000, 300_000]))
    plain_job.run(work_until_a_death, size, *arguments, statuses={victim: -signal.SIGKILL})
