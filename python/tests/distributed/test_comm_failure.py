"""Ranks that exit, never come or are interrupted."""

import os
import signal
import subprocess
import time

import oneflow as flow
import pytest
from oneflow import comm

from rank_support import WORLD, check, device, mark, open_files, raises, rank, wait_for_mark


def a_rank_ends(victim, how):
    x = flow.ones(2**20 if device == "cpu" else 2**10, device=device)
    comm.all_reduce(x, "max")
    x.sum().item()
    with open("/proc/self/maps") as maps:
        in_use = {*maps.read().split(), *open_files().values()}
    print(*(path for path in in_use if path.startswith("/dev/shm/")), flush=True)
    if rank == victim:
        comm.barrier()
        if how == "returns":
            return
        if how == "leaves a child" and os.fork() == 0:
            # The child lives until the others have noticed the death, so it must not hide it.
            os.closerange(0, 3)
            try:
                wait_for_mark("noticed", set(range(WORLD)) - {victim})
            finally:
                os._exit(0)
        signal.setitimer(signal.ITIMER_REAL, 0.15)
        if how != "is killed in a transfer":
            time.sleep(60)
    with raises(comm.PeerError, f"rank {victim} has exited"):
        if rank != victim:
            comm.barrier()
        while True:
            comm.all_reduce(x, "max")
            assert x[-1].item() == 1
    mark("noticed")
    with raises(comm.PeerError, f"rank {victim} has exited"):
        comm.barrier()
    assert (x + 1).shape == x.shape


@pytest.fixture
def private_shm(tmp_path):
    """An empty folder, and a prefix that runs a command with that folder as its /dev/shm.

    The prefix is empty if this user may not create a mount namespace.
    """
    folder = tmp_path / "shm"
    folder.mkdir()
    prefix = ["unshare", "--mount", "sh", "-c", 'mount --bind "$0" /dev/shm && exec "$@"', folder]
    try:
        subprocess.run([*prefix, "true"], check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        prefix = []
    return folder, prefix


@pytest.mark.parametrize("size, victim", [(2, 0), (3, 1), (6, 0), (6, 5)])
@pytest.mark.parametrize("how", ["returns", "is killed in a transfer", "leaves a child"])
def test_every_other_rank_names_one_that_has_ended(how, size, victim, job, private_shm):
    folder, prefix = private_shm
    statuses = {victim: 0 if how == "returns" else -signal.SIGALRM}
    outputs = job.run(a_rank_ends, size, victim, how, statuses=statuses, prefix=prefix)
    # The job leaves nothing in /dev/shm. Other programs use that folder too, so without a private
    # one, the job's files are those that its ranks had mapped or open.
    assert not os.listdir(folder)
    used = [word for word in " ".join(outputs).split() if word.startswith("/dev/shm/")]
    assert not [path for path in used if os.path.exists(path)]


def a_death_while_the_leader_is_busy():
    comm.barrier()
    if rank == WORLD - 1:
        signal.setitimer(signal.ITIMER_REAL, 0.1)
    if rank == 0:
        wait_for_mark("noticed", range(1, WORLD - 1))
    with raises(comm.PeerError, f"rank {WORLD - 1} has exited"):
        comm.barrier()
        # The others had all entered that call, so the leader may pass it before it hears the news.
        assert rank == 0
        comm.barrier()
    mark("noticed")


@pytest.mark.parametrize("size", [3, 6])
def test_a_death_is_noticed_while_another_rank_is_awaited(size, job):
    job.run(a_death_while_the_leader_is_busy, size, statuses={size - 1: -signal.SIGALRM})


def a_rank_stays_away(absent, has_come_before):
    if has_come_before:
        comm.barrier()
    present = set(range(WORLD)) - {absent}
    if rank == absent:
        wait_for_mark("timed out", present if has_come_before else [])
        return
    # A rank that is slow to start must not be taken for the absent one.
    mark("started")
    wait_for_mark("started", present)
    comm.set_timeout(2.5)
    with raises(comm.TimeoutError, f"waiting for rank {absent}(;|$)"):
        comm.barrier()
    mark("timed out")
    wait_for_mark("timed out", present)


@pytest.mark.parametrize(
    "size, absent, has_come_before", [(2, 0, False), (3, 2, False), (5, 3, True)]
)
def test_a_timeout_names_the_rank_that_did_not_come(size, absent, has_come_before, job):
    job.run(a_rank_stays_away, size, absent, has_come_before)


def interrupted():
    comm.barrier()
    if rank == 0:
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        signal.setitimer(signal.ITIMER_REAL, 1)
        start = time.process_time()
        with raises(KeyboardInterrupt):
            comm.barrier()
        assert time.process_time() - start < 0.5, "a waiting rank must sleep"
        mark("interrupted")
        comm.send(flow.ones(1), 1)
    else:
        wait_for_mark("interrupted", [0])
        check(comm.recv(0), [1])
        with raises(comm.PeerError, "rank 0 gave up barrier.*KeyboardInterrupt"):
            comm.barrier()


def test_ctrl_c_ends_a_wait_and_the_others_are_told(job):
    job.run(interrupted, 2)


def forked():
    comm.barrier()
    if os.fork() == 0:
        with raises(RuntimeError, "fork"):
            comm.barrier()
        raise SystemExit
    assert os.wait()[1] == 0
    comm.all_reduce(x := flow.ones(1))
    check(x, [WORLD])


def test_a_forked_child_is_refused_and_does_no_harm(job):
    job.run(forked, 2)


def a_connection_breaks(delay):
    import pathlib
    import socket
    import threading

    def sockets():
        return {
            int(each.name) for each in pathlib.Path("/proc/self/fd").iterdir() if each.is_socket()
        }

    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    comm.barrier()
    time.sleep(0.1)
    before, x = sockets(), flow.ones(1 << 23)
    comm.all_reduce(x, "max")
    comm.barrier()  # No connection may break while a rank is still in the call above.
    for each in sockets() - before if rank == 0 else []:
        connection = socket.socket(fileno=os.dup(each))
        threading.Timer(delay, connection.shutdown, [socket.SHUT_RDWR]).start()
    with raises(comm.PeerError, "connection to rank . failed"):
        while True:
            comm.all_reduce(x, "max")


@pytest.mark.parametrize("delay", [0.03, 0.05, 0.07, 0.09])
def test_a_connection_that_breaks_between_live_ranks_is_noticed(delay, plain_job):
    plain_job.shares_memory = False
    plain_job.run(a_connection_breaks, 2, delay)


def descriptors_run_out():
    import resource

    resource.setrlimit(resource.RLIMIT_NOFILE, (40 + rank,) * 2)
    with raises(RuntimeError, "Too many open files"):
        while True:
            comm.all_reduce(flow.ones(4096), group=comm.new_group([0, 1]))
    comm.barrier()


def test_running_out_of_descriptors_is_an_error(plain_job):
    plain_job.shares_memory = False
    plain_job.run(descriptors_run_out, 2)
