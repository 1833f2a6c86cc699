import traceback

import numpy as np
import oneflow as flow
import pytest

from my_ops import sum_squares

ARRAY = np.random.default_rng(0).normal(size=(300, 70))


@pytest.fixture(params=["cpu", "cuda"] if flow.cuda.is_available() else ["cpu"])
def device(request):
    return request.param


@pytest.mark.parametrize("dim", [None, 0, -1])
def test_values_are_numpys(dim, device):
    sums = sum_squares(flow.tensor(ARRAY, device=device), dim)
    np.testing.assert_allclose(sums.numpy(force=True), (ARRAY**2).sum(dim), rtol=1e-13)


def test_the_gradient_is_twice_the_input(device):
    x = flow.tensor(ARRAY, device=device, requires_grad=True)
    sum_squares(x, 1).sum().backward()
    np.testing.assert_array_equal(x.grad.numpy(force=True), 2 * ARRAY)


def test_a_global_tensor_gives_the_same(device):
    x = flow.tensor(ARRAY, placement=flow.placement.all(device), sbp=flow.sbp.split(0))
    sums = sum_squares(x, 0, assert_finite=True)
    np.testing.assert_allclose(sums.numpy(), (ARRAY**2).sum(0), rtol=1e-13)


def test_a_bad_dimension_shows_the_functors_line():
    with pytest.raises(IndexError) as caught:
        sum_squares(flow.ones(2), 1)
    assert "JUST(WrapDims(dim, x.ndim()))" in "".join(traceback.format_exception(caught.value))
    with pytest.raises(TypeError, match="argument 'dim'"):
        sum_squares(flow.ones(2), 0.5)


def test_a_kernel_assertion_is_an_exception(device):
    x = flow.tensor([[1.0], [1e30]], device=device)
    with pytest.raises(flow.KernelAssertionError, match="element 1 is inf"):
        sum_squares(x, 1, assert_finite=True)
