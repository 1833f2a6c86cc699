"""Times all_reduce beside torch.distributed and Open MPI, and prints tables in Markdown."""

import argparse
import atexit
import itertools
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.comm.jobs import ROUNDS, await_start, print_table, report, run_job
from benchmarks.comm.network import Network, network

_SIZES = {"4 B": 4, "4 KiB": 4 << 10, "1 MiB": 1 << 20, "64 MiB": 64 << 20}
_TABLES = ["pair", "crowd", "mpi", "hosts", "growth"]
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


def _be_a_rank(library: str, sizes: Sequence[int], is_timed: bool) -> None:
    bind = _open(library)
    if library != _MPI:
        await_start()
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
        results.append(_time_calls(call, bind) if is_timed else 0)
    report(results)


def _run(library: str, ranks: int, sizes: Sequence[int], hosts: Network | None) -> list[float]:
    """The seconds of the first call, when all ranks start it together, and of one at each size."""
    command = [
        sys.executable,
        "-m",
        "benchmarks.comm.collectives",
        "--as",
        library,
        *map(str, sizes),
    ]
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
    shares_memory = str(int(library != _OURS_ON_TCP))
    return run_job(command, ranks, hosts, ONEFLOW_COMM_SHARED_MEMORY=shares_memory)


def _medians(
    libraries: Sequence[str], ranks: int, sizes: Sequence[int], hosts: Network | None = None
) -> dict[str, Any]:
    rounds = [[_run(library, ranks, sizes, hosts) for library in libraries] for _ in range(ROUNDS)]
    return dict(zip(libraries, np.median(rounds, 0) * 1e6, strict=True))


def _traffic(library: str, ranks: int, hosts: Network) -> float:
    """The bytes that cross between hosts in a call, as a multiple of the tensor's."""
    size, before = _SIZES["64 MiB"], hosts.bytes_sent()
    command = [sys.executable, "-m", "benchmarks.comm.collectives", "--once", "--as", library]
    run_job([*command, str(size)], ranks, hosts)
    return (hosts.bytes_sent() - before) / size


def _print_hosts(count: int, ranks: int) -> None:
    sizes = {**_SIZES, "64 KiB": 64 << 10, "8 MiB": 8 << 20}
    sizes = dict(sorted(sizes.items(), key=lambda item: item[1]))
    with network(count) as hosts:
        times = _medians([_OURS, _TORCH], ranks, [*sizes.values()], hosts)
        rows = {name: [*each[1:], _traffic(name, ranks, hosts)] for name, each in times.items()}
    rows["ratio"] = [*np.divide(rows[_TORCH], rows[_OURS])]
    print_table([f"{count} hosts of {ranks // count}, us", *sizes, "traffic"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.comm.collectives", description=__doc__
    )
    parser.add_argument("--table", choices=_TABLES, action="append")
    parser.add_argument("--as", dest="library", help=argparse.SUPPRESS)
    parser.add_argument("--once", action="store_true", help=argparse.SUPPRESS)
    parser.add_argument("sizes", type=int, nargs="*", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.library:
        _be_a_rank(options.library, options.sizes, is_timed=not options.once)
        return
    tables = options.table or _TABLES
    for table, ranks in (("pair", 2), ("crowd", 8)):
        if table in tables:
            times = _medians([_OURS, _OURS_ON_TCP, _TORCH], ranks, list(_SIZES.values()))
            print_table([f"{ranks} ranks, us", *_SIZES], {n: t[1:] for n, t in times.items()})
    if "mpi" in tables:
        both = _medians([_MPI], 2, list(_SIZES.values()))[_MPI]
        print_table(["2 ranks under mpirun, us", *_SIZES], {_OURS: both[2::2], _MPI: both[1::2]})
    if "hosts" in tables:
        for count in (4, 2):
            _print_hosts(count, ranks=8)
    if "growth" in tables:
        # An empty tensor moves no data, so its call is the descriptor check alone.
        rows = {}
        for ranks in (2, 4, 8, 16, 32, 64):
            shared, on_tcp = _medians([_OURS, _OURS_ON_TCP], ranks, [0]).values()
            rows[str(ranks)] = [shared[0] / 1e3, on_tcp[0] / 1e3, shared[1], on_tcp[1]]
        heads = ["first call, ms", "first call on TCP, ms", "check, us", "check on TCP, us"]
        print_table(["ranks", *heads], rows)


if __name__ == "__main__":
    main()
