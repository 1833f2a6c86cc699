"""Who may join a job, and where it listens."""

import contextlib
import os
import random
import socket
import time

import oneflow as flow
import pytest
from oneflow import comm

from rank_support import check, open_files, raises, rank
from ranks import clean_environment, finish, free_port, write_script
from support import run_python


def adds_up():
    comm.all_reduce(x := flow.ones(1))
    check(x, [2])


def is_refused(reason):
    with raises(RuntimeError, "cannot join", reason):
        comm.barrier()


def connect(port):
    for _ in range(600):
        with contextlib.suppress(ConnectionRefusedError):
            return socket.create_connection(("127.0.0.1", port))
        time.sleep(0.05)
    raise AssertionError("the rendezvous never listened")


def test_strays_and_other_jobs_neither_join_nor_stall(plain_job):
    job, port = plain_job, free_port()

    def start(function, rank, *arguments, size=2, token="ours"):
        environment = job.environment(rank, size, port, ONEFLOW_JOB_TOKEN=token)
        return job.started(write_script(job.folder, function, *arguments), [environment])

    with start(adds_up, 0) as first, contextlib.ExitStack() as stack:
        noise = random.Random(0).randbytes
        texts = [
            b"GET / HTTP/1.1\r\n\r\n",
            b"\xff" * 64,
            b"\x00" * 64,
            b"\x40\x00\x00\x00" + noise(64),
            b"\x09",
        ]
        for text in [*texts, *[b""] * 300]:
            stack.enter_context(connect(port)).sendall(text)
        for reason, options in [
            ("ONEFLOW_JOB_TOKEN", {"rank": 1, "token": "theirs"}),
            ("ONEFLOW_JOB_TOKEN", {"rank": 1, "token": ""}),
            ("has 2 ranks", {"rank": 1, "size": 3}),
        ]:
            with start(is_refused, options.pop("rank"), reason, **options) as stranger:
                finish(stranger)
        with start(adds_up, 1) as second:
            finish(first + second)


def lists_its_sockets():
    from pathlib import Path

    comm.all_reduce(flow.ones(1))
    ours = {os.path.realpath(fd).rpartition("[")[2][:-1] for fd in Path("/proc/self/fd").iterdir()}
    for table in ("/proc/net/tcp", "/proc/net/tcp6"):
        rows = Path(table).read_text().splitlines()[1:] if Path(table).exists() else []
        print(*(row.split()[1].split(":")[0] for row in rows if row.split()[9] in ours))
    comm.barrier()


def test_a_job_on_one_host_uses_only_loopback_whatever_its_address(job):
    place = {"MASTER_ADDR": "192.0.2.1", "LOCAL_WORLD_SIZE": 2, "ONEFLOW_JOB_TOKEN": ""}
    outputs = job.run(lists_its_sockets, 2, **place)
    assert set(" ".join(outputs).split()) == {"0100007F"}


def prints_the_mode_of_its_shared_memory():
    import contextlib
    import threading

    # It takes privileges to reach the file through its mapping, but none through the leader's
    # descriptor. That is open only during a group's first call, so a thread watches for it.
    caught = []

    def catch():
        while not caught:
            for path in (path for path, file in open_files().items() if "memfd:oneflow" in file):
                with contextlib.suppress(FileNotFoundError):
                    copy = os.open(path, os.O_PATH)
                    if "memfd:oneflow" in os.readlink(f"/proc/self/fd/{copy}"):
                        caught.append(copy)

    if rank == 0:
        threading.Thread(target=catch, daemon=True).start()
    for _ in range(500):
        comm.all_reduce(count := flow.tensor(len(caught)), group=comm.new_group([0, 1]))
        if count.item() > 0:
            break
    comm.barrier()
    if rank == 0:
        print(oct(os.fstat(caught[0]).st_mode & 0o777))


def test_only_its_owner_can_open_the_shared_memory(plain_job):
    assert plain_job.run(prints_the_mode_of_its_shared_memory, 2)[0] == "0o600\n"


@pytest.mark.parametrize(
    "variables, message",
    [
        (
            {"RANK": 1, "WORLD_SIZE": 2, "MASTER_ADDR": "192.0.2.1", "MASTER_PORT": 1},
            "set ONEFLOW_JOB_TOKEN",
        ),
        ({"RANK": 1, "WORLD_SIZE": 2}, "need MASTER_ADDR and MASTER_PORT"),
        ({"RANK": 2, "WORLD_SIZE": 2}, "RANK must be an integer in [0, 1]"),
        ({"WORLD_SIZE": 2}, "RANK must be set"),
        ({"RANK": 0, "WORLD_SIZE": "many"}, "WORLD_SIZE must be an integer"),
    ],
)
def test_a_job_that_cannot_start_says_why(variables, message):
    code = "import oneflow\ntry: oneflow.comm.barrier()\nexcept Exception as error: print(error)"
    assert message in run_python(code, env=clean_environment(**variables))


def test_a_port_that_is_taken(plain_job):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        environment = plain_job.environment(0, 2, taken.getsockname()[1])
        with plain_job.started(write_script(plain_job.folder, adds_up), [environment]) as alone:
            assert "needs a free MASTER_PORT" in finish(alone, {0: 1})[0]
