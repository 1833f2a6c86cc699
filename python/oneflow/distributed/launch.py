"""Starts this host's ranks of a job."""

import argparse
import os
import secrets
import sys
from pathlib import Path

from oneflow import _C
from oneflow.distributed._workers import Workers

_USUAL_PORT = 29500


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m oneflow.distributed.launch", description=__doc__, allow_abbrev=False
    )

    def spellings(name: str) -> list[str]:
        return list(dict.fromkeys([f"--{name}", f"--{name.replace('_', '-')}"]))

    add = parser.add_argument
    add(*spellings("nproc_per_node"), type=int, default=1, help="the ranks on each host")
    add("--nnodes", type=int, default=1, help="the number of hosts")
    add(*spellings("node_rank"), type=int, default=0, help="this host's number, from 0")
    add(*spellings("master_addr"), default="127.0.0.1", help="the address of host 0")
    add(
        *spellings("master_port"),
        type=int,
        help=f"a free port there; by default any for one host, and {_USUAL_PORT} for more",
    )
    add(
        *spellings("max_restarts"),
        type=int,
        default=0,
        help="how many times to start all the ranks again after a failure",
    )
    add(
        *spellings("max_failures"),
        type=int,
        default=0,
        help="how many of this host's ranks may fail while the others go on",
    )
    add("-m", "--module", action="store_true", help="runs SCRIPT as `python -m` does")
    add(*spellings("no_python"), action="store_true", help="runs SCRIPT as a program")
    add(
        *spellings("redirect_stdout_and_stderr"),
        action="store_true",
        help="to files under LOGDIR/local_rank_N",
    )
    add("--logdir", type=Path, default=Path("log"))
    add("script", metavar="SCRIPT")
    add("arguments", nargs=argparse.REMAINDER, metavar="ARGUMENTS")
    options = parser.parse_args()
    if min(options.nproc_per_node, options.nnodes) < 1:
        parser.error("--nproc_per_node and --nnodes must be at least 1")
    if not 0 <= options.node_rank < options.nnodes:
        parser.error(f"--node_rank must be in [0, {options.nnodes - 1}]")
    if options.master_port is not None and not 1 <= options.master_port <= 65535:
        parser.error("--master_port must be in [1, 65535]")
    if min(options.max_restarts, options.max_failures) < 0:
        parser.error("--max_restarts and --max_failures must not be negative")
    if options.module and options.no_python:
        parser.error("--module and --no_python exclude each other")
    return options


def _job_environment(options: argparse.Namespace, attempt: int) -> dict[str, str]:
    """What all the ranks get. On host 0, the launcher serves their rendezvous."""
    is_one_host = options.nnodes == 1
    host = "127.0.0.1" if is_one_host else options.master_addr
    port = options.master_port or (0 if is_one_host else _USUAL_PORT)
    token = os.environ.get("ONEFLOW_JOB_TOKEN") or (secrets.token_hex(16) if is_one_host else "")
    world_size = options.nnodes * options.nproc_per_node
    if options.node_rank == 0:
        port = options.master_port = _C._serve_rendezvous(host, port, world_size, token, attempt)
    values = {
        "MASTER_ADDR": host,
        "MASTER_PORT": port,
        "WORLD_SIZE": world_size,
        "LOCAL_WORLD_SIZE": options.nproc_per_node,
        "GROUP_RANK": options.node_rank,
        "GROUP_WORLD_SIZE": options.nnodes,
        "ONEFLOW_SERVED_PORT": port,
        "ONEFLOW_JOB_TOKEN": token,
        "ONEFLOW_RESTART_COUNT": attempt,
    }
    # Each rank would otherwise start a thread for every core.
    defaults = {"OMP_NUM_THREADS": "1"} if options.nproc_per_node > 1 else {}
    if is_one_host:
        # NCCL would otherwise listen on a network interface. It has no other way to be told.
        defaults["NCCL_SOCKET_IFNAME"] = "=lo"
    return {**defaults, **os.environ, **{name: str(value) for name, value in values.items()}}


def _start_ranks(options: argparse.Namespace, attempt: int, workers: Workers) -> None:
    python = [] if options.no_python else [sys.executable, "-u", *["-m"] * options.module]
    command = [*python, options.script, *options.arguments]
    environment = _job_environment(options, attempt)
    for local_rank in range(options.nproc_per_node):
        rank = options.node_rank * options.nproc_per_node + local_rank
        logs = options.logdir / f"local_rank_{local_rank}"
        workers.start(
            rank,
            command,
            {**environment, "RANK": str(rank), "LOCAL_RANK": str(local_rank)},
            logs if options.redirect_stdout_and_stderr else None,
            appends=attempt > 0,
        )


def main() -> int:
    options = _parse_arguments()
    try:
        for attempt in range(options.max_restarts + 1):
            if attempt > 0:
                print(f"launch: restart {attempt} of {options.max_restarts}", file=sys.stderr)
            with Workers() as workers:
                _start_ranks(options, attempt, workers)
                status = workers.supervise(_C._report_exit, options.max_failures)
            if status == 0 or workers.was_signaled:
                break
        return status
    except (OSError, RuntimeError, ValueError) as error:
        print(f"launch: error: {error}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
