"""Every op's first and second derivatives, against finite differences in float64."""

import re

import numpy as np
import oneflow as flow
import pytest

pytest.importorskip("yaml")
from samples import catalog, samples

STEP = 1e-6
# Their results are rounded far more coarsely than the step.
NARROWING = {"ToFloat16", "ToBFloat16", "ToFloat32", "ToComplex64"}
# They cut the graph on purpose, so finite differences do not apply.
DETACHING = {"Detach", "DetachInPlace"}
# As in PyTorch, their gradients are 0, although a draw moves with its mean and its deviation.
NOT_REPARAMETERIZED = {"NormalOfTensors", "NormalOfMeans", "NormalOfDeviations"}
# They read one triangle, and their gradient is that with respect to a Hermitian matrix.
HERMITIAN = {"Eigh", "HermitianEigenvalues", "Cholesky"}
# The phases of their vectors are arbitrary.
UP_TO_PHASE = {"Svd", "OlderSvd", "Eigh", "Eig"}
OPS = {op.prefix + op.name: op for op in catalog()}
SAMPLES = [
    s
    for s in samples()
    if s.op.mutates or (s.signature.grad != "none" and s.signature.gives_tensors)
    if s.signature.functor not in NOT_REPARAMETERIZED
]


def documents_refusing_complex(op, error):
    """Whether the op's entry in the reference lists this exception for a complex input."""
    raises = OPS[op.prefix + (op.twin_of or op.name)].doc.raises
    return "complex" in str(error) and any(
        name.value == type(error).__name__ and re.search("complex|floating-point", text)
        for name, text in raises
    )


def is_inexact(array):
    return array.dtype.kind in "fc"


def noise(rng, tensor):
    values = rng.normal(size=(2, *tensor.shape))
    values = values[0] + 1j * values[1] if tensor.is_complex() else values[0]
    return flow.tensor(values, device=tensor.device).to(tensor.dtype)


def project(tensors, seed):
    """One real number that depends on every element."""
    rng = np.random.default_rng(seed)
    inexact = [y for y in tensors if y.is_floating_point() or y.is_complex()]
    return sum((y * noise(rng, y)).sum().real.double() for y in inexact)


def slope(function, arrays, position, direction):
    def at(step):
        moved = [*arrays[:position], arrays[position] + step * direction, *arrays[position + 1 :]]
        return float(function(moved)[0])

    return (at(STEP) - at(-STEP)) / (2 * STEP)


def gradients(value, leaves, **options):
    if not (flow.is_tensor(value) and value.requires_grad):
        return [flow.zeros_like(x) for x in leaves]
    found = flow.autograd.grad(value, leaves, allow_unused=True, **options)
    return [flow.zeros_like(x) if g is None else g for x, g in zip(leaves, found, strict=True)]


def check(function, arrays):
    """`function` gives a number and the leaves. Each input is moved in two random directions."""
    rng = np.random.default_rng(0)
    value, leaves = function(arrays)
    positions = [i for i, array in enumerate(arrays) if is_inexact(array)]
    for position, leaf, grad in zip(positions, leaves, gradients(value, leaves), strict=True):
        assert (grad.shape, grad.dtype, grad.device) == (leaf.shape, leaf.dtype, leaf.device)
        for _ in range(2):
            direction = noise(rng, leaf).numpy(force=True)
            found = np.vdot(grad.numpy(force=True), direction).real
            expected = slope(function, arrays, position, direction)
            assert found == pytest.approx(expected, rel=1e-6, abs=1e-6)


@pytest.mark.parametrize("is_complex", [False, True], ids=["real", "complex"])
@pytest.mark.parametrize("sample", SAMPLES, ids=str)
def test_derivatives_match_finite_differences(sample, is_complex, device):
    def first(arrays):
        tensors = [flow.tensor(a, device=device, requires_grad=is_inexact(a)) for a in arrays]
        functor = sample.signature.functor
        results = sample.call(
            [(x + x.mH) / 2 for x in tensors] if functor in HERMITIAN else tensors
        )
        results = [y.abs() for y in results] if functor in UP_TO_PHASE else results
        return project(results, 1), [x for x in tensors if x.requires_grad]

    def second(arrays):
        value, leaves = first(arrays)
        # The square makes each op's own gradient depend on the inputs.
        return project(gradients(value * value / 100, leaves, create_graph=True), 2), leaves

    arrays = sample.arrays(is_complex)
    try:
        sample.call([flow.tensor(array, device=device) for array in arrays])
    except RuntimeError as error:
        assert is_complex and documents_refusing_complex(sample.op, error)
        return
    if sample.signature.functor in DETACHING:
        assert not sample.call([flow.tensor(arrays[0], requires_grad=True) * 2])[0].requires_grad
    elif sample.signature.functor in NARROWING:
        x = flow.tensor(arrays[0], device=device, requires_grad=True)
        sample.call([x])[0].real.sum().backward()
        assert x.grad.dtype == x.dtype and (x.grad == 1).all()
    elif any(map(is_inexact, arrays)):
        check(first, arrays)
        check(second, arrays)


@pytest.mark.parametrize(
    "sbp", [flow.sbp.broadcast, flow.sbp.partial_sum, flow.sbp.split(1)], ids=str
)
def test_to_global_and_to_local_match_finite_differences(sbp, device):
    def function(arrays):
        x = flow.tensor(arrays[0], device=device, requires_grad=True)
        return project([x.to_global(flow.placement.all(device), sbp).square().to_local()], 1), [x]

    check(function, [np.random.default_rng(0).normal(size=(4, 5))])


# Each collective that writes, in a world of one rank. It writes to `y`, and may read `x`.
COLLECTIVES = {
    "all_reduce": lambda x, y: flow.comm.all_reduce(y),
    "reduce": lambda x, y: flow.comm.reduce(y, 0),
    "all_gather": lambda x, y: flow.comm.all_gather([y], x),
    "all_gather_into_tensor": lambda x, y: flow.comm.all_gather_into_tensor(y, x),
    "reduce_scatter": lambda x, y: flow.comm.reduce_scatter(y, [x]),
    "reduce_scatter_tensor": lambda x, y: flow.comm.reduce_scatter_tensor(y, x),
    "all_to_all": lambda x, y: flow.comm.all_to_all([y], [x]),
    "all_to_all_single": lambda x, y: flow.comm.all_to_all_single(y, x),
    "gather": lambda x, y: flow.comm.gather(x, [y]),
    "scatter": lambda x, y: flow.comm.scatter(y, [x]),
}


@pytest.mark.parametrize("name", COLLECTIVES)
def test_no_gradient_passes_silently_through_a_collective(name):
    y = flow.ones(3, requires_grad=True) * 2
    COLLECTIVES[name](flow.ones(3), y)
    with pytest.raises(NotImplementedError, match="a collective has written"):
        y.sum().backward()


def test_no_op_with_a_manual_gradient_is_left_out():
    # In a world of one rank, these write nothing. test_global_gradients.py has several ranks.
    need_a_peer = {"_compare_lineage", "broadcast", "irecv", "isend", "recv", "send", "touch"}
    swept = {s.op.name for s in samples()} | {"to_global", "to_local", *COLLECTIVES}
    manual = {
        op.name for op in OPS.values() if not op.binding and op.signatures[0].grad == "manual"
    }
    assert manual - swept == need_a_peer


def test_backward_outlives_a_text_argument(x):
    expected = flow.autograd.grad(flow.nn.functional.gelu(x, "tanh").sum(), x)[0]
    y = flow.nn.functional.gelu(x, "TANH".lower())
    others = ["NONE".lower() for _ in range(100)]  # One of them takes the memory of the first.
    assert flow.autograd.grad(y.sum(), x)[0].equal(expected), others
