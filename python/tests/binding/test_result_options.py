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


def test_a_new_tensor_takes_its_dtype_and_device_from_out(device):
    def empty(dtype):
        return flow.empty(0, dtype=dtype, device=device)

    assert flow.rand(20_000, out=empty(flow.bfloat16)).max() < 1
    assert flow.randn(2, out=empty(flow.complex64)).imag.all()
    assert flow.arange(2.0**24, 2.0**24 + 2, out=empty(flow.float64)).tolist() == [2**24, 2**24 + 1]
    assert flow.eye(2, out=empty(flow.int64)).tolist() == [[1, 0], [0, 1]]
    assert flow.full([1], 0.1, dtype=flow.float16, out=empty(flow.float64)) == 1638 / 2**14


def test_out_widens_a_reduction_and_never_narrows_it(device):
    halves = flow.tensor([6e4, 6e4], device=device).half()
    assert flow.sum(halves, 0, out=flow.empty((), device=device)) == 12e4
    cancelling = flow.tensor([1e6, 1, -1e6], device=device)
    assert flow.sum(cancelling, 0, out=halves[0]) == 1


def test_an_index_does_not_wrap_around_in_out():
    out = flow.zeros((), dtype=flow.uint8)
    with pytest.raises(RuntimeError, match="does not fit in out"):
        flow.argmax(flow.arange(257), 0, out=out)
    assert (out.item(), flow.argmax(flow.arange(256), 0, out=out).item()) == (0, 255)


def test_ops_of_the_binding_take_out():
    x = flow.tensor([0.0, 2.0])
    assert flow.tensordot(x, x, 1, out=flow.empty(())).item() == 4
    assert flow.nonzero(x, out=flow.empty(0, dtype=flow.int64)).tolist() == [[1]]
    assert flow.histogram(x, 2, out=(flow.empty(0), flow.empty(0))).hist.tolist() == [1, 1]
