"""A job goes on after a timeout, an interrupt or a death."""

import os
import signal
import time

import oneflow as flow
import pytest
from oneflow import comm

from rank_support import WORLD, check, device, mark, open_files, raises, rank, wait_for_mark


def a_rank_is_late(late, is_first_call):
    if not is_first_call:
        comm.barrier()
    x = flow.ones(5000, device=device)
    present, version = set(range(WORLD)) - {late}, x._version
    mark("started")
    wait_for_mark("started", range(WORLD))
    if rank == late:
        wait_for_mark("timed out", present)
    else:
        comm.set_timeout(1)
    with raises(comm.TimeoutError, f"waiting for ranks? .*{late}"):
        comm.all_reduce(x)
    mark("timed out")
    assert (x == 1).all() and x._version == version
    comm.set_timeout(60)
    comm.all_reduce(x)
    assert (x == WORLD).all()


@pytest.mark.parametrize(
    "size, late, is_first_call",
    [(2, 0, False), (3, 2, True), (4, 1, False), (6, 0, False), (11, 10, False)],
)
def test_a_timeout_fails_one_call_on_every_rank(size, late, is_first_call, job):
    job.run(a_rank_is_late, size, late, is_first_call)


def timeouts_race_with_arrivals():
    import random

    chance, outcomes = random.Random(rank), []
    for number in range(40):
        comm.set_timeout(60)
        comm.barrier()
        x = flow.ones(3, device=device)
        work = None
        if rank == number % WORLD:
            time.sleep(chance.uniform(0, 0.08))
        try:
            work = comm.all_reduce(x, async_op=True)
            work.wait(0.02)
        except comm.TimeoutError:
            pass
        outcomes.append(x[0].item())
    assert set(outcomes) <= {1, WORLD}
    comm.all_gather_object(everyones := [None] * WORLD, outcomes)
    assert everyones == [outcomes] * WORLD


@pytest.mark.parametrize("size", [2, 4, 6])
def test_a_call_succeeds_on_all_ranks_or_on_none(size, job):
    job.run(timeouts_race_with_arrivals, size)


def interrupted_then_repeated():
    comm.barrier()
    x = flow.ones(3, device=device)
    if rank == 1:
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        signal.setitimer(signal.ITIMER_REAL, 0.3)
    if rank == WORLD - 1:
        wait_for_mark("interrupted", [1])
    with raises(KeyboardInterrupt if rank == 1 else comm.PeerError):
        comm.all_reduce(x)
    mark("interrupted")
    comm.all_reduce(x)
    check(x, [WORLD] * 3)


@pytest.mark.parametrize("size", [3, 6])
def test_ctrl_c_fails_one_call_on_every_rank(size, job):
    job.run(interrupted_then_repeated, size)


def survivors_go_on(first, later, delay):
    comm.all_reduce(x := flow.ones(5000, device=device))
    assert (x == WORLD).all()  # On a GPU, a barrier does not wait for that call's work.
    comm.barrier()
    mark("ready")
    if rank == first:
        wait_for_mark("ready", range(WORLD))
        os.kill(os.getpid(), signal.SIGALRM)
    with raises(comm.PeerError, f"rank {first} has exited"):
        comm.barrier()
    mark("noticed")
    if rank in later:
        wait_for_mark("noticed", set(range(WORLD)) - {first})
        signal.setitimer(signal.ITIMER_REAL, delay)
    expected = tuple(sorted(set(range(WORLD)) - {first, *later}))
    while True:
        group = comm.shrink_group()
        try:
            while rank in later:
                time.sleep(1)
            comm.all_reduce(x := flow.full((5000,), float(rank), device=device), group=group)
            break
        except comm.PeerError:
            assert set(group.ranks) > set(expected)
    assert group.ranks == expected and (x == sum(expected)).all()
    with raises(RuntimeError, "shrunk"):
        comm.barrier()
    comm.barrier(group)


@pytest.mark.parametrize(
    "size, first, later, delay",
    [(2, 0, [], 0), (3, 1, [], 0), (4, 0, [1], 1e-5), (6, 2, [0, 1], 1e-3), (6, 0, [1, 5], 0.1)],
)
def test_the_survivors_agree_on_a_new_group(size, first, later, delay, job):
    statuses = dict.fromkeys([first, *later], -signal.SIGALRM)
    job.run(survivors_go_on, size, first, later, delay, statuses=statuses)


def groups_are_freed():
    def holdings():
        with open("/proc/self/maps") as maps:
            return (
                len(open_files()),
                maps.read().count("memfd:"),
                len(os.listdir("/proc/self/task")),
            )

    def use_a_group():
        group = comm.new_group(range(WORLD))
        comm.all_reduce(x := flow.ones(2**15, device=device), group=group, async_op=True)
        comm.destroy_group(group)
        assert (x == WORLD).all()
        comm.barrier()
        return group

    use_a_group()
    before = holdings()
    for _ in range(10):
        group = use_a_group()
    deadline = time.monotonic() + 10
    while any(now > then for now, then in zip(holdings(), before, strict=True)):
        assert time.monotonic() < deadline, (holdings(), before)
        time.sleep(0.01)
    comm.destroy_group(group)
    with raises(RuntimeError, "destroyed"):
        comm.barrier(group)

    group = comm.new_group(range(WORLD))
    if rank == 1:
        comm.destroy_group(group)
    else:
        with raises(comm.PeerError, "rank 1 has destroyed the group"):
            comm.barrier(group)
    comm.barrier()


def test_destroy_group_frees_files_memory_and_threads(job):
    job.run(groups_are_freed, 3)


def destroys_in_a_handler():
    group = comm.new_group(range(WORLD))
    comm.barrier(group)
    if rank == 0:
        signal.signal(signal.SIGALRM, lambda *_: comm.destroy_group(group))
        signal.setitimer(signal.ITIMER_REAL, 0.3)
    else:
        wait_for_mark("refused", [0])
    with raises(RuntimeError, "gave up" if rank else "signal handler"):
        comm.barrier(group)
    mark("refused")
    comm.barrier(group)


def test_a_signal_handler_cannot_destroy_the_group_that_its_thread_waits_in(job):
    job.run(destroys_in_a_handler, 2)
