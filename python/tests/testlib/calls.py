"""Calls of every signature in the YAML: valid ones, and ones with some arguments spoiled."""

import functools
import itertools
import random
from dataclasses import dataclass, replace

import numpy as np
import oneflow as flow

import samples
from bad_values import DTYPES, SBPS, VALUES
from samples import Array, Sample, X, real

# They change the settings of the process or the thread, or use sockets.
LEFT_OUT = {
    "set_num_threads", "_set_simd_target", "set_timeout", "_swap_grad_mode", "_swap_inference_mode",
    "_begin_deferring_checks", "_end_deferring_checks", "_serve_rendezvous", "_report_exit",
    "_cuda_choose_device", "_swap_nan_detection", "_set_module_path", "_join_job",
    # These have no valid call in a job of one rank, or outside backward, or would end its group.
    "shrink_group", "destroy_group", "_after_backward",
}  # fmt: skip


class Source(str):
    def __repr__(self):
        return str(self)


# Valid arguments that samples.py lacks or cannot express: by functor, by name and by type.
_BY_FUNCTOR = {
    "Backward": {"gradient": X},
    "BackwardToOne": {"gradient": X, "inputs": Source("same()")},
    "Gradients": {"inputs": Source("[same()]")},
    "ToGlobal": {"placement": Source("placement"), "sbp": Source(SBPS[2])},
    "GatherToRank": {"gather_list": [X]},
    "ScatterFromRank": {"scatter_list": [X]},
    "CompareLineage": {"input": Source("flow.ones(2, placement=placement, sbp=flow.sbp.split(0))")},
    "Randint": {"low": 0},
    "AdamStep": {"state": [X, samples.positive(4, 5)], "beta1": 0.5, "beta2": 0.5},
    "RmsPropStep": {"centered": False, "alpha": 0.0},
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
        if sample.signature.functor not in _BY_FUNCTOR:
            known.setdefault(sample.signature.functor, []).append(sample)
    return [
        (parameter, known.get(signature.functor) or [_guess(op, signature)])
        for op in samples.catalog()
        if op.name not in LEFT_OUT
        for signature in op.signatures
        for parameter in signature.parameters or [None]
    ]


def _source(value):
    def of_array(array):
        return Source(f"valid({array.shape}, {array.kind!r}, {array.limit})")

    return repr(samples.map_arrays(of_array, value)).replace("oneflow.", "flow.")


@functools.cache
def kinds_of(parameter):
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
            kinds = list(VALUES) if is_free else kinds_of(parameter)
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


def state_of(tensor):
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
        return self.flavored(tensor)

    def reals(self, shape):
        if 0 in shape:
            return self.flavored(self.filled(shape, 0, flow.float64))
        values = flow.tensor(_array((int(np.prod(shape)),), "real", 0), device=self.device)
        return self.flavored(values.reshape(shape))

    def flavored(self, tensor):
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

    def ready(self):
        """The call, as a function of no arguments."""
        op = self.call.sample.op
        function = getattr(flow.Tensor, op.name).__get__ if op.attribute else None
        function = function or self.call.sample.function()
        return functools.partial(function, *self.positional, **self.keywords)

    def run(self):
        return self.ready()()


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


def attempt(function):
    try:
        return function(), None
    except Exception as error:  # noqa: BLE001
        return None, error


def backward_pass(result):
    """From all of the result that has a gradient, as a function of no arguments."""
    results = result if isinstance(result, tuple) else [result]
    results = [each for each in results if isinstance(each, flow.Tensor) and each.requires_grad]
    if not results or any(each.numel() >= 10**6 for each in results):
        return functools.partial(bool)
    gradients = [*map(flow.ones_like, results)]
    return functools.partial(flow._C._backward, results, gradients, True, False, None)


def names_for(device):
    """What the arguments' sources may use, beside a Scope's own names."""
    return {
        "flow": flow, "np": np, "inf": np.inf, "device": device, "group": flow.comm.new_group([0]),
        "placement": flow.placement(flow.device(device).type, [0]),
    }  # fmt: skip


def valid_calls(names):
    """Those that work here, by the names of their samples."""
    valid = {str(sample): Call.valid(sample) for _, choices in slots() for sample in choices}
    return {name: each for name, each in valid.items() if not attempt(Scope(each, names).run)[1]}
