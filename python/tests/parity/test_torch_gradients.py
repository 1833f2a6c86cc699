"""Gradients are PyTorch's where finite differences say nothing, and in random programs."""

import math
import random

import numpy as np
import oneflow as flow
import pytest
import torch

# PyTorch warns of empty variances, and of the imaginary parts that a cast drops.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

TOLERANCES = {"float16": 4e-3, "bfloat16": 3e-2, "float32": 1e-5, "float64": 1e-9}
TIES = [[1.0, 3.0, 3.0], [3.0, -3.0, -3.0]]
ZEROS = [[2.0, 0.0, 3.0], [0.0, 5.0, 0.0], [1.0, 2.0, 4.0]]
STEPS = [-2.0, -1.0, 0.0, 1.0, 2.0]
SCORES = [[0.5, -1.0, 2.0], [1.5, 0.25, -0.5]]


def assert_close(ours, theirs, tolerance, note=""):
    assert (str(ours.dtype).split(".")[1], ours.shape) == (
        str(theirs.dtype).split(".")[1],
        theirs.shape,
    ), note
    np.testing.assert_allclose(ours.tolist(), theirs.tolist(), tolerance, tolerance, err_msg=note)


def weighted_sum(m, y):
    """Each element has a weight of its own, so that a misplaced gradient shows."""
    weights = m.arange(y.numel(), device=y.device).reshape(y.shape) % 7 + 1
    return (y * weights).sum()


def assert_same_gradients(device, expression, *inputs, tolerance=1e-9):
    """Each input is its values and its dtype. The expression calls them `x` and `y`."""
    results = []
    for m, place in ((flow, device), (torch, "cpu")):
        leaves = [
            m.tensor(np.array(values), device=place).to(getattr(m, dtype)).requires_grad_()
            for values, dtype in inputs
        ]
        names = {"m": m, "F": m.nn.functional, "inf": math.inf}
        names["t"] = lambda values, m=m, place=place: m.tensor(values, device=place)
        output = eval(expression, names | dict(zip("xy", leaves, strict=False)))
        results.append([output, *m.autograd.grad(weighted_sum(m, output), leaves)])
    for ours, theirs in zip(*results, strict=True):
        assert_close(ours, theirs, tolerance)


def cases(values, *expressions):
    return [pytest.param(expression, values, id=expression) for expression in expressions]


@pytest.mark.parametrize(
    ("expression", "values"),
    [
        *cases(TIES, "x.amax()", "x.amax(1)", "x.amin(1, True)", "x.max()", "x.min()"),
        *cases(TIES, "x.max(1)[0]", "x.min(1)[0]", "x.sort(stable=True)[0]", "x.norm(inf)"),
        *cases(TIES, "x.norm(-inf, 1)", "m.maximum(x[0], x[1].abs())", "m.minimum(x, x[0])"),
        *cases(ZEROS, "x.prod()", "x.prod(0)", "x.prod(1)", "x.cumprod(0)", "x.cumprod(1)"),
        *cases(ZEROS, "x.norm(1)", "x.norm(3)", "x.norm(0.5)", "x.sqrt()", "x.log()"),
        *cases([0.0, 0.0], "x.norm()", "x.norm(1)", "x.norm(3)", "x.norm(inf)", "x.std()"),
        *cases([2.0, 2.0], "x.std()", "x.var()", "m.std_mean(x)[0]"),
        *cases([0.0, 2.0], "x**0", "x**0.5", "x**1", "x**2", "x**-1", "0**x", "x**x"),
        *cases([0.0, 2.0], "x[:, None] ** x"),
        *cases(STEPS, "x.abs()", "x.relu()", "x.clamp(-1, 1)", "x.clamp(1, 1)", "x.clamp(1, -1)"),
        *cases(STEPS, "x.clamp_min(0)", "x.clamp_max(0)", "x.clamp(x[1], x[3])", "x % 2"),
        *cases(STEPS, "x.clamp(x[3], x[1])"),
        *cases([1.0, math.nan, 2.0], "x.nansum()", "x.nanmean()", "x.max()", "x.relu()"),
        *cases([-math.inf, 0.0, 1.0], "x.softmax(0)", "x.logsumexp(0)", "x.log_softmax(0)[1:]"),
        *cases([1e-300, 1e200, 1e200], "x.cumprod(0)[:2]"),
    ],
)
def test_at_a_tie_a_zero_or_a_bound(device, expression, values):
    assert_same_gradients(device, expression, (values, "float64"))


@pytest.mark.parametrize("shape", [(), (0,), (0, 3), (3, 0)], ids=str)
@pytest.mark.parametrize(
    "expression",
    [
        "x.sum()", "x.sum(0)", "x.mean(-1)", "x.prod()", "x.prod(0)", "x.cumsum(0)", "x.cumprod(0)",
        "x.norm()", "x.logsumexp(0)", "x.softmax(0)", "x.log_softmax(-1)", "x.sort()[0]",
        "x.flip(0)", "x.flatten()", "x[None]", "x[x > 0]", "x.repeat(2, 1, 2)", "m.stack([x, x])",
        "x.expand(2, *x.shape)", "x.clone()[...].mul_(2)", "x.masked_select(x > 0)", "F.gelu(x)",
        "x.reshape(-1) @ x.reshape(-1)",
    ],
)  # fmt: skip
def test_of_empty_and_0d_tensors(device, expression, shape):
    assert_same_gradients(device, expression, (np.full(shape, 1.5), "float64"))


@pytest.mark.parametrize("dtype", TOLERANCES)
@pytest.mark.parametrize(
    "expression",
    [
        "x.mean(1)", "x.prod(1)", "x.std(1)", "x.norm()", "x.amax(0)", "x.logsumexp(1)", "x @ x.T",
        "x.cumprod(1)", "x**3", "x.sum(dtype=m.float64)", "F.relu(x)", "F.gelu(x)",
        "F.gelu(x, approximate='tanh')", "F.softmax(x, 1)", "F.log_softmax(x, 0)",
        "F.linear(x, x, x[:, 0])", "F.linear(x[0], x)", "F.embedding(t([[1, 1], [0, 1]]), x)",
        "F.embedding(t([1, 0]), x, padding_idx=-1)", "F.layer_norm(x, (3,), x[0], x[1])",
        "F.layer_norm(x, (2, 3), eps=0.1)", "F.mse_loss(x[0], x[1])",
        "F.mse_loss(x[0], x[1], reduction='none')", "F.cross_entropy(x, t([2, 0]))",
        "F.cross_entropy(x, t([2, -100]))", "F.cross_entropy(x[0], t(1), reduction='sum')",
        "F.cross_entropy(x, t([2, 0]), x[0].detach().abs(), label_smoothing=0.2)",
        "F.cross_entropy(x, x.flip(0).softmax(1), x[0].detach().abs(), label_smoothing=0.2)",
        "F.cross_entropy(x[None], t([[1, 0, 1]]), ignore_index=0, reduction='none')",
    ],
)  # fmt: skip
def test_of_reductions_and_layers_in_each_float(device, expression, dtype):
    assert_same_gradients(device, expression, (SCORES, dtype), tolerance=2 * TOLERANCES[dtype])


@pytest.mark.parametrize("first", ["float16", "float32", "float64"])
@pytest.mark.parametrize("second", ["bfloat16", "float64", "complex64"])
@pytest.mark.parametrize(
    "expression",
    ["x + y", "x * y", "x / y", "x**y", "m.cat([x, y])", "x.to(y.dtype) - y[0]"],
)
def test_each_input_gets_a_gradient_of_its_own_dtype(device, expression, first, second):
    inputs = ([0.5, 2.0], first), ([1.5, 3.0], second)
    assert_same_gradients(device, f"({expression}).abs()", *inputs, tolerance=1e-2)


class Program:
    """Grows by random lines that PyTorch accepts. Its tensors are `v[0]`, `v[1]` and so on."""

    def __init__(self, seed):
        self.rng, self.lines, self.names = random.Random(seed), [], self.scope(torch, "cpu")
        self.tensors = self.names["v"]
        shape = self.rng.choice([(4,), (3, 3), (2, 4), (2, 3, 2), (3, 1, 2)])
        for start in ("leaf({}, {})", "leaf({}, {}) * 1", "data({}, {})"):
            self.add(f"v.append({start.format(shape, self.rng.randrange(999))})")
        for _ in range(self.rng.randint(4, 14)):
            a = self.rng.randrange(len(self.tensors))
            kind = self.rng.choice([self.view, self.view, self.write, self.write, self.compute])
            if kind == self.write and 0 in self.tensors[a].stride():
                continue
            line = kind(f"v[{a}]", self.tensors[a])
            self.add(line if kind == self.write else f"v.append({line})")

    @staticmethod
    def scope(m, device):
        leaves = []

        def data(shape, seed):
            return m.tensor(np.random.default_rng(seed).uniform(-1, 1, shape), device=device)

        def leaf(shape, seed):
            leaves.append(data(shape, seed).requires_grad_())
            return leaves[-1]

        def t(values):
            return m.tensor(values, device=device)

        return {"m": m, "v": [], "leaves": leaves, "data": data, "leaf": leaf, "t": t}

    def add(self, line):
        try:
            self.execute(line)
            self.lines.append(line)
        except (RuntimeError, IndexError):
            # A line that fails may have done half of its work.
            self.names = self.scope(torch, "cpu")
            self.tensors = self.names["v"]
            for accepted in self.lines:
                self.execute(accepted)

    def execute(self, line):
        exec(line, self.names)  # noqa: S102
        # PyTorch checks a view against its base only when asked for its history.
        assert all(y.grad_fn or y.is_leaf for y in self.tensors)

    def dim(self, x):
        return self.rng.randrange(-x.ndim, x.ndim) if x.ndim else 0

    def subscript(self, x):
        items = []
        for size in x.shape[: self.rng.randint(0, x.ndim)]:
            start = self.rng.randrange(max(size, 1))
            items.append(self.rng.choice([start, f"{start}:", f":{start + 1}", "::2", "1:", ":"]))
        return ", ".join(map(str, [*items, self.rng.choice(["...", "...", "None"])]))

    def selection(self, a, x):
        """It takes no element twice."""
        size = len(x) if x.ndim else 0
        rows = self.rng.sample(range(size), (size + 1) // 2)
        return self.rng.choice([self.subscript(x), f"t({rows or [0]})", f"{a} > 0.123"])

    def operand(self, shape):
        """A tensor that broadcasts to the shape, and shares no memory with any other."""
        fits = [i for i, y in enumerate(self.tensors) if y.shape in (shape, shape[1:], ())]
        if fits and self.rng.random() < 0.6:
            return f"v[{self.rng.choice(fits)}].clone()"
        return f"leaf({tuple(shape[self.rng.randrange(2) :])}, {self.rng.randrange(999)})"

    def view(self, a, x):
        d, e = self.dim(x), self.dim(x)
        # Whether `reshape` copies depends on strides, which ops may choose otherwise.
        return a + self.rng.choice([
            f"[{self.subscript(x)}]", f"[{self.subscript(x)}]", f".transpose({d}, {e})",
            f".unsqueeze({d})", ".squeeze()", f".narrow({d}, 1, 1)", f".select({d}, -1)",
            f".diagonal({self.rng.randint(-1, 1)}, {d}, {e})", f".movedim({d}, {e})",
            f".expand(2, *{a}.shape)[1]", f".expand(2, *{a}.shape)", f".chunk(2, {d})[-1]",
            f".unbind({d})[0]", ".contiguous().clone().view(-1)",
        ])  # fmt: skip

    def write(self, a, x):
        b, where, d = self.operand(x.shape), self.selection(a, x), self.dim(x)
        try:
            part = self.operand(eval(f"{a}[{where}]", self.names).shape)
        except IndexError:
            part = "0.5"
        return a + self.rng.choice([
            f".add_({b}, alpha=2)", f".sub_({b})", f".mul_({b})", f".div_({b}.abs() + 1)",
            f".copy_({b})", ".mul_(1.5)", ".zero_()", ".fill_(leaf((), 1))", ".tanh_()", ".sin_()",
            ".relu_()", ".clamp_(-0.4, 0.6)", f".masked_fill_({a} > 0.123, 0.3)", ".tril_()",
            f"[{where}] = {part}", f"[{where}] = {part}", f"[{where}] += {part}",
            f"[{where}] *= {part}", f"[{where}] = 0.7",
            f".index_add_({d}, t([0, 0]), {a}.index_select({d}, t([0, 0])).sin())",
        ])  # fmt: skip

    def compute(self, a, x):
        b, d = self.operand(x.shape), self.dim(x)
        return self.rng.choice([
            f"{a} + {b}", f"{a}.clone() * {b}", f"{a} * {b}", f"{a}.sum({d})", f"{a}.cumsum({d})",
            f"{a}.sum({d}, True)", f"{a}.clone().prod({d})", f"{a}.softmax({d}).clone()",
            f"{a}.clone().amax({d}).clone()", f"{a}.flip({d})", f"{a}[t([0, -1, 0])]",
            f"{a}[{a} > 0.123]", f"m.cat([{a}, {a}], {d})", f"m.where({a} > 0.123, {a}, {b})",
            f"{a}.clone() @ {a}.transpose(-1, -2).clone()",
        ])  # fmt: skip


def derivatives(names):
    """The first and the second, of a sum over all the tensors, for each leaf."""
    m, leaves = names["m"], names["leaves"]
    total, found = sum(weighted_sum(m, y.sin()) for y in names["v"]), []
    for _ in range(2):
        grads = m.autograd.grad(total, leaves, create_graph=True, allow_unused=True)
        grads = [x * 0 if g is None else g for x, g in zip(leaves, grads, strict=True)]
        total = sum(weighted_sum(m, g) for g in grads)
        found += grads
    return found


def compare_program(seed, device):
    """Whether PyTorch has an answer, which is then ours too."""
    program = Program(seed)
    try:
        expected = derivatives(program.names)
    except RuntimeError:
        return False
    note = "\n".join([f"seed {seed}", *program.lines])
    names = Program.scope(flow, device)
    try:
        exec("\n".join(program.lines), names)  # noqa: S102
        actual = derivatives(names)
    except Exception as error:
        error.add_note(note)
        raise
    for ours, theirs in zip(names["v"] + actual, program.tensors + expected, strict=True):
        assert_close(ours, theirs, 1e-7, note)
    return True


@pytest.mark.parametrize("first", range(0, 300, 50))
def test_random_programs_of_views_and_writes(device, first):
    assert sum(compare_program(seed, device) for seed in range(first, first + 50)) > 25
