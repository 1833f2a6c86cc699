"""Graphs that are nested, cyclic or far larger than the part of them that is needed."""

import gc
import warnings
import weakref

import oneflow as flow
import pytest

from support import run_python


@pytest.mark.parametrize("stack", [0, 1 << 20])
def test_backward_passes_nested_too_deeply_are_a_recursion_error(stack):
    code = f"""
import sys, threading, oneflow as flow
sys.setrecursionlimit(10**6)
class Nest(flow.autograd.Function):
    forward = staticmethod(lambda ctx, x: x * 1)
    @staticmethod
    def backward(ctx, grad):
        with flow.enable_grad():
            Nest.apply(flow.ones((), requires_grad=True)).backward()
def run():
    try:
        Nest.backward(None, None)
    except RecursionError:
        print("caught")
if {stack}:
    threading.stack_size({stack})
    threading.Thread(target=run).start()
else:
    run()
"""
    assert run_python(code) == "caught"


class Owner:
    pass


class Remember(flow.autograd.Function):
    @staticmethod
    def forward(ctx, x, owner):
        ctx.owner = owner
        return x * 2, x * 3

    @staticmethod
    def backward(ctx, a, b):
        return (2 * a + 3 * b) * ctx.owner.scale, None


@pytest.mark.parametrize(
    "keep",
    [lambda a, b: [a], lambda a, b: [b], lambda a, b: [a, b], lambda a, b: [(a * b + a).sum()]],
)
def test_a_cycle_through_ctx_is_collected_once_nothing_else_needs_it(x, keep):
    owner = Owner()
    owner.scale, owner.kept = 1, keep(*Remember.apply(x, owner))
    alive = weakref.ref(owner)
    for outside in (lambda kept: kept[-1], lambda kept: kept[-1] * 1):
        user = outside(alive().kept)
        owner = None
        gc.collect()
        user.sum().backward(retain_graph=True)
        owner = alive()
    del user, owner
    gc.collect()
    assert alive() is None


def test_grad_does_not_visit_what_lies_behind_its_input(x):
    y = x.exp()
    z = y * 1
    y.add_(1)  # A pass that reached exp would fail.
    assert flow.autograd.grad((z * z).sum(), z)[0].tolist() == (2 * z).tolist()


def test_an_input_that_is_named_twice_gets_its_gradient_once(x, w):
    (x * w).sum().backward(inputs=[x, w, x])
    assert x.grad.tolist() == w.tolist()


def test_the_grad_of_a_tensor_that_is_no_leaf_warns(x):
    y = x * 2
    with pytest.warns(UserWarning, match="retain_grad") as caught:
        assert y.grad is None
    assert caught[0].filename == __file__
    y.retain_grad()
    with warnings.catch_warnings(action="error"):
        assert y.grad is None and x.grad is None and x.detach().grad is None


@pytest.mark.parametrize("creates_graph", [False, True])
@pytest.mark.parametrize("dtype", [flow.float32, flow.float64])
def test_the_gradient_of_prod_survives_partial_products_out_of_range(device, dtype, creates_graph):
    values = [2.0] * 1100 + [0.5] * 1100
    for last, expected in [(1.0, [0.5] * 1100 + [2.0] * 1100), (0.0, [0.0] * 2200)]:
        x = flow.tensor([*values, last], dtype=dtype, device=device, requires_grad=True)
        (slopes,) = flow.autograd.grad(x.prod(), x, create_graph=creates_graph)
        assert slopes.tolist() == [*expected, 1.0]
