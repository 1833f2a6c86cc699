"""The keywords `out` and `memory_format`, which the binding applies to an op's result."""

import oneflow as flow
import pytest


def test_out_is_written_and_returned_even_if_it_is_an_input(device):
    x = flow.tensor([1.0, 2.0, 3.0], device=device)
    assert flow.cumsum(x.flip(0), 0, out=x) is x
    assert x.tolist() == [3, 5, 6]
    assert flow.add(x, 1, out=None).tolist() == [4, 6, 7]


def test_an_empty_out_takes_the_results_shape_and_keeps_its_dtype(device):
    x, out = flow.ones(2, device=device), flow.empty(0, dtype=flow.float64, device=device)
    flow.einsum("i", x, out=out).zero_()
    assert (out.shape, out.dtype, x.tolist()) == ((2,), flow.float64, [1, 1])


def test_several_results_go_to_a_tuple(device):
    values, indices = flow.empty(0, device=device), flow.empty(0, device=device).long()
    result = flow.sort(flow.tensor([2.0, 1.0], device=device), out=(values, indices))
    assert result.values is values and result.indices is indices
    assert (values.tolist(), indices.tolist()) == ([1, 2], [1, 0])


@pytest.mark.parametrize(
    ("second", "error", "message"),
    [
        (lambda: flow.zeros(3).long(), RuntimeError, "out must have the result's shape"),
        (lambda: flow.zeros(2).bool(), RuntimeError, "cannot be written to out"),
        (lambda: flow.zeros(1).long().expand(2), RuntimeError, "out"),
        (lambda: flow.zeros(2, requires_grad=True), RuntimeError, "has no gradient"),
        (lambda: None, TypeError, "out"),
    ],
)
def test_a_bad_out_is_refused_before_any_is_written(second, error, message):
    first = flow.zeros(2)
    with pytest.raises(error, match=message):
        flow.sort(flow.ones(2), out=(first, second()))
    assert first.tolist() == [0, 0]


def test_channels_last_changes_the_strides_and_not_the_values(device):
    x = flow.arange(120.0, device=device).view(2, 3, 4, 5)
    y = x.to(memory_format=flow.channels_last)
    assert y.stride() == (60, 1, 15, 3) and flow.equal(x, y)
    assert y.is_contiguous(memory_format=flow.channels_last) and not y.is_contiguous()
    assert y.contiguous(memory_format=flow.channels_last) is y
    assert y.clone(memory_format=flow.contiguous_format).is_contiguous()
    assert flow.zeros_like(x, memory_format=flow.channels_last, requires_grad=True).is_leaf
    with pytest.raises(RuntimeError, match="channels_last is for 4 dimensions"):
        x[0].half(memory_format=flow.channels_last)


def test_a_list_of_tensors_may_be_spread():
    a, b = flow.ones(2), flow.ones(3, 1)
    assert [x.shape for x in flow.broadcast_tensors(a, b)] == [(3, 2), (3, 2)]
    assert [x.shape for x in flow.broadcast_tensors([a, b])] == [(3, 2), (3, 2)]
    assert flow.atleast_1d(a) is a and flow.meshgrid(a)[0].shape == (2,)
    with pytest.raises(TypeError, match="tensors"):
        flow.broadcast_tensors(a, 1)
