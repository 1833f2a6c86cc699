"""What is particular to collectives on a GPU: NCCL's errors, its watchdog, streams and contexts."""

import signal

import oneflow as flow
import pytest
from oneflow import comm

from rank_support import check, device, raises, rank
from ranks import Job
from support import needs_cuda, needs_emulator, needs_two_gpus

pytestmark = needs_cuda


@pytest.fixture
def gpu_job(tmp_path):
    return Job(tmp_path, "cuda", shares_memory=True)


def one_gpu_for_two():
    with raises(RuntimeError, "Duplicate GPU|Multiple Ranks"):
        comm.all_reduce(flow.ones(1, device=device))


def test_nccls_own_errors_are_exceptions(gpu_job):
    gpu_job.run(one_gpu_for_two, 2, NCCL_HOSTID="same")


def fails_after_the_call_has_returned(times_out):
    import cuda_driver

    comm.all_reduce(x := flow.ones(3, device=device))
    assert flow.ones(2, device=device).sum().item() == 2
    if rank == 1:
        # Its share of the collective comes behind this, and it dies first.
        cuda_driver.delay(flow.cuda.current_stream(), 60)
        signal.setitimer(signal.ITIMER_REAL, 2.5)
    if times_out:
        comm.set_timeout(1 if rank == 0 else 60)
    comm.all_reduce(x)
    with raises(comm.TimeoutError if times_out else comm.PeerError, "ranks? (0, )?1"):
        x.tolist()
    assert flow.ones(2, device=device).sum().item() == 2
    with raises(RuntimeError):
        comm.all_reduce(x)


@pytest.mark.parametrize("times_out", [False, True])
def test_the_watchdog_aborts_queued_work_and_the_next_read_raises(times_out, job):
    job.device = "cuda"
    job.run(fails_after_the_call_has_returned, 2, times_out, statuses={1: -signal.SIGALRM})


def overlaps():
    import contextlib
    import pathlib
    import threading
    import time

    import cuda_driver

    side, has_computed = flow.cuda.Stream(), pathlib.Path(__file__).with_name("has_computed")
    x, y = flow.ones(3, device=device), flow.ones(3, device=device)
    comm.all_reduce(x)
    y.sum().item()
    late = contextlib.ExitStack()

    def release():
        while not has_computed.exists():
            time.sleep(0.01)
        late.close()

    # The collective cannot end before rank 0 has computed something else.
    if rank == 1:
        late.enter_context(cuda_driver.held(side))
        threading.Thread(target=release).start()
    with side:
        comm.all_reduce(x)
    if rank == 0:
        assert y.sum().item() == 3 and not side.query()
        has_computed.touch()
    flow.cuda.current_stream().wait_stream(side)
    check(x, [4] * 3)


def test_a_collective_on_a_side_stream_overlaps_with_other_work(gpu_job):
    gpu_job.run(overlaps, 2)


def waits_only_at_wait():
    import contextlib
    import threading

    import cuda_driver
    from rank_support import mark, wait_for_mark

    side, x, y = flow.cuda.Stream(), flow.ones(3, device=device), flow.ones(3, device=device)
    comm.all_reduce(x)
    y.sum().item()
    late = contextlib.ExitStack()
    if rank == 1:
        late.enter_context(cuda_driver.held(flow.cuda.current_stream()))
        threading.Thread(target=lambda: wait_for_mark("computed", [0]) or late.close()).start()
    work = comm.all_reduce(x, async_op=True)
    if rank == 0:
        assert y.sum().item() == 3 and not work.is_completed()
        with side:
            work.wait()
        assert flow.cuda.current_stream().query() and not side.query()
        doubled = 2 * x  # This stream has not waited yet, so the op makes it.
        mark("computed")
        check(doubled, [8] * 3)
    check(x, [4] * 3)


def test_only_a_stream_that_needs_an_asynchronous_call_waits_for_it(gpu_job):
    gpu_job.run(waits_only_at_wait, 2)


def aborts_on_gpu_one():
    import time

    import cuda_driver

    flow.cuda.set_device(1)
    comm.all_reduce(x := flow.ones(3, device="cuda"))
    check(x, [2] * 3)
    if rank == 1:
        cuda_driver.enter_primary_context(1)
        cuda_driver.delay(flow.cuda.current_stream(), 60)
        signal.setitimer(signal.ITIMER_REAL, 1)
    comm.all_reduce(x)
    with raises(comm.PeerError):
        x.tolist()
    time.sleep(1)  # The abort ends on a thread of its own.
    assert not cuda_driver.has_context(0)


@needs_two_gpus
def test_an_abort_takes_no_memory_on_gpu_zero(gpu_job):
    gpu_job.run(aborts_on_gpu_one, 2, statuses={1: -signal.SIGALRM})


def leaves_the_environment():
    import ctypes
    import os

    del os.environ["NCCL_SOCKET_IFNAME"]
    comm.all_reduce(flow.ones(3, device=device))
    assert not ctypes.CDLL(None).getenv(b"NCCL_SOCKET_IFNAME")


# The real NCCL would listen on the network.
@needs_emulator
def test_the_library_sets_no_variable_of_nccls(gpu_job):
    gpu_job.run(leaves_the_environment, 2)
