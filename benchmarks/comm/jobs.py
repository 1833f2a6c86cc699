"""Runs a benchmark's module as the ranks of a job, and prints the results."""

import json
import os
import secrets
import socket
import subprocess
import sys
from collections.abc import Sequence
from typing import Any

from benchmarks.comm.network import FIRST_ADDRESS, INTERFACE, Network

ROUNDS = 5


def await_start() -> None:
    """A rank calls it once it has loaded its libraries. It returns on all ranks together."""
    print("ready", flush=True)
    sys.stdin.readline()


def report(results: list[float]) -> None:
    if os.environ.get("RANK", os.environ.get("OMPI_COMM_WORLD_RANK")) == "0":
        print(json.dumps(results), flush=True)


def run_job(
    command: Sequence[str], ranks: int, hosts: Network | None = None, **variables: str
) -> list[float]:
    """Returns what rank 0 reports. The ranks are divided equally among any `hosts`."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    environment = {
        **os.environ, "WORLD_SIZE": str(ranks), "MASTER_PORT": str(port), "OMP_NUM_THREADS": "1",
        "MASTER_ADDR": FIRST_ADDRESS if hosts else "127.0.0.1",
        "GLOO_SOCKET_IFNAME": INTERFACE if hosts else "lo",
        "ONEFLOW_JOB_TOKEN": secrets.token_hex(16), **variables,
    }  # fmt: skip
    processes: list[Any] = [
        subprocess.Popen(
            [*(hosts.prefix(rank * len(hosts.hosts) // ranks) if hosts else ()), *command],
            env={**environment, "RANK": str(rank)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        for rank in range(ranks)
    ]
    for process in processes:
        while process.stdout.readline() not in ("ready\n", ""):
            pass
    for process in processes:
        process.stdin.close()
    outputs = [process.stdout.read() for process in processes]
    if any(process.wait() for process in processes):
        sys.exit(f"{' '.join(command)} failed")
    return list(json.loads(outputs[0].splitlines()[-1]))


def print_table(heads: Sequence[str], rows: dict[str, Any]) -> None:
    print(f"| {' | '.join(heads)} |\n| --- |{' --: |' * (len(heads) - 1)}")
    for label, numbers in rows.items():
        cells = (f"{each:,.{int(each < 100) + int(each < 10)}f}" for each in numbers)
        print(f"| {label} | {' | '.join(cells)} |")
    print(flush=True)
