"""With little address space left, a call raises OutOfMemoryError or works. The process survives."""

import oneflow as flow
import pytest
from oneflow import comm

from rank_support import check, raises, rank
from support import needs_emulator, run_python

PRELUDE = """
import resource, oneflow as flow
flow.ones(2**20).sum()
def leave(megabytes):
    with open("/proc/self/statm") as sizes:
        mapped = int(sizes.read().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (mapped + (megabytes << 20), -1))
"""


@pytest.mark.parametrize("megabytes", [10, 30, 60, 95, 110, 140, 250])
@pytest.mark.parametrize("before", ["", "flow.ones(2, 2) @ flow.ones(2, 2)"])
def test_matmul(before, megabytes):
    code = f"""
a = flow.ones(600, 600)
{before}
leave({megabytes})
try:
    assert (a @ a).amin() == 600
except flow.OutOfMemoryError:
    assert {not before and megabytes < 110}
leave(1000)
assert (a @ a).amin() == 600
"""
    run_python(PRELUDE + code)


def test_cached_blocks_are_given_up_before_an_allocation_fails():
    code = """
blocks = [flow.empty(2**26), flow.empty(2**26)]
del blocks
leave(10)
small = [flow.empty(2**18) for _ in range(300)]
"""
    run_python(PRELUDE + code)


def limited():
    import resource

    x = flow.ones(2**24)
    comm.barrier()
    x.sum()
    if rank == 1:
        with open("/proc/self/statm") as sizes:
            mapped = int(sizes.read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (mapped + (1 << 20), -1))
    with raises(MemoryError if rank == 1 else comm.MismatchError, "out of host memory"):
        comm.all_reduce(x)
    resource.setrlimit(resource.RLIMIT_AS, (-1, -1))
    comm.all_reduce(x)
    check(x.aminmax().min, 2)


def test_a_group_that_cannot_allocate_its_staging_buffer_stays_usable(plain_job):
    plain_job.shares_memory = False
    plain_job.run(limited, 2)


def receives_too_much():
    if rank == 0:
        comm.send(flow.ones(1).expand(2**26), 1)
        comm.send(flow.ones(2), 1)
        return
    import resource

    with open("/proc/self/statm") as sizes:
        mapped = int(sizes.read().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (mapped + (200 << 20), -1))
    with raises(MemoryError):
        comm.recv(0)
    check(comm.recv(0), [1, 1])


def test_a_receiver_without_room_can_receive_again(plain_job):
    plain_job.run(receives_too_much, 2)


def stages_on_a_gpu():
    x = flow.ones(4, device="cuda")
    comm.all_reduce(x)
    # Rank 0 must pack its input, which is far too large for that.
    huge = flow.ones(1, device="cuda").expand(2**45)
    with raises(MemoryError if rank == 0 else comm.MismatchError, "memory"):
        if rank == 0:
            comm.broadcast(huge, 0)
        else:
            comm.broadcast(x, 0)
    comm.all_reduce(x)
    check(x, [4] * 4)


@needs_emulator
def test_a_gpu_that_cannot_pack_a_tensor_leaves_the_group_usable(plain_job):
    plain_job.run(stages_on_a_gpu, 2)
