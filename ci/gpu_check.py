"""Checks the wheel in dist/ on a GPU, in under 8 minutes, and writes one report.

It needs NumPy, PyTorch, CuPy and the CUDA toolkit, but no network. A step that fails or runs out of
time does not stop the others. Arguments after `benchmark` or `operations` go to that benchmark.
"""

import argparse
import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TESTS = ROOT / "python/tests"
# The steps of a stage run side by side. NCCL's kernels spin while they wait, which slows every
# other process on the GPU, so they have a stage of their own. Each timed step runs alone.
STAGES = (("tests", "parity", "exchange", "sanitizer"), ("nccl", "watchdog"))
CHECKS = (*STAGES[0], *STAGES[1])
TIMED = ("checks", "benchmark", "operations")
USUAL = (*CHECKS, "checks", "benchmark")
# In seconds. With the usual steps, these add up to less than 8 minutes.
LIMITS = {"machine": 20, "stage": 160, "checks": 25, "benchmark": 75, "reporting": 8}
# A report shows this much of the end of an output.
SHOWN_CHARACTERS = 40_000

_DESCRIBE = """
import shutil, subprocess
if shutil.which("nvidia-smi"):
    query = "--query-gpu=name,compute_cap,driver_version"
    subprocess.run(["nvidia-smi", query, "--format=csv,noheader"])
import oneflow as flow
print("oneflow", flow.__version__, open(flow.__path__[0] + "/_build_id").read().split()[1])
assert flow.ones(2, device="cuda").sum().item() == 2
"""


@dataclass(frozen=True)
class Command:
    name: str
    words: list[str]
    limit: float | None


@dataclass(frozen=True)
class Outcome:
    name: str
    verdict: str
    seconds: float
    output: str


def run(command: Command, environment: dict[str, str]) -> Outcome:
    start = time.monotonic()
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        try:
            process = subprocess.Popen(
                command.words, cwd=ROOT, env=environment, stdin=subprocess.DEVNULL, stdout=log,
                stderr=log, start_new_session=True,
            )  # fmt: skip
        except OSError as error:
            print(f"{command.name}: FAILED to start: {error}", flush=True)
            return Outcome(command.name, "FAILED to start", 0, str(error))
        try:
            verdict = "passed" if process.wait(command.limit) == 0 else "FAILED"
        except subprocess.TimeoutExpired:
            verdict = "OUT OF TIME"
            os.killpg(process.pid, signal.SIGINT)  # pytest then reports what has failed so far.
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(LIMITS["reporting"])
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        log.seek(0)
        outcome = Outcome(command.name, verdict, time.monotonic() - start, log.read())
    print(f"{outcome.name}: {verdict}, in {outcome.seconds:.0f} s", flush=True)
    return outcome


# Otherwise streams share queues, and one that a test holds would stop others. It is not for every
# step, because a GPU has only enough queues for about 15 such processes.
_WITH_MORE_QUEUES = ("env", "CUDA_DEVICE_MAX_CONNECTIONS=32")


def check_commands(step: str, is_rehearsal: bool) -> list[Command]:
    def pytest(
        name: str, files: str, *options: str, under: tuple[str, ...] = _WITH_MORE_QUEUES
    ) -> Command:
        paths = [str(next(TESTS.glob(f"*/{file}"))) for file in files.split()] or [str(TESTS)]
        words = [*under, sys.executable, "-m", "pytest", "-q", "-rfEs", "--tb=short"]
        limit = None if is_rehearsal else LIMITS["stage"]
        return Command(name, [*words, "--device=cuda", *paths, *options], limit)

    def one_in(real: int, rehearsed: int) -> str:
        return f"--slice={rehearsed if is_rehearsal else real}"

    if step == "tests":
        workers = min(max(len(os.sched_getaffinity(0)) - 8, 2), 8)
        # Other commands have the first three. The rest make no use of a GPU, or take too long.
        apart = (
            "cuda_streams",
            "cuda_exchange",
            "examples",
            "codegen",
            "fuzzers",
            "failing_calls",
            "interrupts",
        )
        ignored = [f"--ignore-glob=*/test_{name}.py" for name in apart]
        ignored += [f"--ignore={TESTS / folder}" for folder in ("distributed", "global_tensors")]
        options = ["-p", "xdist.plugin", f"-n{workers}", "-k", "not thread_count"]
        return [
            pytest("tests", "", *options, *ignored, one_in(1, 200), under=()),
            pytest("streams", "test_cuda_streams.py", one_in(1, 5)),
        ]
    if step == "parity":
        files = "test_ranges.py test_special.py test_large_inputs.py test_torch_gradients.py"
        files += " test_torch_modules.py test_torch_optim.py"
        return [] if is_rehearsal else [pytest(step, files, "-p", "xdist.plugin", "-n3", under=())]
    if step == "exchange":
        return [pytest(step, "test_cuda_exchange.py", one_in(1, 5))]
    if step == "nccl":
        files = "test_comm.py test_comm_async.py test_comm_mismatch.py test_comm_nccl.py"
        chosen = "(shared and 2 or test_comm_nccl) and not watchdog"
        more = "test_global_reductions.py test_global_modules.py test_data_parallel.py"
        more += " test_comm_recovery.py test_examples.py"
        return [
            pytest(step, files, "-k", chosen, one_in(1, 5)),
            pytest("global tensors and training", more, "-k", "not sockets", "--slice=8", under=()),
            *[pytest("PyTorch's backend", "test_torch_backend.py", "-k", "on_a_gpu")]
            * (not is_rehearsal),
        ]
    if step == "watchdog":
        return [pytest(step, "test_comm_nccl.py", "-k", "watchdog and shared")]
    files = "test_reduce_layouts.py test_sort.py test_kernel_faults.py test_cuda_large.py"
    chosen = "every_reducer and float32 or softmax_of_rows or topk_of_long or faults or cuda_large"
    options = ["-k", chosen, one_in(1, 20)]
    if is_rehearsal:
        return [pytest("sanitizer's tests, without it", files, *options)]
    return [
        pytest(
            tool,
            files,
            *options,
            under=("compute-sanitizer", "--error-exitcode=1", f"--tool={tool}", *more),
        )
        # We provoke errors of the API on purpose.
        for tool, *more in (
            ("memcheck", "--report-api-errors=no"),
            ("racecheck",),
            ("synccheck",),
            ("initcheck",),
        )
    ]


def timed_commands(step: str, extra: list[str], is_rehearsal: bool) -> list[Command]:
    def module(name: str, *options: str) -> list[str]:
        return [sys.executable, "-m", f"benchmarks.{name}", *options]

    if step == "checks":
        return [] if is_rehearsal else [Command(step, module(step), LIMITS[step])]
    words = module("reductions" if step == "benchmark" else step, "--device=cuda")
    if extra or step == "operations":
        return [Command(step, [*words, *extra], None)]
    whole_sum = "^sum float32 [0-9]+ dim=all"
    if is_rehearsal:
        return [Command(step, [*words, whole_sum, "--exponent=12", "--rounds=1", "--peers"], None)]
    return [Command(step, [*words, "--peers=torch"], LIMITS[step])]


def unpack_wheels(site: str, with_package: bool) -> None:
    tag = f"cp{sys.version_info.major}{sys.version_info.minor}"
    ours = sorted(ROOT.glob(f"dist/*-{tag}-*.whl"))[-1:] if with_package else []
    if with_package and not ours:
        sys.exit(f"dist/ has no wheel for {tag}: run ci/gpu-bundle with this version of Python")
    for wheel in [*ours, *ROOT.glob("dist/test/*.whl")]:
        with zipfile.ZipFile(wheel) as archive:
            archive.extractall(site)


def format_report(outcomes: list[Outcome], seconds: float, is_rehearsal: bool) -> str:
    title = "A rehearsal under the emulator, with no GPU" if is_rehearsal else "A check on a GPU"
    lines = [f"# {title}", "", f"It took {seconds:.0f} s.", ""]
    lines += ["| step | outcome | seconds |", "| --- | --- | --: |"]
    lines += [f"| {each.name} | {each.verdict} | {each.seconds:.0f} |" for each in outcomes]
    for each in outcomes:
        lines += [
            "",
            f"## {each.name}",
            "",
            "````",
            each.output[-SHOWN_CHARACTERS:].rstrip(),
            "````",
        ]
    return "\n".join(lines) + "\n"


def parse_arguments() -> tuple[argparse.Namespace, list[str]]:
    words = sys.argv[1:]
    end = next((i + 1 for i, word in enumerate(words) if word in TIMED[1:]), len(words))
    parser = argparse.ArgumentParser(prog="ci/gpu-check", description=__doc__)
    parser.add_argument("steps", nargs="*", metavar="STEP", help=f"by default {', '.join(USUAL)}")
    parser.add_argument("--report", type=Path, default=Path("gpu-report.md"), metavar="FILE")
    parser.add_argument(
        "--rehearse", type=Path, metavar="FOLDER",
        help="runs a small part of each step on the emulated package there, as build/ptx/package",
    )  # fmt: skip
    arguments = parser.parse_args(words[:end])
    if unknown := set(arguments.steps) - {*CHECKS, *TIMED}:
        parser.error(f"unknown step '{unknown.pop()}': the steps are {', '.join(CHECKS + TIMED)}")
    return arguments, words[end:]


def main() -> int:
    start = time.monotonic()
    arguments, extra = parse_arguments()
    steps, is_rehearsal = arguments.steps or USUAL, arguments.rehearse is not None
    outcomes: list[Outcome] = []

    def note(outcome: Outcome) -> None:
        outcomes.append(outcome)
        arguments.report.write_text(format_report(outcomes, time.monotonic() - start, is_rehearsal))

    with tempfile.TemporaryDirectory() as site:
        unpack_wheels(site, with_package=not is_rehearsal)
        environment = {
            **os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONUNBUFFERED": "1",
            "PYTHONPATH": f"{arguments.rehearse.resolve()}:{site}" if is_rehearsal else site,
            "ONEFLOW_EMULATED_GPUS": "1", "PYTHONFAULTHANDLER": "1",
        }  # fmt: skip
        note(
            run(
                Command("machine", [sys.executable, "-c", _DESCRIBE], LIMITS["machine"]),
                environment,
            )
        )
        for stage in STAGES:
            checks = [c for s in steps if s in stage for c in check_commands(s, is_rehearsal)]
            with ThreadPoolExecutor(max(len(checks), 1)) as pool:
                for outcome in pool.map(lambda command: run(command, environment), checks):
                    note(outcome)
        for step in (step for step in steps if step in TIMED):
            for command in timed_commands(step, extra, is_rehearsal):
                note(run(command, environment))
    print(f"The report is in {arguments.report}.")
    return 0 if all(each.verdict == "passed" for each in outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
