"""Times all_reduce beside torch.distributed and Open MPI, and prints tables in Markdown."""

import argparse
import atexit
import itertools
import json
import os
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

_SIZES = {"4 B": 4, "4 KiB": 4 << 10, "1 MiB": 1 << 20, "64 MiB": 64 << 20}
_TABLES = ["pair", "crowd", "mpi", "growth"]
_ROUNDS = 5
_TIMINGS = 5
_TIMING_SECONDS = 0.05
_OURS, _OURS_ON_TCP, _TORCH, _MPI = "oneflow", "oneflow on TCP", "torch", "Open MPI"

# Each gives a function that sums a NumPy array over the ranks, in place.
Binder = Callable[[Any], Callable[[], Any]]


def _open(library: str) -> Binder:
    if library == _MPI:
        from mpi4py import MPI

        return lambda array: partial(MPI.COMM_WORLD.Allreduce, MPI.IN_PLACE, array)
    if library == _TORCH:
        import torch

        torch.distributed.init_process_group("gloo")
        atexit.register(torch.distributed.destroy_process_group)
        return lambda array: partial(torch.distributed.all_reduce, torch.from_numpy(array))
    import oneflow as flow

    return lambda array: partial(flow.comm.all_reduce, flow.from_numpy(array))


def _time_calls(call: Callable[[], Any], bind: Binder) -> float:
    """The median seconds of a call, with the same number of calls on every rank."""

    def seconds(calls: int) -> float:
        start = time.perf_counter()
        for _ in range(calls):
            call()
        return (time.perf_counter() - start) / calls

    seconds(2)
    totals = np.array([seconds(3), 1])
    bind(totals)()
    calls = max(int(_TIMING_SECONDS * totals[1] / totals[0]), 2)
    return statistics.median(seconds(calls) for _ in range(_TIMINGS))


def _be_a_rank(library: str, sizes: Sequence[int]) -> None:
    bind = _open(library)
    print("ready", flush=True)
    if library != _MPI:
        sys.stdin.readline()
    start, ranks = time.perf_counter(), np.ones(1, np.float32)
    bind(ranks)()
    results = [time.perf_counter() - start]
    # The distance between the cores matters, and on a shared machine it changes between jobs. So
    # Open MPI and we take turns in the same processes.
    binders = [bind, _open(_OURS)] if library == _MPI else [bind]
    for size, bind in itertools.product(sizes, binders):
        array = np.ones(size // 4, np.float32)
        call = bind(array)
        call()
        assert (array == ranks[0]).all() and ranks[0] > 1
        array[:] = 0
        results.append(_time_calls(call, bind))
    if os.environ.get("RANK", os.environ.get("OMPI_COMM_WORLD_RANK")) == "0":
        print(json.dumps(results), flush=True)


def _run(library: str, ranks: int, sizes: Sequence[int]) -> list[float]:
    """The seconds of the first call, when all ranks start it together, and of one at each size."""
    command = [sys.executable, "-m", "benchmarks.collectives", "--as", library, *map(str, sizes)]
    if library == _MPI:
        mpirun = [str(Path(sys.executable).with_name("mpirun")), "--allow-run-as-root"]
        output = subprocess.check_output(
            [
                *mpirun,
                "--mca",
                "btl",
                "self,sm",
                "--map-by",
                ":hwtcpus",
                "-n",
                str(ranks),
                *command,
            ],
            text=True,
        )
        return list(json.loads(output.splitlines()[-1]))
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    environment = {
        **os.environ, "WORLD_SIZE": str(ranks), "MASTER_ADDR": "127.0.0.1",
        "MASTER_PORT": str(port), "OMP_NUM_THREADS": "1", "GLOO_SOCKET_IFNAME": "lo",
        "ONEFLOW_COMM_SHARED_MEMORY": str(int(library != _OURS_ON_TCP)),
    }  # fmt: skip
    processes: list[Any] = [
        subprocess.Popen(
            command,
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
        sys.exit(f"{library} failed")
    return list(json.loads(outputs[0].splitlines()[-1]))


def _medians(libraries: Sequence[str], ranks: int, sizes: Sequence[int]) -> dict[str, Any]:
    rounds = [[_run(library, ranks, sizes) for library in libraries] for _ in range(_ROUNDS)]
    return dict(zip(libraries, np.median(rounds, 0) * 1e6, strict=True))


def _print_table(heads: Sequence[str], rows: dict[str, Any]) -> None:
    print(f"| {' | '.join(heads)} |\n| --- |{' --: |' * (len(heads) - 1)}")
    for label, numbers in rows.items():
        print(f"| {label} | {' | '.join(f'{n:,.{int(n < 100)}f}' for n in numbers)} |")
    print(flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.collectives", description=__doc__)
    parser.add_argument("--table", choices=_TABLES, action="append")
    parser.add_argument("--as", dest="library", help=argparse.SUPPRESS)
    parser.add_argument("sizes", type=int, nargs="*", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.library:
        _be_a_rank(options.library, options.sizes)
        return
    tables = options.table or _TABLES
    for table, ranks in (("pair", 2), ("crowd", 8)):
        if table in tables:
            times = _medians([_OURS, _OURS_ON_TCP, _TORCH], ranks, list(_SIZES.values()))
            _print_table([f"{ranks} ranks, us", *_SIZES], {n: t[1:] for n, t in times.items()})
    if "mpi" in tables:
        both = _medians([_MPI], 2, list(_SIZES.values()))[_MPI]
        _print_table(["2 ranks under mpirun, us", *_SIZES], {_OURS: both[2::2], _MPI: both[1::2]})
    if "growth" in tables:
        # An empty tensor moves no data, so its call is the descriptor check alone.
        rows = {}
        for ranks in (2, 4, 8, 16, 32):
            shared, on_tcp = _medians([_OURS, _OURS_ON_TCP], ranks, [0]).values()
            rows[str(ranks)] = [shared[0] / 1e3, on_tcp[0] / 1e3, shared[1], on_tcp[1]]
        heads = ["first call, ms", "first call on TCP, ms", "check, us", "check on TCP, us"]
        _print_table(["ranks", *heads], rows)


if __name__ == "__main__":
    main()
