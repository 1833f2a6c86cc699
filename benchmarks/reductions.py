"""Times reductions beside their peers, and prints a table in Markdown."""

import argparse
import contextlib
import importlib
import platform
import re
import statistics
import sys
from pathlib import Path
from typing import Any

import numpy as np
import oneflow as flow

from benchmarks.cases import CASES, VIEWS, Case
from benchmarks.libraries import PEERS, array_op
from benchmarks.report import Measurement, draw_chart, format_table
from benchmarks.worker import Worker, sample

_EXPONENTS = {"cpu": [25, 16], "cuda": [28, 20]}
# Relative to the largest result. A peer that is further off than this is not doing the same job.
_TOLERANCES = {"float16": 2e-2, "bfloat16": 5e-2}
_DEFAULT_TOLERANCE = 1e-3


def _is_right(results: list[Any], reference: Any, case: Case) -> bool:
    tolerance = _TOLERANCES.get(case.dtype, _DEFAULT_TOLERANCE)
    expected = map(sample, reference if isinstance(reference, tuple) else (reference,))
    return all(
        np.shape(got) == np.shape(wanted)
        and np.max(abs(got - wanted)) <= tolerance * np.max(np.abs(wanted))
        for got, wanted in zip(results, expected, strict=True)
    )


def _measure(case: Case, exponent: int, workers: dict[str, Worker], rounds: int) -> Measurement:
    x = VIEWS[case.view](case.make_input(exponent))
    reference = array_op(np, case.op, x.astype(np.float64), case.dim)
    times: dict[str, list[float]] = {}
    for name, worker in workers.items():
        try:
            results = worker.prepare(case, exponent)
            if name != "limit" and not _is_right(results, reference, case):
                raise RuntimeError(f"{name}: the result is wrong")
            times[name] = []
        except RuntimeError as error:
            if name in ("oneflow", "limit"):
                raise
            print(f"  left out {error}", file=sys.stderr)
    for _ in range(rounds):
        for name, samples in times.items():
            samples.append(workers[name].time_round())
    speeds = {name: x.nbytes / statistics.median(samples) / 1e9 for name, samples in times.items()}
    return Measurement(case.label(exponent), speeds)


def _describe_run(threads: int, peers: list[str]) -> str:
    names = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    versions = ", ".join(f"{peer} {importlib.import_module(peer).__version__}" for peer in peers)
    processor = names[0] if names else platform.machine()
    return (
        "Written by `benchmarks.reductions`. [The method](performance.md#method).\n"
        f"{threads} threads, {processor}, {flow._C._simd_targets()[0]}; {versions}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.reductions", description=__doc__)
    parser.add_argument(
        "pattern", nargs="?", default="", help="runs the cases whose label has this regex"
    )
    parser.add_argument("--device", choices=list(PEERS), default="cpu")
    parser.add_argument("--exponent", type=int, action="append", help="2^EXPONENT elements")
    parser.add_argument("--threads", type=int, default=flow.get_num_threads())
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--peers", nargs="*", help="by default, all for the device")
    parser.add_argument("--output", type=Path, metavar="FILE", help="writes the tables there too")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="draws the first table there")
    arguments = parser.parse_args()
    if arguments.device == "cuda" and flow._C._cuda_is_emulated():
        parser.error("the emulator is no source of timings")

    peers = PEERS[arguments.device] if arguments.peers is None else arguments.peers
    tables: list[str] = []
    with contextlib.ExitStack() as stack:
        workers = {
            name: stack.enter_context(
                contextlib.closing(Worker(name, arguments.device, arguments.threads))
            )
            for name in ["oneflow", *peers, "limit"]
        }
        for exponent in arguments.exponent or _EXPONENTS[arguments.device]:
            cases = [case for case in CASES if re.search(arguments.pattern, case.label(exponent))]
            measurements = []
            for number, case in enumerate(cases, 1):
                measurements.append(_measure(case, exponent, workers, arguments.rounds))
                speeds = ", ".join(f"{n} {s:.1f}" for n, s in measurements[-1].speeds.items())
                print(f"[{number}/{len(cases)}] {case.label(exponent)}: {speeds}", file=sys.stderr)
            if measurements:
                if arguments.chart and not tables:
                    draw_chart(exponent, measurements, arguments.chart)
                tables.append(format_table(exponent, peers, measurements))
                print(tables[-1], flush=True)
    if not tables:
        parser.error(f"no case matches {arguments.pattern!r}")
    if arguments.output:
        heading = (
            f"# Reductions on {arguments.device}\n\n{_describe_run(arguments.threads, peers)}\n"
        )
        arguments.output.write_text("\n".join([heading, *tables]))


if __name__ == "__main__":
    main()
