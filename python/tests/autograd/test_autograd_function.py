"""Ops whose gradient is written in Python."""

import sys
import weakref

import oneflow as flow
import pytest


@pytest.fixture
def x(device):
    return flow.tensor([1.0, 2.0, 3.0], device=device, requires_grad=True)


def function(forward, backward=None):
    methods = {"forward": staticmethod(forward), "backward": staticmethod(backward)}
    return type("Mine", (flow.autograd.Function,), methods).apply


class Power(flow.autograd.Function):
    @staticmethod
    def forward(ctx, x, exponent):
        ctx.save_for_backward(x)
        ctx.exponent = exponent
        return x**exponent

    @staticmethod
    def backward(ctx, grad):
        (x,) = ctx.saved_tensors
        return grad * ctx.exponent * x ** (ctx.exponent - 1), None


def double_in_place(ctx, x):
    ctx.mark_dirty(x)
    return x.mul_(2)


def test_backward_replaces_the_gradient_of_forward(x):
    y = function(lambda ctx, x: x.view_as(x), lambda ctx, grad: -grad)(x)
    y.sum().backward()
    assert (y.grad_fn.name(), x.grad.tolist()) == ("MineBackward", [-1, -1, -1])


def test_a_saved_input_gives_second_derivatives(x):
    (slope,) = flow.autograd.grad(Power.apply(x, 3).sum(), x, create_graph=True)
    assert flow.autograd.grad(slope.sum(), x)[0].tolist() == pytest.approx([6, 12, 18])


def test_an_output_saved_by_setup_context_gives_second_derivatives(x):
    class Exp(flow.autograd.Function):
        forward = staticmethod(lambda x: x.exp())
        setup_context = staticmethod(lambda ctx, inputs, output: ctx.save_for_backward(output))
        backward = staticmethod(lambda ctx, grad: grad * ctx.saved_tensors[0])

    (slope,) = flow.autograd.grad(Exp.apply(x).sum(), x, create_graph=True)
    assert flow.allclose(flow.autograd.grad(slope.sum(), x)[0], x.exp())


def test_a_saved_input_still_requires_grad_so_a_checkpoint_can_recompute(x):
    def forward(ctx, x):
        ctx.save_for_backward(x)
        return x * x

    def backward(ctx, grad):
        (saved,) = ctx.saved_tensors
        with flow.enable_grad():
            return flow.autograd.grad(saved * saved, saved, grad)

    function(forward, backward)(x).sum().backward()
    assert x.grad.tolist() == [2, 4, 6]


def test_needs_input_grad_has_a_flag_for_each_argument(x):
    seen = []
    function(lambda ctx, *args: seen.append(ctx.needs_input_grad))(x, x.detach(), 2)
    assert seen == [(True, False, False)]


def test_an_input_returned_under_no_grad_needs_no_gradient(x):
    with flow.no_grad():
        assert not function(lambda ctx, x: x)(x).requires_grad


@pytest.mark.parametrize(("materializes", "unused"), [(True, [0, 0, 0]), (False, None)])
def test_an_unused_output_has_zeros_or_none(x, materializes, unused):
    def forward(ctx, x):
        ctx.set_materialize_grads(materializes)
        return x * 2, x * 3, "text"

    def backward(ctx, first, second, third):
        assert (second if second is None else second.tolist(), third) == (unused, None)
        return first * 2

    function(forward, backward)(x)[0].sum().backward()
    assert x.grad.tolist() == [2, 2, 2]


def test_an_output_may_be_marked_non_differentiable(x):
    def forward(ctx, x):
        ctx.mark_non_differentiable(sign := x.sign())
        return x.abs(), sign

    assert [y.requires_grad for y in function(forward)(x)] == [True, False]


def test_a_dirty_view_passes_its_history_to_its_base(x):
    y = x.clone()
    function(double_in_place, lambda ctx, grad: grad * 2)(y[1:])
    y.sum().backward()
    assert x.grad.tolist() == [1, 2, 2]


def test_a_write_to_an_input_must_be_declared(x):
    with pytest.raises(RuntimeError, match="mark_dirty"):
        function(lambda ctx, x: x.mul_(2))(x.clone())


def test_a_write_to_a_second_input_must_be_declared_too(x):
    with pytest.raises(RuntimeError, match="mark_dirty"):
        function(lambda ctx, a, b: (double_in_place(ctx, a), b.mul_(3)))(x.clone(), x.clone())


def test_a_returned_view_refuses_a_write_that_would_bypass_backward(x):
    y = function(lambda ctx, x: x.view_as(x))(x.clone())
    for target in (y, y[0]):
        with pytest.raises(RuntimeError, match="Function"):
            target.mul_(2)


def test_a_write_to_one_of_two_outputs_that_share_memory_is_not_missed(x):
    def forward(ctx, x):
        y = x * 2
        return y, y[:]

    first, second = function(forward, lambda ctx, a, b: (a + b) * 2)(x)
    with pytest.raises(RuntimeError, match="Function"):
        first.mul_(3)
        second.sum().backward()


def test_changing_a_saved_tensor_names_the_function_and_its_line(x):
    y = x.clone()
    z, line = Power.apply(y, 2), sys._getframe().f_lineno
    y += 1
    with pytest.raises(RuntimeError, match=rf"gradient of Power, called at .*:{line}: Power saved"):
        z.sum().backward()


@pytest.mark.parametrize(
    ("backward", "error", "message"),
    [
        (lambda ctx, grad: (grad, grad), RuntimeError, "expected 1, got 2"),
        (lambda ctx, grad: grad[:2], RuntimeError, r"\[2\].*\[3\]"),
        (lambda ctx, grad: 1.0, TypeError, "Tensor or None"),
        (lambda ctx, grad: 1 / 0, ZeroDivisionError, "by zero"),
    ],
)
def test_a_faulty_backward_is_an_error(x, backward, error, message):
    with pytest.raises(error, match=message):
        function(lambda ctx, x: x * 2, backward)(x).sum().backward()
    assert x.grad is None


def test_the_context_is_freed_with_the_output_that_it_saved(x):
    contexts = []

    def forward(ctx, x):
        contexts.append(weakref.ref(ctx))
        ctx.save_for_backward(y := x.exp())
        return y

    y = function(forward)(x)
    assert contexts[0]() is not None
    del y
    assert contexts[0]() is None


def test_an_output_kept_on_the_context_is_not_taken_for_a_constant(x):
    def forward(ctx, x):
        ctx.y = x.exp()
        return ctx.y

    y = function(forward, lambda ctx, grad: grad * ctx.y)(x)
    (slope,) = flow.autograd.grad(y.sum(), x, create_graph=True)
    assert flow.allclose(flow.autograd.grad((slope + x).sum(), x)[0], x.exp() + 1)
