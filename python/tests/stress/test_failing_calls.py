"""Each allocation, CUDA call and NCCL call fails in turn."""

import os
import subprocess
import sys
from pathlib import Path

import oneflow as flow
import pytest
from oneflow import comm

from rank_support import check, device, emulator, rank
from ranks import Job, clean_environment
from support import needs_emulator

TESTLIB = Path(__file__).parents[1] / "testlib"


def run_every_op(device, **extra):
    pytest.importorskip("yaml")
    command = [sys.executable, TESTLIB / "failing_calls.py", device]
    environment = clean_environment(**extra)
    child = subprocess.run(
        command, env=environment, capture_output=True, text=True, timeout=900, check=False
    )
    assert (child.returncode, child.stderr) == (0, "")
    assert int(child.stdout.splitlines()[-1].split()[0]) > 1000, "hardly any call was made to fail"


def test_every_op_with_each_host_allocation(device, tmp_path):
    if device != "cpu" or "LD_PRELOAD" in os.environ:
        pytest.skip("needs the CPU, and the C library's own malloc")
    library = tmp_path / "failing_malloc.so"
    compiler = os.environ.get("CXX", "c++")
    source = TESTLIB / "failing_malloc.cpp"
    subprocess.run([compiler, "-shared", "-fPIC", "-o", library, source], check=True)
    run_every_op("cpu", LD_PRELOAD=library, PYTHONMALLOC="malloc")


@needs_emulator
def test_every_op_with_each_cuda_call():
    run_every_op("cuda")


def collectives_that_fail():
    import contextlib
    import itertools

    def work(group):
        x = flow.full((2, 3), rank + 1.0, device=device)
        comm.all_reduce(x.T, group=group)
        comm.all_reduce(x, "max", group=group)
        comm.broadcast(x.T, 0, group=group)
        rows, whole = x.new_empty(3), x.new_empty(4, 3)
        comm.reduce_scatter_tensor(rows, x, group=group)
        comm.all_gather_into_tensor(whole, x, group=group)
        check(rows, [6] * 3)
        check(whole, [[3] * 3] * 4)

    fail_call, before, failures = emulator().EmulatorFailCall, flow.cuda.memory_allocated(), 0
    for turn in itertools.count():
        group, failure = comm.new_group([0, 1]), None
        fail_call(turn if rank == 0 else -1)
        try:
            work(group)
        except RuntimeError as error:
            assert not isinstance(error, comm.TimeoutError), turn
            failure = repr(error)
        has_struck = fail_call(-1) < 0 and rank == 0
        # The other rank may wait in the group's next call, until this shows that none will come.
        outcome = flow.tensor([has_struck, failure is not None])
        while True:
            with contextlib.suppress(comm.MismatchError):
                comm.all_reduce(outcome)
                break
        with contextlib.suppress(comm.PeerError):  # For earlier work that was aborted too.
            flow.cuda.synchronize()
        assert flow.cuda.memory_allocated() == before, turn
        failures += outcome[1].item()
        if not outcome[0]:
            assert not outcome[1] and failures > 30, (turn, failures, failure)
            return


@needs_emulator
def test_collectives_with_each_cuda_and_nccl_call(tmp_path):
    Job(tmp_path, "cuda", shares_memory=True).run(collectives_that_fail, 2)
