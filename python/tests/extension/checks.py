"""The tests of ops.yaml, once ci/extension-check has built it."""

import pickle

import my_ops
import oneflow as flow
import pytest


def test_a_functor_named_like_the_librarys_does_not_change_an_operator():
    x = flow.ones((), requires_grad=True)
    my_ops.add(x.twice(), x).backward()
    assert x.grad.item() == 12


@pytest.mark.parametrize("weight", [None, 3.0])
@pytest.mark.parametrize("is_global", [False, True])
def test_numbers_in_a_formula_keep_their_precision(weight, is_global):
    layout = {"placement": flow.placement.all("cpu"), "sbp": flow.sbp.split(0)} if is_global else {}
    x = flow.full((1,), 2.0, dtype=flow.float64, requires_grad=True, **layout)
    my_ops.power(x, 7, weight and flow.full_like(x, weight)).backward()
    assert x.grad.item() == pytest.approx((weight or 1) * 7 / 3 * 2 ** (4 / 3), rel=1e-14)


def test_a_method_that_the_library_added_later_stays_the_extensions():
    x = flow.tensor(5.0)
    assert x.log2().item() == 2 and flow.log2(x).item() == pytest.approx(2.321928)


def test_a_named_tuple_can_be_pickled():
    assert pickle.loads(pickle.dumps(my_ops.bounds(flow.arange(3)))).high.item() == 2


@pytest.mark.parametrize("dtype", [flow.float32, flow.float64])
@pytest.mark.parametrize("position", [0, 5, 777, 1000])
def test_a_reducer_with_a_position_for_none(dtype, position):
    # This is built without nvcc, so only the emulator has its CUDA code.
    for device in ["cpu", "cuda"][: 1 + flow._C._cuda_is_emulated()]:
        x = (flow.arange(1000, device=device) >= position).to(dtype)
        assert my_ops.first_positive(x).item() == (position if position < 1000 else float("inf"))


@pytest.mark.parametrize("creates_graph", [False, True])
@pytest.mark.parametrize("is_global", [False, True])
def test_a_fused_op_has_one_backward_and_second_derivatives(is_global, creates_graph):
    x, weight = flow.tensor([[1.0, 3.0], [2.0, 8.0]]), flow.tensor([2.0, 4.0])
    if is_global:
        x = x.to_global(flow.placement.all("cpu"), flow.sbp.split(0))
        weight = weight.to_global(x.placement, flow.sbp.broadcast)
    y = my_ops.scale_centered(x.requires_grad_(), weight.requires_grad_())
    of_x, of_weight = flow.autograd.grad(y.sum(), [x, weight], create_graph=creates_graph)
    assert y.tolist() == [[-2, 4], [-6, 12]]
    assert (of_x.tolist(), of_weight.tolist()) == ([[-1, 1], [-1, 1]], [-4, 4])
    if creates_graph:
        assert flow.autograd.grad(of_x[0, 0], weight)[0].tolist() == [0.5, -0.5]
