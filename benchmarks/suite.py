"""What the benchmarks share: checking results, taking turns, and the command line."""

import argparse
import contextlib
import importlib
import platform
import re
import statistics
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import oneflow as flow

from benchmarks.libraries import sample
from benchmarks.report import Measurement, draw_chart, format_table
from benchmarks.worker import MakeRunner, ProcessWorker, Worker

_EXPONENTS = {"cpu": [25, 16], "cuda": [28, 20]}
# The column heading for the baseline in limit.py.
_LIMIT_NAMES = {"cpu": "limit", "cuda": "CUB sum"}
# Relative to the largest result. A peer that is further off than this is not doing the same job.
_TOLERANCES = {"float16": 2e-2, "bfloat16": 5e-2}
_DEFAULT_TOLERANCE = 1e-3


@dataclass(frozen=True)
class Job:
    """One case at one size."""

    label: str
    dtype: str
    nbytes: int
    reference: Any
    make_runner: MakeRunner


class Labeled(Protocol):
    def label(self, exponent: int) -> str: ...


class MakeJob(Protocol):
    def __call__(self, case: Any, exponent: int, device: str) -> Job: ...


def _is_right(results: list[Any], job: Job) -> bool:
    tolerance = _TOLERANCES.get(job.dtype, _DEFAULT_TOLERANCE)
    expected = map(sample, job.reference if isinstance(job.reference, tuple) else (job.reference,))
    return all(
        np.shape(got) == np.shape(wanted)
        and np.max(abs(got - wanted)) <= tolerance * np.max(np.abs(wanted))
        for got, wanted in zip(results, expected, strict=True)
    )


@contextlib.contextmanager
def start_workers(
    libraries: Sequence[str], device: str, threads: int
) -> Iterator[dict[str, Worker]]:
    kind = ProcessWorker if device == "cpu" else Worker
    with contextlib.ExitStack() as stack:
        yield {
            library: stack.enter_context(contextlib.closing(kind(library, device, threads)))
            for library in libraries
        }


def measure(job: Job, workers: dict[str, Worker], rounds: int) -> Measurement:
    times: dict[str, list[float]] = {}
    for name, worker in workers.items():
        try:
            results = worker.prepare(job.make_runner)
            if name != "limit" and not _is_right(results, job):
                raise RuntimeError(f"{name}: the result is wrong")
            times[name] = []
        except RuntimeError as error:
            if name in ("oneflow", "limit"):
                raise
            print(f"  left out {error}", file=sys.stderr)
    for _ in range(rounds):
        for name, samples in times.items():
            samples.append(workers[name].time_round())
    speeds = {name: job.nbytes / statistics.median(each) / 1e9 for name, each in times.items()}
    return Measurement(job.label, speeds)


def describe_run(name: str, device: str, threads: int, peers: Sequence[str]) -> str:
    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    versions = ", ".join(f"{peer} {importlib.import_module(peer).__version__}" for peer in peers)
    processor = models[0] if models else platform.machine()
    target = flow._C._simd_targets()[0].replace("AVX3", "AVX-512")
    if device == "cuda":
        device = importlib.import_module("torch").cuda.get_device_name()
    return (
        f"`benchmarks/{name}.py` generates this page. "
        "[Performance](index.md#method) describes the method.\n\n"
        f"- Device: {device}\n"
        f"- Processor: {processor}, with {threads} threads and the SIMD target {target}\n"
        f"- Compared with: {versions}"
    )


def _parser(name: str, devices: Sequence[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=f"python -m benchmarks.{name}",
        description=f"Times {name} beside their peers, and prints a table in Markdown.",
    )
    parser.add_argument(
        "pattern", nargs="?", default="", help="runs the cases whose label has this regex"
    )
    parser.add_argument("--device", choices=devices, default="cpu")
    parser.add_argument("--exponent", type=int, action="append", help="2^EXPONENT elements")
    parser.add_argument("--threads", type=int, default=flow.get_num_threads())
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--peers", nargs="*", help="by default, all for the device")
    parser.add_argument("--output", type=Path, metavar="FILE", help="writes the tables there too")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="draws the first table there")
    return parser


def run_suite(
    name: str,
    all_cases: Sequence[Labeled],
    make_job: MakeJob,
    default_peers: Mapping[str, Sequence[str]],
    has_limit: bool,
    introduction: str,
    exponents: Mapping[str, Sequence[int]] = _EXPONENTS,
) -> None:
    """`introduction` is the Markdown that starts the page that --output writes."""
    parser = _parser(name, list(exponents))
    arguments = parser.parse_args()
    if arguments.device == "cuda" and flow._C._cuda_is_emulated():
        if arguments.output or arguments.chart:
            parser.error("the emulator is no source of timings")
        print("This is a rehearsal under the emulator. Its figures mean nothing.\n")
    peers = default_peers[arguments.device] if arguments.peers is None else arguments.peers

    tables: list[str] = []
    libraries = ["oneflow", *peers, *["limit"] * has_limit]
    with start_workers(libraries, arguments.device, arguments.threads) as workers:
        for exponent in arguments.exponent or exponents[arguments.device]:
            cases = [c for c in all_cases if re.search(arguments.pattern, c.label(exponent))]
            measurements = []
            for number, case in enumerate(cases, 1):
                job = make_job(case, exponent, arguments.device)
                measurements.append(measure(job, workers, arguments.rounds))
                speeds = ", ".join(f"{n} {s:.1f}" for n, s in measurements[-1].speeds.items())
                print(f"[{number}/{len(cases)}] {case.label(exponent)}: {speeds}", file=sys.stderr)
            if measurements:
                if arguments.chart and not tables:
                    draw_chart(exponent, measurements, arguments.chart)
                limit_name = _LIMIT_NAMES[arguments.device]
                tables.append(format_table(exponent, list(workers), measurements, limit_name))
                print(tables[-1], flush=True)
    if not tables:
        parser.error(f"no case matches {arguments.pattern!r}")
    if arguments.output:
        run = describe_run(name, arguments.device, arguments.threads, peers)
        arguments.output.write_text("\n".join([introduction, f"{run}\n", *tables]))
