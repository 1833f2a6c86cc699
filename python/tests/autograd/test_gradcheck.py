"""gradcheck and gradgradcheck pass right gradients, and find each kind of wrong one."""

import itertools

import numpy as np
import oneflow as flow
import pytest
from oneflow.autograd import GradcheckError, gradcheck, gradgradcheck

each_mode = pytest.mark.parametrize("fast_mode", [False, True])


def leaf(*shape, is_complex=False, device="cpu"):
    real, imag = np.random.default_rng(len(shape)).uniform(0.5, 1, (2, *shape))
    return flow.tensor(real + 1j * imag if is_complex else real, device=device, requires_grad=True)


def square_with(gradient):
    class Square(flow.autograd.Function):
        @staticmethod
        def forward(ctx, x):
            ctx.save_for_backward(x)
            return x * x

        @staticmethod
        def backward(ctx, grad):
            return gradient(grad, *ctx.saved_tensors)

    return Square.apply


@each_mode
@pytest.mark.parametrize("is_complex", [False, True])
@pytest.mark.parametrize("check", [gradcheck, gradgradcheck])
@pytest.mark.parametrize(
    "func",
    [
        lambda a, b, n: a @ b * n,
        lambda a, b, n: (a.abs(), a.conj() * b, a.real.argmax(), b[:0]),
        lambda a, b, n: (a * 1j).exp(),
        lambda a, b, n: a.T,
    ],
)
def test_right_gradients_pass_and_nothing_changes(func, check, is_complex, fast_mode, device):
    a, b = (leaf(*shape, is_complex=is_complex, device=device) for shape in [(2, 3), (3,)])
    before = a.tolist()
    with flow.no_grad():
        assert check(func, (a, b, 2), fast_mode=fast_mode) is True
    assert a.tolist() == before and a.grad is None


def test_an_input_may_be_0_d_strided_repeated_or_captured():
    x = leaf(2, 3)
    assert gradcheck(flow.sin, leaf()) and gradcheck(flow.sin, x.T[::2])
    assert gradcheck(flow.mul, (x, x)) and gradgradcheck(flow.mul, [x, x])
    assert gradcheck(lambda _: x.exp(), x)
    assert gradcheck(flow.sin, x.to_global(flow.placement.all("cpu"), flow.sbp.split(0)))


@each_mode
@pytest.mark.parametrize(
    ("func", "is_complex"),
    [
        (square_with(lambda grad, x: 2.1 * x * grad), False),
        (square_with(lambda grad, x: 2 * x * grad.flip(0)), False),
        (square_with(lambda grad, x: grad * np.nan), False),
        (square_with(lambda grad, x: None), False),
        (square_with(lambda grad, x: 2 * x * grad), True),  # It lacks the conjugate.
        (square_with(lambda grad, x: 2 * x.conj() * grad.real), True),
        (lambda x: x.detach() * 2, False),
    ],
)
def test_a_wrong_gradient_fails(func, is_complex, fast_mode):
    x = leaf(3, is_complex=is_complex)
    assert gradcheck(func, x, raise_exception=False, fast_mode=fast_mode) is False
    with pytest.raises(GradcheckError, match="mismatch for output 0 with respect to input 0"):
        gradcheck(func, x, fast_mode=fast_mode)


def test_the_error_names_the_element_and_tolerances_apply():
    func = square_with(lambda grad, x: 2 * x * grad * flow.tensor([1, 1.01]))
    with pytest.raises(GradcheckError, match=r"for element \[1\] by element \[1\]"):
        gradcheck(func, leaf(2))
    assert gradcheck(func, leaf(2), rtol=0.02) and gradcheck(func, leaf(2), atol=0.03)


def test_only_gradgradcheck_finds_a_wrong_second_derivative():
    func, x = square_with(lambda grad, x: 2 * x.detach() * grad), leaf(3)
    assert gradcheck(func, x)
    for grad_outputs in (None, flow.ones_like(x)):
        with pytest.raises(GradcheckError):
            gradgradcheck(func, x, grad_outputs)


def test_backward_passes_must_agree():
    calls = itertools.count()
    func = square_with(lambda grad, x: 2 * x * grad + 1e-9 * next(calls))
    with pytest.raises(GradcheckError, match="not reentrant"):
        gradcheck(func, leaf(2))
    assert gradcheck(func, leaf(2), nondet_tol=1e-7)


def test_an_input_is_restored_if_the_function_fails():
    x, results = leaf(2), [flow.sin]
    before = x.tolist()
    with pytest.raises(IndexError):
        gradcheck(lambda x: results.pop()(x), x, raise_exception=False)
    assert x.tolist() == before


def test_unsuitable_arguments():
    with pytest.raises(ValueError, match="requires a gradient"):
        gradcheck(flow.sin, flow.ones(2))
    with pytest.raises(ValueError, match="eps"):
        gradcheck(flow.sin, leaf(2), eps=0)
    with pytest.raises(TypeError, match="must return Tensors"):
        gradcheck(lambda x: x.item(), leaf())
    with pytest.warns(UserWarning, match="use float64"):
        gradcheck(flow.sin, leaf(2).float(), eps=1e-2)
