"""Runs a function in several processes, as the ranks of one job on loopback."""

import contextlib
import inspect
import os
import secrets
import socket
import subprocess
import sys
import textwrap
from dataclasses import dataclass, field
from pathlib import Path

EXAMPLES = Path(__file__).parents[3] / "examples"

# The function sees these names, and none from its own module.
_PRELUDE = """
import os, signal, sys, time
import numpy as np, oneflow as flow
from oneflow import comm
from rank_support import *
"""


def free_port():
    """A port on loopback that the system will give to no other program for the next minute.

    A closed connection keeps the port in TIME_WAIT. A listener can still bind it by its number, if
    it sets SO_REUSEADDR.
    """
    with socket.create_server(("127.0.0.1", 0)) as server:
        with socket.create_connection(server.getsockname()) as client:
            server.accept()[0].close()
            client.recv(1)  # The side that closes first is the one that enters TIME_WAIT.
        return server.getsockname()[1]


def clean_environment(**extra):
    """This process's environment, without the variables of any job that it is itself a part of."""
    launchers = (
        "RANK", "WORLD_SIZE", "LOCAL_", "GROUP_", "MASTER_", "OMPI_", "SLURM_", "TORCHELASTIC_",
        "ONEFLOW_JOB_TOKEN", "ONEFLOW_MASTER_PORT", "ONEFLOW_SERVED_PORT",
    )  # fmt: skip
    kept = {name: value for name, value in os.environ.items() if not name.startswith(launchers)}
    path = os.pathsep.join([os.path.dirname(__file__), kept.get("PYTHONPATH", "")])
    return {
        **kept,
        "PYTHONPATH": path,
        "OPENBLAS_NUM_THREADS": "1",
        **{n: str(v) for n, v in extra.items()},
    }


def nccl_on_one_gpu(rank):
    """To NCCL, ranks that share one GPU must look like different hosts, here on loopback."""
    return {
        "NCCL_HOSTID": f"rank{rank}", "NCCL_SOCKET_IFNAME": "=lo", "NCCL_IB_DISABLE": 1,
        "NCCL_RAS_ENABLE": 0,
    }  # fmt: skip


def run_example(name, ranks, *arguments, **extra):
    """What the example prints under our launcher."""
    launch = [sys.executable, "-m", "oneflow.distributed.launch", "--nproc_per_node", str(ranks)]
    # Only the launcher knows a worker's rank.
    name_host = ["--no_python", "sh", "-c", 'NCCL_HOSTID=rank$RANK exec "$@"', "sh"]
    command = [*launch, *name_host, sys.executable, EXAMPLES / name, *arguments]
    environment = clean_environment(**nccl_on_one_gpu(0), **extra)
    return subprocess.check_output(command, env=environment, text=True, timeout=120)


def write_script(folder, function, *arguments):
    script = folder / f"{function.__name__}.py"
    source = textwrap.dedent(inspect.getsource(function))
    script.write_text(f"{_PRELUDE}\n{source}\n{function.__name__}(*{arguments!r})\n")
    return script


@dataclass
class Job:
    folder: object
    device: str
    shares_memory: bool
    # A dead rank's port may pass to a rank of another test's job, which must then reject us.
    token: str = field(default_factory=secrets.token_hex)

    def environment(self, rank, size, port, **extra):
        return clean_environment(
            **{
                "RANK": rank, "WORLD_SIZE": size, "MASTER_ADDR": "127.0.0.1", "MASTER_PORT": port,
                "ONEFLOW_COMM_SHARED_MEMORY": int(self.shares_memory), "TEST_DEVICE": self.device,
                "ONEFLOW_JOB_TOKEN": self.token, "TMPDIR": self.folder,
                **nccl_on_one_gpu(rank), **extra,
            }
        )  # fmt: skip

    @contextlib.contextmanager
    def started(self, script, environments, prefixes=None):
        """The processes. Those that are left at the end are killed."""
        with contextlib.ExitStack() as stack:
            processes = []
            for number, environment in enumerate(environments):
                command = [*(prefixes[number] if prefixes else []), sys.executable, script]
                process = subprocess.Popen(
                    command,
                    env=environment,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT,
                    text=True,
                )
                stack.enter_context(process)
                stack.callback(process.kill)
                processes.append(process)
            yield processes

    def run(self, function, size, *arguments, statuses=None, prefix=(), **extra):
        """What each rank has printed. Each must end well, or as `statuses` has it."""
        script, port = write_script(self.folder, function, *arguments), free_port()
        environments = [self.environment(rank, size, port, **extra) for rank in range(size)]
        with self.started(script, environments, [prefix] * size) as processes:
            return finish(processes, statuses)


def finish(processes, statuses=None):
    outputs = [process.communicate(timeout=120)[0] for process in processes]
    expected = [(statuses or {}).get(rank, 0) for rank in range(len(processes))]
    found = [process.returncode for process in processes]
    assert found == expected, "\n---\n".join([f"The exit statuses are {found}.", *outputs])
    return outputs
