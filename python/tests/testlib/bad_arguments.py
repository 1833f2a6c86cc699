"""Gives bad arguments to every parameter of every signature in the YAML.

A call must return or raise a documented exception. Its message must name the argument, it must
change no input, and the next valid call must work. The calls run in a child process with little
memory and time. Each depends only on the seed and its number, so `--first N --calls 1` repeats one.
"""

import argparse
import faulthandler
import json
import os
import re
import resource
import signal
import subprocess
import sys
import tempfile
import warnings
from dataclasses import dataclass
from pathlib import Path

import oneflow as flow

from calls import Call, Scope, attempt, backward_pass, kinds_of, names_for, state_of, valid_calls

SPARE_MEMORY = 4 << 30
SECONDS_PER_CALL = 20
DOCUMENTED = {
    OverflowError, MemoryError,
    IndexError, TypeError, ValueError, NotImplementedError, BufferError, RuntimeError,
    flow.OutOfMemoryError, flow.DivisionByZeroError, flow.KernelAssertionError,
    flow.comm.MismatchError, flow.linalg.LinAlgError,
}  # fmt: skip


SYNONYMS = {"Dimension": "dim", "index": "indices"}
NO_ARGUMENT_IS_TO_BLAME = MemoryError, flow.KernelAssertionError, flow.comm.MismatchError
NO_ARGUMENT_IS_TO_BLAME_FOR = r"CUDA is not available|shape .* is too large|a tensor has at most 64"


def _names_an_argument(call, error):
    """A value may be bad only beside another, as a `dim` is beside its tensor: either will do."""
    names = {p.name for name in call.arguments for p in call.receivers(name)}
    words = re.findall(r"\w+", str(error))
    words += [SYNONYMS.get(word) for word in words]
    is_about_data = call.spoiled[0][0].type.holder == "PyObject*"
    return (
        not names.isdisjoint(words)
        or len(call.arguments) == 1
        or call.sample.op.name.startswith("_")  # No user sees the names of its parameters.
        or is_about_data  # The message describes the item that cannot be read.
        or isinstance(error, NO_ARGUMENT_IS_TO_BLAME)
        or re.search(NO_ARGUMENT_IS_TO_BLAME_FOR, str(error))
    )


def _check_message(call, error):
    """For a call with one bad argument."""
    ((parameter, kind),), op = call.spoiled, call.sample.op
    is_self = (op.attribute or not op.function) and parameter == call.sample.signature.parameters[0]
    if is_self and "TENSOR" not in kind:
        return  # Python itself checks `self`.
    if call.arguments[parameter.name].startswith("same()"):
        return  # It may be any kind of tensor.
    receivers, message = call.receivers(parameter.name), str(error).partition(". Its sig")[0]
    names = "|".join(p.name for p in receivers)
    is_plain = (call.dtype, call.sbp, call.requires_grad) == (Call.dtype, Call.sbp, False)
    if not any(kind in kinds_of(p) for p in receivers):
        if type(error) is not TypeError or not re.search(f"'({names})'", message):
            yield f"a wrong type for '{parameter.name}' gave {error!r}"
    elif error and is_plain and not _names_an_argument(call, error):
        yield f"no argument is named in {error!r}"


def check(call, names, works):
    """A text for each fault. `works` has the samples that are valid here."""
    scope = Scope(call, names)
    before = [state_of(tensor) for tensor in scope.tensors]
    result, error = attempt(scope.run)
    if len(call.spoiled) == 1:
        yield from _check_message(call, error)
    if error is None:
        _, error = attempt(lambda: backward_pass(result)())
    elif not scope.is_rebound and before != [state_of(tensor) for tensor in scope.tensors]:
        yield f"an input changed before {error!r}"
    if error is not None:
        if type(error) not in DOCUMENTED:
            yield f"undocumented {error!r}"
        valid = works.get(str(call.sample))
        if valid and (later := attempt(Scope(valid, names).run)[1]):
            yield f"the next valid call gave {later!r}"
    if not flow.is_grad_enabled():
        yield "ops are no longer recorded"


def _work(seed, first, stop, device, progress):
    warnings.simplefilter("ignore")
    names = names_for(device)
    works = valid_calls(names)
    # By now the libraries, a GPU's driver and a sanitizer have reserved their addresses.
    mapped = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (mapped + SPARE_MEMORY,) * 2)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    faulthandler.enable()
    faulthandler.register(signal.SIGALRM, chain=True)
    for number in range(first, stop):
        os.pwrite(progress, b"%20d" % number, 0)
        signal.alarm(SECONDS_PER_CALL)
        for text in check(Call.numbered(seed, number), names, works):
            print(json.dumps([text, number]), flush=True)


@dataclass(frozen=True)
class Finding:
    text: str
    number: int
    call: Call

    def __str__(self):
        return f"{self.text}\n    call {self.number}: {self.call}"


def sweep(calls, seed=0, device="cpu", first=0):
    """The findings. After a crash or a hang, another child goes on from the next call."""
    launchers = ("RANK", "WORLD_SIZE", "OMPI_", "SLURM_")
    alone = {name: value for name, value in os.environ.items() if not name.startswith(launchers)}
    stop = first + calls
    while first < stop:
        with tempfile.TemporaryFile() as progress:
            arguments = seed, first, stop, device, progress.fileno()
            child = subprocess.run(
                [sys.executable, __file__, "--work", json.dumps(arguments)],
                capture_output=True,
                text=True,
                check=False,
                pass_fds=[progress.fileno()],
                env=alone,
            )
            last = progress.read()
        assert last, child.stderr
        found = [json.loads(line) for line in child.stdout.splitlines() if line.startswith('["')]
        if child.returncode:
            how = "hung" if child.returncode == -signal.SIGALRM else f"died ({child.returncode})"
            found.append([f"the process {how}:\n{child.stderr[-2000:]}", int(last)])
        for text, number in found:
            yield Finding(text, number, Call.numbered(seed, number))
        first = int(last) + 1


def summary(findings):
    """One example of each message, with the ops that gave it."""
    groups = {}
    for finding in findings:
        pattern = re.sub(r"(?s)(but got|Its sig|\(got).*|\[.*?\]|\b\w+\(\)", "", finding.text)
        pattern = re.sub(r"-?\b\w*\d[\w.+-]*|\bbool\b|-?\binf\b|\bnan\b", "", pattern)
        groups.setdefault(pattern, []).append(finding)
    lines = []
    for group in sorted(groups.values(), key=len, reverse=True):
        ops = sorted({each.call.sample.op.name for each in group})
        lines.append(f"{len(group)} x {group[0]}\n    in {' '.join(ops)}")
    return "\n".join(lines)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=10**6)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--first", type=int, default=0, help="the number of the first call")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--work", type=json.loads, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.work:
        return _work(*options.work)
    faults = list(sweep(options.calls, options.seed, options.device, options.first))
    print(f"{len(faults)} faults in {options.calls} calls\n{summary(faults)}")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
