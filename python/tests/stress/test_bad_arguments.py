"""A slice of the sweep in bad_arguments.py."""

import oneflow as flow
import pytest

pytest.importorskip("yaml")
import bad_arguments
import bad_values
import calls
import samples

CALLS_PER_PARAMETER = 8


def test_bad_arguments_give_documented_errors_and_do_no_harm(device):
    count = CALLS_PER_PARAMETER * len(calls.slots())
    faults = list(bad_arguments.sweep(count, device=device))
    assert not faults, bad_arguments.summary(faults)


def test_only_ops_that_exist_are_left_out():
    assert calls.LEFT_OUT <= {op.name for op in samples.catalog()}


def test_every_kind_of_argument_is_tried():
    parameter = samples.catalog()[0].signatures[0].parameters[0]
    assert set(bad_values.VALUES) == {kind.name for kind in type(parameter.exact)}


@pytest.mark.parametrize("data", [range(2**64), [10**400]], ids=["length", "value"])
def test_data_beyond_any_dtype_overflows_as_in_python(data):
    with pytest.raises(OverflowError):
        flow.tensor(data, dtype=flow.float64)


def test_a_list_that_cannot_be_allocated_is_out_of_memory():
    with pytest.raises(flow.OutOfMemoryError):
        flow.empty(2**60, 0, dtype=flow.bool).tolist()


def test_the_gradient_of_an_empty_extremum_needs_no_memory(device):
    x = flow.empty(0, 2**62, device=device, dtype=flow.float32, requires_grad=True)
    x.min(1).values.sum().backward()
    assert x.grad.shape == x.shape


@pytest.mark.parametrize("shape, dim", [((0, 2**62), None), ((2, 0, 2**60), (1, 2))])
def test_an_exact_sum_of_nothing_ignores_huge_strides(shape, dim, device):
    x = flow.empty(shape, dtype=flow.float64, device=device)
    with flow.exact_reductions():
        assert (x.sum(dim) == 0).all() and x.mean(dim).isnan().all()
