"""Jobs on several hosts, which are network namespaces."""

import contextlib
import signal
import subprocess

import numpy as np
import oneflow as flow
import pytest
import test_comm
import test_comm_mismatch
from oneflow import comm

from benchmarks.comm.network import FIRST_ADDRESS, INTERFACE, network
from rank_support import WORLD, check, mark, open_files, raises, rank, wait_for_mark
from ranks import finish, write_script


@pytest.fixture
def hosts(device):
    if device != "cpu":
        pytest.skip("these transports are for tensors on the CPU")
    with contextlib.ExitStack() as stack:
        try:
            made = stack.enter_context(network(4))
        except (OSError, subprocess.CalledProcessError):
            pytest.skip("needs network namespaces and bridges")
        yield made


@pytest.fixture
def started(hosts, plain_job):
    """Starts a function with rank `i` on the host `places[i]`."""

    def start(function, places, *arguments):
        variables = {"MASTER_ADDR": FIRST_ADDRESS, "GLOO_SOCKET_IFNAME": f"{INTERFACE},lo"}
        size = len(places)
        return plain_job.started(
            write_script(plain_job.folder, function, *arguments),
            [plain_job.environment(r, size, 29500, **variables) for r in range(size)],
            [hosts.prefix(int(host)) for host in places],
        )

    return start


@pytest.mark.parametrize("places", ["00112", "012301", "0001"])
@pytest.mark.parametrize(
    "function",
    [
        test_comm.reductions,
        test_comm.movements,
        test_comm.more_than_the_staging_holds,
        test_comm_mismatch.disagreements,
    ],
)
def test_the_results_are_those_of_one_host(function, places, started):
    with started(function, places) as processes:
        finish(processes)


def bits_nans_and_halves():
    def term(of_rank, size):
        return np.random.default_rng(of_rank).standard_normal(size, np.float32)

    for size in (1, 5000, 2**20 + 3):
        first, second = flow.tensor(term(rank, size)), flow.tensor(term(rank, size))
        comm.all_reduce(first)
        comm.all_reduce(second, async_op=True).wait()
        comm.all_gather_into_tensor(everyones := flow.empty(WORLD, size), first)
        assert (everyones == second).all()
        exact = sum(term(r, size).astype(float) for r in range(WORLD))
        np.testing.assert_allclose(first, exact, atol=1e-5)

        for op in ("max", "min"):
            comm.all_reduce(x := flow.full((size,), flow.nan if rank == size % WORLD else 1.0), op)
            assert x.isnan().all()
        # Each host's own sum overflows, or rounds away the small terms, unless it is kept wide.
        big = 60000.0 if rank < WORLD // 2 else -60000.0
        comm.all_reduce(x := flow.full((size,), big, dtype=flow.half))
        assert (x == 0).all()
        small = [256.0, *[1.0] * (WORLD - 2), -256.0][rank]
        comm.all_reduce(x := flow.full((size,), small, dtype=flow.bfloat16))
        assert (x == WORLD - 2).all()
        with flow.exact_reductions():
            comm.all_reduce(x := flow.full((size,), [1e30, *[1.0] * (WORLD - 2), -1e30][rank]))
        assert (x == WORLD - 2).all()


@pytest.mark.parametrize("places", ["001122", "00001111"])
def test_the_rules_for_bits_nans_and_halves_hold(places, started):
    with started(bits_nans_and_halves, places) as processes:
        finish(processes)


def sums(count):
    for number in range(count):
        comm.all_reduce(x := flow.arange(2.0**20) % 1000 + number)
        check(x, (np.arange(2**20) % 1000 + number) * WORLD)


def test_an_element_crosses_the_network_once_for_each_host(hosts, started):
    with started(sums, "00001111", 4) as processes:
        finish(processes)
    least = 4 * 2 * 4 * 2**20  # Calls, hosts, and the tensor's bytes.
    assert least < hosts.bytes_sent() < 1.1 * least


def test_lost_packets_change_no_result(hosts, started):
    try:
        for host in range(3):
            hosts.throttle(host, rate="400mbit", queue="70kb")
    except subprocess.CalledProcessError:
        pytest.skip("needs the token bucket filter")
    with started(sums, "001122", 2) as processes:
        finish(processes)
    assert sum(map(hosts.dropped_packets, range(3))) > 0


def cut_off(absent):
    comm.all_reduce(x := flow.ones(2**21))
    check(x[[0, -1]], [WORLD] * 2)
    comm.barrier()
    comm.set_timeout(2)
    print("connected", flush=True)
    with raises(comm.TimeoutError, "waiting for rank" + (absent if rank == 0 else "")):
        while True:
            comm.all_reduce(x, "max")
    mark("timed out")
    wait_for_mark("timed out", range(WORLD))


@pytest.mark.parametrize("places, absent", [("012", " 2$"), ("001122", "s? [45](, 5)?$")])
def test_a_host_that_is_cut_off_is_named(places, absent, hosts, started):
    with started(cut_off, places, absent) as processes:
        for process in processes:
            assert process.stdout.readline() == "connected\n", process.communicate()[0]
        hosts.cut_off(2)
        finish(processes)


def dies_in_a_transfer(victim):
    comm.all_reduce(x := flow.ones(2**22), "max")
    comm.barrier()
    if rank == victim:
        signal.setitimer(signal.ITIMER_REAL, 0.3)
    with raises(comm.PeerError, f"rank {victim} has exited"):
        while True:
            comm.all_reduce(x, "max")
    comm.all_reduce(x := flow.ones(2**20), group=comm.shrink_group())
    assert (x == WORLD - 1).all()


@pytest.mark.parametrize("victim", [0, 3])
def test_the_hosts_go_on_after_a_death(victim, started):
    with started(dies_in_a_transfer, "001122", victim) as processes:
        finish(processes, {victim: -signal.SIGALRM})


def reports_whether_it_uses_gloo():
    def event_loops():
        return [*open_files().values()].count("anon_inode:[eventpoll]")

    comm.barrier()
    before = event_loops()
    comm.all_reduce(x := flow.ones(2**18))
    assert (x == WORLD).all()
    print(event_loops() - before)


def test_only_the_first_rank_of_each_host_is_connected_by_gloo(started):
    with started(reports_whether_it_uses_gloo, "000001111122") as processes:
        assert "".join(finish(processes)).split() == [*"100001000010"]
