"""Gives bad arguments to every parameter of every signature in the YAML.

A call must return or raise a documented exception. A wrong type must be named, a failed call must
change no input, and the next valid call must work. The calls run in a child process with little
memory and time. Each depends only on the seed and its number, so `--first N --calls 1` repeats one.
"""

import argparse
import faulthandler
import functools
import itertools
import json
import os
import random
import re
import resource
import signal
import subprocess
import sys
import tempfile
import warnings
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import oneflow as flow

import samples
from samples import Array, Sample, X, real

SPARE_MEMORY = 4 << 30
SECONDS_PER_CALL = 20
# They change the settings of the process or the thread, or use sockets.
LEFT_OUT = {
    "set_num_threads", "_set_simd_target", "set_timeout", "_swap_grad_mode", "_swap_inference_mode",
    "_begin_deferring_checks", "_end_deferring_checks", "_serve_rendezvous", "_report_exit",
}  # fmt: skip
DOCUMENTED = {
    OverflowError,
    IndexError, TypeError, ValueError, NotImplementedError, BufferError, RuntimeError,
    flow.OutOfMemoryError, flow.DivisionByZeroError, flow.KernelAssertionError,
    flow.comm.MismatchError,
}  # fmt: skip

# Arguments are kept as source, so that a report can show them. `Scope` has the names that they use.
DTYPES = [f"flow.{name}" for name in flow._C._dtypes]
SBPS = ["flow.sbp.broadcast", "flow.sbp.partial_sum", "flow.sbp.split(0)", "flow.sbp.split(1)"]
INTS = [
    "0", "1", "-1", "2", "-2", "3", "4", "5", "-5", "-6", "63", "64", "65", "-65", "256", "2**31-1",
    "-2**31", "2**32+1", "2**40", "2**61", "2**62", "-2**62", "2**63-1", "-2**63+1", "-2**63",
    "2**63", "-2**63-1", "2**64", "10**5000", "np.uint64(2**63)",
]  # fmt: skip
SHAPES = [
    "(4,5)", "(5,4)", "(5,)", "(4,1)", "(1,)", "(2,4,5)", "(0,)", "(0,5)", "(4,0)", "(0,0,0)",
    "(2**40,0)", "(0,2**62)", "(0,2**31,2**31)", "(1,)*64", "(1,)*63", "(1,)*62+(4,5)",
    "(2,)+(1,)*62+(5,)", "(0,)*64",
]  # fmt: skip
# By the names of the generator's kinds.
VALUES = {
    "TENSOR": [
        *(f"reals({shape})" for shape in SHAPES),
        *(f"filled({shape}, 0)" for shape in SHAPES if "," in shape[:-2]),
        *(f"filled({shape}, True)" for shape in SHAPES),
        *(f"filled((4, 5), 1, {dtype})" for dtype in DTYPES),
        *(f"filled((4, 5), {each})" for each in ("-1", "2**63-1", "-2**63", "np.nan", "np.inf")),
        *(f"spread(reals((4, 5)), {sbp})" for sbp in SBPS),
        "reals((4, 5)).cpu()", "reals((5, 4)).T", "reals((4, 5))[::-1]", "reals((5,)).expand(4, 5)",
        "filled((4, 5), 1.0).requires_grad_()", "filled((4, 5), 1.0).requires_grad_() * 2",
        "flow.from_numpy(np.broadcast_to(1.0, (4, 5)))", "same()", "same().detach()",
    ],
    "SCALAR_TENSOR": [
        "reals(())", "filled((), True)", "filled((), 1j)", "filled((), np.nan)",
        "filled((), 1.0).requires_grad_()", "spread(filled((), 1.0), flow.sbp.partial_sum)",
    ],
    "INT_TENSOR": [
        *(f"filled((), {each})" for each in ("0", "1", "2**63-1", "-2**63")),
        "spread(filled((), 1), flow.sbp.broadcast)",
    ],
    "INT_LIST_TENSOR": [
        *(f"filled(({size},), {each})" for size in (0, 1, 4, 65) for each in (0, -1, "2**63-1")),
        "filled((4,), 1, flow.uint8)", "spread(filled((4,), 1), flow.sbp.split(0))",
    ],
    "INT": INTS,
    "FLOAT": [
        "0.0", "-0.0", "0.5", "-1.5", "5e-324", "1e19", "1e308", "-1e308", "np.inf", "-np.inf",
        "np.nan",
    ],
    "BOOL": ["True", "False", "np.True_"],
    "COMPLEX": ["1j", "complex(np.nan, np.inf)"],
    "SEQUENCE": [
        *SHAPES, *(f"[{each}]" for each in INTS), *(f"[{each}, {each}]" for each in INTS),
        *(f"[2, {each}]" for each in INTS), *(f"[{sbp}]" for sbp in SBPS),
        "[]", "[1]*65", "[2]*64", "[-1]*64", "range(64)", "range(2**62)", "range(2**64)", "[None]",
        "[0.5]", "['a']", "[[0], [0, 1]]", "(None,)*63", "(..., ...)", "endless()",
        "(slice(-2**63, 2**63, 2**63-1), slice(None, None, -2**63))",
        "[meddler(0), 1]", "[2, meddler(1, grow=True)]", "[[meddler(0), 1], [1, 0]]",
        "[row(), [1, 0]]", "[[1, 0], row(grow=True)]", "[same(), None]", "[same()]*3",
        "[flow.sbp.broadcast]*2",
    ],
    "STRING": [
        "'cpu'", "'cpu:1'", "'cuda'", "'cuda:99'", "'cuda:-1'", "'sum'", "'avg'", "'max'", "'none'",
        "'trunc'", "'fro'", "'%s%n'", "'é'",
        "''", r"'\0'", r"'\ud800'", "'é'*10**4",
    ],
    "DTYPE": [*DTYPES, "bool", "complex"],
    "DEVICE": ["flow.device('cpu')", "flow.device(device)", "flow.device('cuda:7')"],
    "GROUP": ["group"],
    "PLACEMENT": ["placement", "flow.placement('cpu', [0])"],
    "SBP": [*SBPS, "flow.sbp.split(63)"],
    "NONE": ["None"],
    "INDEX": ["meddler(1)", "meddler(0, grow=True)", "meddler(0.5)", "rebinder()"],
    "INT_ARRAY": ["np.array(1)", "np.array(2**64-1)"],
    "INT_LIST_ARRAY": ["np.arange(2)", "np.arange(0)", "np.array([1], '>i4')"],
    "ARRAY": [
        "np.ones((4, 5))", "np.ones((0, 5))", "np.ones((4, 5), '>f8')", "np.ones(5, np.longdouble)",
        "np.array(['a'])", "np.array([None])", "np.zeros(5, 'i1,f8')['f1']",
    ],
    "OTHER": [
        "object()", "b'1'", "{0}", "{0: 1}", "iter([0])", "...", "len", "np.float32", "flow.Tensor",
        "slice(None, None, 0)", "slice(meddler(0), 0.5)", "np.timedelta64(1, 's')",
    ],
}  # fmt: skip


class Source(str):
    def __repr__(self):
        return str(self)


# Valid arguments for the signatures that samples.py leaves out: by functor, by name and by type.
_BY_FUNCTOR = {
    "Backward": {"gradient": X},
    "BackwardToOne": {"gradient": X, "inputs": Source("same()")},
    "Gradients": {"inputs": Source("[same()]")},
    "ToGlobal": {"placement": Source("placement"), "sbp": Source(SBPS[2])},
    "GatherToRank": {"gather_list": [X]},
    "ScatterFromRank": {"scatter_list": [X]},
    "Randint": {"low": 0},
    "FromDlpack": {"x": real(5)},
}
_BY_NAME = {
    "src": 0, "dst": 0, "ranks": [0], "start": 0, "dirty": [], "constant": [],
    "hook": Source("abs"), "backward": Source("lambda saved, grads: grads"),
}  # fmt: skip
_BY_TYPE = {
    **samples._BY_TYPE, "TensorTuple": [X], "uint64_t": 1, "std::string_view": "name",
    "Device": Source("device"), "PyObject*": Source("np.ones(3)"),
}  # fmt: skip


def _guess(op, signature):
    arguments = {
        p.name: _BY_NAME.get(p.name, _BY_TYPE.get(p.type.holder))
        for p in signature.parameters
        if p.default is None
    }
    return Sample(op, signature, 0, arguments | _BY_FUNCTOR.get(signature.functor, {}))


@functools.cache
def slots():
    """Each parameter of each signature, or None where there is none, with the valid calls."""
    known = {}
    for sample in samples.samples():
        known.setdefault(sample.signature.functor, []).append(sample)
    return [
        (parameter, known.get(signature.functor) or [_guess(op, signature)])
        for op in samples.catalogue()
        if op.name not in LEFT_OUT
        for signature in op.signatures
        for parameter in signature.parameters or [None]
    ]


def _source(value):
    def of_array(array):
        return Source(f"valid({array.shape}, {array.kind!r}, {array.limit})")

    return repr(samples.map_arrays(of_array, value)).replace("oneflow.", "flow.")


@functools.cache
def _kinds(parameter):
    return [kind.name for kind in parameter.exact | parameter.converted]


@dataclass(frozen=True)
class Call:
    sample: Sample
    arguments: dict  # Sources, by name.
    spoiled: tuple = ()  # Pairs of a parameter and the kind that it was given.
    dtype: str = "flow.float64"  # These three are for the arguments that are still valid.
    sbp: str = "None"
    requires_grad: bool = False

    @classmethod
    def valid(cls, sample):
        return cls(sample, {name: _source(value) for name, value in sample.arguments.items()})

    @classmethod
    def numbered(cls, seed, number):
        rng = random.Random(seed << 40 | number)
        first, choices = slots()[number % len(slots())]
        call = cls.valid(rng.choice(choices))
        parameters, spoiled = call.sample.signature.parameters, {}
        others = rng.sample(parameters, min(rng.choice([0, 0, 1, 2]), len(parameters)))
        for parameter in [first, *others] if first else []:
            # Most are of a kind that is taken, since only those reach the op.
            is_free = parameter is first and not others and rng.random() < 0.4
            kinds = list(VALUES) if is_free else _kinds(parameter)
            (kind,) = rng.choices(kinds, [len(VALUES[each]) + 5 for each in kinds])
            source = rng.choice(VALUES[kind])
            if parameter.type.holder == "TensorTuple" and not is_free and rng.random() < 0.8:
                items = rng.choices(VALUES["TENSOR"] + VALUES["SCALAR_TENSOR"], k=rng.randint(1, 2))
                kind, source = "SEQUENCE", f"[{', '.join(items)}]"
            call.arguments[parameter.name], spoiled[parameter.name] = source, (parameter, kind)
        return replace(
            call,
            spoiled=tuple(spoiled.values()),
            dtype=rng.choice(DTYPES) if rng.random() < 0.3 else call.dtype,
            sbp=rng.choice(SBPS) if rng.random() < 0.25 else call.sbp,
            requires_grad=rng.random() < 0.4,
        )

    def __str__(self):
        op, arguments = self.sample.op, ", ".join(map("=".join, self.arguments.items()))
        return (
            f"{op.prefix}{op.name}({arguments}) "
            f"with {self.dtype}, sbp={self.sbp}, requires_grad={self.requires_grad}"
        )

    def positional(self):
        names = [p.name for p in self.sample.signature.positional]
        return list(itertools.takewhile(self.arguments.__contains__, names))

    def receivers(self, name):
        """The parameters of any overload that may get this argument."""
        signatures, positional = self.sample.op.signatures, self.positional()
        if name not in positional:
            return [p for each in signatures for p in each.parameters if p.name == name]
        at = positional.index(name)
        return [p for each in signatures for p in each.positional[at : at + 1]]


@functools.cache
def _array(shape, kind, limit):
    return Array(shape, kind, limit).make(np.random.default_rng(0), kind == "complex")


@functools.cache
def _compiled(source):
    return compile(source, "<argument>", "eval")


def _state(tensor):
    local = tensor.detach().to_local() if tensor.is_global else tensor.detach()
    values = local.numel() and local.reshape(-1).numpy(force=True).tobytes()
    history = tensor.requires_grad, tensor.is_leaf, flow._C._get_grad(tensor) is None
    return values, tensor.shape, tensor.dtype, history


class Scope:
    """Makes the arguments of one call."""

    MAKERS = "valid", "reals", "filled", "spread", "same", "meddler", "row", "rebinder", "endless"

    def __init__(self, call, names):
        self.call, self.device, self.placement = call, names["device"], names["placement"]
        self.tensors, self.lists, self.is_rebound = [], [], False
        self.names = names | {name: getattr(self, name) for name in self.MAKERS}
        self.keywords = {}
        for p in call.sample.signature.parameters:
            if p.name in call.arguments:
                self.keywords[p.name] = self.note(self.evaluate(call.arguments[p.name]))
        self.positional = [self.keywords.pop(name) for name in call.positional()]

    def evaluate(self, source):
        return eval(_compiled(source), self.names)

    def note(self, value):
        if isinstance(value, flow.Tensor):
            self.tensors.append(value)
        elif isinstance(value, list | tuple) and not any(value is each for each in self.lists):
            self.lists.append(value)
            for item in value[:8]:
                self.note(item)
        return value

    def valid(self, shape, kind, limit):
        dtype = self.evaluate(self.call.dtype) if kind in ("real", "positive") else None
        tensor = flow.tensor(_array(shape, kind, limit)).to(self.device, dtype)
        return self.flavoured(tensor)

    def reals(self, shape):
        if 0 in shape:
            return self.flavoured(self.filled(shape, 0, flow.float64))
        values = flow.tensor(_array((int(np.prod(shape)),), "real", 0), device=self.device)
        return self.flavoured(values.reshape(shape))

    def flavoured(self, tensor):
        if self.call.sbp != "None":
            tensor = self.spread(tensor, self.evaluate(self.call.sbp))
        if self.call.requires_grad and (tensor.is_floating_point() or tensor.is_complex()):
            tensor = tensor.requires_grad_()
            return tensor.clone() if self.call.sample.op.mutates else tensor
        return tensor

    def filled(self, shape, value, dtype=None):
        return flow.full(shape, value, dtype=dtype, device=self.device)

    def spread(self, tensor, sbp):
        fits = sbp not in [flow.sbp.split(dim) for dim in range(tensor.ndim, 2)]
        fits &= sbp != flow.sbp.partial_sum or tensor.dtype != flow.bool
        return tensor.to_global(self.placement, sbp if fits else flow.sbp.broadcast)

    def same(self):
        """The first tensor of the call."""
        return self.tensors[0] if self.tensors else self.reals((4, 5))

    def meddle(self, grow):
        for each in self.lists:
            if isinstance(each, list):
                each[:] = each[:4] * 50 if grow else []

    def meddler(self, value, grow=False):
        """An int that changes every list of the call when it is read."""
        return Index(lambda: self.meddle(grow) or value)

    def row(self, grow=False):
        """A sequence that does the same when it is measured."""
        return Pair(lambda: self.meddle(grow))

    def rebinder(self):
        """An int that gives the call's leaves other memory and another shape when it is read."""

        def rebind():
            self.is_rebound = True
            for tensor in self.tensors:
                if tensor.is_leaf and not tensor.is_global:
                    tensor.data = tensor.new_zeros(1)
            return 1

        return Index(rebind)

    def endless(self):
        nested = []
        nested.append(nested)
        return nested

    def run(self):
        op = self.call.sample.op
        function = getattr(flow.Tensor, op.name).__get__ if op.attribute else None
        return (function or self.call.sample.function())(*self.positional, **self.keywords)


@dataclass
class Index:
    action: object

    def __index__(self):
        return self.action()


@dataclass
class Pair:
    action: object

    def __len__(self):
        self.action()
        return 2

    def __getitem__(self, at):
        return (0, 1)[at]


def _attempt(function):
    try:
        return function(), None
    except Exception as error:  # noqa: BLE001
        return None, error


def _backward(result):
    for each in result if isinstance(result, tuple) else [result]:
        if isinstance(each, flow.Tensor) and each.requires_grad and each.numel() < 10**6:
            each.backward(flow.ones_like(each), retain_graph=True)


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
    if not any(kind in _kinds(p) for p in receivers):
        if type(error) is not TypeError or not re.search(f"'({names})'", message):
            yield "fault", f"a wrong type for '{parameter.name}' gave {error!r}"
    elif error and is_plain and not re.search(rf"\b({names})\b", message):
        yield "vague", repr(error)


def check(call, names, works):
    """Pairs of "fault" or "vague", and a text. `works` has the samples that are valid here."""
    scope = Scope(call, names)
    before = [_state(tensor) for tensor in scope.tensors]
    result, error = _attempt(scope.run)
    if len(call.spoiled) == 1:
        yield from _check_message(call, error)
    if error is None:
        _, error = _attempt(lambda: _backward(result))
        if error:
            yield "vague", f"in backward, {error!r}"
    elif not scope.is_rebound and before != [_state(tensor) for tensor in scope.tensors]:
        yield "fault", f"an input changed before {error!r}"
    if error is not None:
        if type(error) not in DOCUMENTED:
            yield "fault", f"undocumented {error!r}"
        valid = works.get(str(call.sample))
        if valid and (later := _attempt(Scope(valid, names).run)[1]):
            yield "fault", f"the next valid call gave {later!r}"
    if not flow.is_grad_enabled():
        yield "fault", "ops are no longer recorded"


def _work(seed, first, stop, device, progress):
    warnings.simplefilter("ignore")
    names = {"flow": flow, "np": np, "inf": np.inf, "device": device}
    names["group"] = flow.comm.new_group([0])
    names["placement"] = flow.placement(flow.device(device).type, [0])
    valid = {str(sample): sample for _, choices in slots() for sample in choices}
    valid = {name: Call.valid(sample) for name, sample in valid.items()}
    works = {name: each for name, each in valid.items() if not _attempt(Scope(each, names).run)[1]}
    # By now the libraries, a GPU's driver and a sanitizer have reserved their addresses.
    mapped = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (mapped + SPARE_MEMORY,) * 2)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    faulthandler.enable()
    faulthandler.register(signal.SIGALRM, chain=True)
    for number in range(first, stop):
        os.pwrite(progress, b"%20d" % number, 0)
        signal.alarm(SECONDS_PER_CALL)
        for level, text in check(Call.numbered(seed, number), names, works):
            print(json.dumps([level, text, number]), flush=True)


@dataclass(frozen=True)
class Finding:
    level: str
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
            found.append(["fault", f"the process {how}:\n{child.stderr[-2000:]}", int(last)])
        for level, text, number in found:
            yield Finding(level, text, number, Call.numbered(seed, number))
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
    parser.add_argument("--vague", action="store_true", help="also list errors that name nothing")
    parser.add_argument("--work", type=json.loads, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.work:
        return _work(*options.work)
    findings = list(sweep(options.calls, options.seed, options.device, options.first))
    faults = [each for each in findings if each.level == "fault"]
    if options.vague:
        print(summary(each for each in findings if each.level == "vague"))
    print(f"{len(faults)} faults in {options.calls} calls\n{summary(faults)}")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
