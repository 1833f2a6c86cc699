"""python -m oneflow.distributed.launch."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import oneflow as flow
import pytest
from oneflow import comm

from rank_support import raises, rank
from ranks import clean_environment, finish, free_port, write_script

EXAMPLE = Path(__file__).parents[3] / "examples/all_reduce.py"


def launch(*arguments, **variables):
    command = [sys.executable, "-m", "oneflow.distributed.launch", *map(str, arguments)]
    return subprocess.Popen(
        command,
        env=clean_environment(**variables),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def reports():
    comm.all_reduce(x := flow.tensor(rank))
    place = rank, flow.env.get_world_size(), flow.env.get_local_rank(), flow.env.get_node_size()
    os.write(1, f"{place} {x.item()} {sys.argv[1:]}\n".encode())


def test_two_jobs_at_once_each_find_a_port(tmp_path):
    script = write_script(tmp_path, reports)
    jobs = [
        launch("--nproc_per_node", 2, script, "--nnodes", "-m"),
        launch("--nproc-per-node=3", script),
    ]
    first, second = (sorted(output.splitlines()) for output in finish(jobs))
    assert first == [f"({r}, 2, {r}, 1) 1 ['--nnodes', '-m']" for r in range(2)]
    assert second == [f"({r}, 3, {r}, 1) 3 []" for r in range(3)]


def test_two_nodes_with_logs(tmp_path):
    script, port = write_script(tmp_path, reports), free_port()
    flags = [
        "--nnodes",
        2,
        "--nproc_per_node",
        2,
        "--master-port",
        port,
        "--redirect_stdout_and_stderr",
    ]
    finish(
        [launch(*flags, "--node_rank", n, "--logdir", tmp_path / str(n), script) for n in (1, 0)]
    )
    assert (tmp_path / "1/local_rank_1/stdout").read_text() == "(3, 4, 1, 2) 6 []\n"


def test_the_example_under_the_launcher_and_alone():
    output = finish([launch("--nproc_per_node", 3, EXAMPLE)])[0]
    assert "the sum over 3 ranks is [6.0, 6.0]" in output
    assert "the ranks disagree on the shape" in output
    alone = subprocess.check_output([sys.executable, EXAMPLE], env=clean_environment(), text=True)
    assert alone == "the sum over 1 ranks is [1.0, 1.0]\n"


def test_modules_and_programs():
    assert (
        finish([launch("-m", "platform"), launch("--no-python", "printenv", "WORLD_SIZE")])[1]
        == "1\n"
    )


def ranks_that_never_come():
    if rank == 1:
        comm.send(flow.ones(1), 2)
        with raises(comm.PeerError, "rank 0 has exited"):
            comm.recv(0)
    elif rank == 2:
        comm.recv(1)


def test_nobody_waits_for_a_rank_that_exits_before_it_comes(tmp_path):
    finish([launch("--nproc_per_node", 3, write_script(tmp_path, ranks_that_never_come))])


def lingers(failing):
    import subprocess

    child = subprocess.Popen(["sleep", "100"])
    comm.barrier()
    os.write(1, f"{os.getpid()} {child.pid}\n".encode())
    if rank == failing:
        sys.exit(7)
    if rank == 0 and failing is not None:
        comm.barrier()
    time.sleep(100)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def assert_gone(pids):
    deadline = time.monotonic() + 10
    while any(map(is_running, pids)):
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_the_first_failure_is_reported_and_nothing_is_left(tmp_path):
    job = launch("--nproc_per_node", 3, write_script(tmp_path, lingers, 1))
    pids = [pid for _ in range(3) for pid in job.stdout.readline().split()]
    output = finish([job], {0: 7})[0]
    assert "PeerError: rank 1 has exited" in output
    assert output.endswith("launch: rank 1 failed first: it exited with status 7\n")
    assert_gone(pids)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_signals_are_passed_on(number, tmp_path):
    with launch("--nproc_per_node", 2, write_script(tmp_path, lingers, None)) as job:
        ranks, children = zip(*(job.stdout.readline().split() for _ in range(2)), strict=True)
        job.send_signal(number)
        assert job.wait(30) == (-number if number == signal.SIGKILL else 128 + number)
        assert_gone(ranks + children)


@pytest.mark.parametrize(
    "arguments, status, message",
    [
        (["--nproc_per_node", 0, "a.py"], 2, "at least 1"),
        (["--node_rank", 1, "a.py"], 2, "--node_rank must be"),
        (["--nnodes", 2, "--master_addr", "192.0.2.1", "a.py"], 1, "ONEFLOW_JOB_TOKEN"),
        (["--no_python", "/no/such/program"], 1, "No such file"),
    ],
)
def test_mistakes(arguments, status, message):
    assert message in finish([launch(*arguments)], {0: status})[0]


@pytest.mark.parametrize("given, expected", [({}, "=lo"), ({"NCCL_SOCKET_IFNAME": "ib0"}, "ib0")])
def test_on_one_host_nccl_is_kept_to_loopback(given, expected):
    launch = [sys.executable, "-m", "oneflow.distributed.launch", "--no_python"]
    environment = {k: v for k, v in clean_environment().items() if not k.startswith("NCCL_")}
    printed = subprocess.check_output(
        [*launch, "printenv", "NCCL_SOCKET_IFNAME"], env=environment | given, text=True
    )
    assert printed.strip() == expected


def fails_at_first(failures):
    attempt = int(os.environ["ONEFLOW_RESTART_COUNT"])
    comm.barrier()
    if rank == attempt % 2 and attempt < failures:
        sys.exit(7)
    comm.all_reduce(x := flow.tensor(1))
    os.write(1, f"attempt {attempt} has {x.item()} ranks\n".encode())


def test_the_ranks_are_restarted_up_to_a_limit(tmp_path):
    script = write_script(tmp_path, fails_at_first, 2)
    jobs = [launch("--nproc_per_node", 2, "--max_restarts", limit, script) for limit in (2, 1)]
    enough, too_few = finish(jobs, {1: 7})
    assert enough.count("attempt 2 has 2 ranks") == 2 and "restart 2 of 2" in enough
    assert "has 2 ranks" not in too_few


def test_two_nodes_restart_together(tmp_path):
    script = write_script(tmp_path, fails_at_first, 2)
    flags = ["--nnodes", 2, "--master_port", free_port(), "--max-restarts", 2]
    for output in finish([launch(*flags, "--node_rank", node, script) for node in range(2)]):
        assert "attempt 2 has 2 ranks" in output


def test_a_signal_is_not_followed_by_a_restart(tmp_path):
    with launch("--max_restarts", 3, write_script(tmp_path, lingers, None)) as job:
        job.stdout.readline()
        job.terminate()
        assert "restart" not in finish([job], {0: 128 + signal.SIGTERM})[0].replace("restarts", "")


def outlives_a_failure():
    comm.barrier()
    if rank == 0:
        sys.exit(7)
    os.write(1, f"{comm.shrink_group().ranks}\n".encode())


def test_survivors_may_finish_the_job(tmp_path):
    script = write_script(tmp_path, outlives_a_failure)
    output = finish([launch("--nproc_per_node", 3, "--max_failures", 1, script)])[0]
    assert output.count("(1, 2)") == 2 and "rank 0 exited with status 7" in output
    finish([launch("--max_failures", 1, script)], {0: 7})
