"""Every op's first and second derivatives, against finite differences in float64."""

import numpy as np
import oneflow as flow
import pytest

pytest.importorskip("yaml")
from samples import samples

STEP = 1e-6
# Their results are rounded far more coarsely than the step.
NARROWING = {"ToFloat16", "ToBFloat16", "ToFloat32", "ToComplex64"}
SAMPLES = [s for s in samples() if s.signature.grad != "none" or s.op.mutates]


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
        return project(sample.call(tensors), 1), [x for x in tensors if x.requires_grad]

    def second(arrays):
        value, leaves = first(arrays)
        # The square makes each op's own gradient depend on the inputs.
        return project(gradients(value * value / 100, leaves, create_graph=True), 2), leaves

    arrays = sample.arrays(is_complex)
    try:
        sample.call([flow.tensor(array, device=device) for array in arrays])
    except (RuntimeError, TypeError):
        if not is_complex:
            raise
        pytest.skip("the op takes no complex numbers")
    if sample.signature.functor in NARROWING:
        x = flow.tensor(arrays[0], device=device, requires_grad=True)
        sample.call([x])[0].real.sum().backward()
        assert x.grad.dtype == x.dtype and (x.grad == 1).all()
    elif any(map(is_inexact, arrays)):
        check(first, arrays)
        check(second, arrays)
