"""What the standard's own suite and the tests with other libraries leave out."""

import pickle
from pathlib import Path

import numpy as np
import oneflow as flow
import oneflow.array_api as xp
import pytest

from gaps import with_gaps

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def test_an_array_shares_the_memory_that_it_is_given():
    given = np.zeros((4, 6), np.float32)[::-2, 1:]
    x = xp.asarray(given)
    x[0, 0] = 5
    x += 1
    assert given[0, :2].tolist() == [6, 1]
    assert np.shares_memory(np.asarray(x), given)
    assert xp.asarray(x.tensor).tensor is x.tensor
    assert not np.shares_memory(np.asarray(xp.asarray(given, copy=True)), given)


def test_another_byte_order_is_copied_unless_that_is_forbidden():
    from_a_file = np.array([1.5, 2], ">f4")
    assert xp.asarray(from_a_file).tolist() == [1.5, 2]
    with pytest.raises(ValueError, match="copy"):
        xp.asarray(from_a_file, copy=False)


def test_a_mask_is_never_dropped():
    with pytest.raises((TypeError, ValueError), match="mask"):
        xp.asarray(np.ma.masked_less([1.0, -999.0], 0))


@pytest.mark.parametrize(
    "call",
    [
        *(f"{name}(x, axis=1)" for name in ("nanmax", "nanargmin", "nanvar", "nanprod")),
        *(f"{name}(x, axis=(0, 2), keepdims=True)" for name in ("nanstd", "nanmedian", "median")),
        "nancumsum(x)",
        "nanquantile(x, [0.2, 1], axis=-1, method='higher')",
        "nanpercentile(x, 30)",
        "histogram(x, 7, (-4, 4))[0]",
        "digitize(x, [3, 0, -3])",
        "cov(fmax(x[0], -9), rowvar=False)",
        "corrcoef(fmax(x[0], -9))",
        "signbit(remainder(fmax(x, -9), -0.25))",
    ],
)
def test_numpys_names_give_numpys_results(call, device):
    array = with_gaps((4, 9, 5))
    ours = eval(call, {**vars(xp), "x": xp.asarray(array, device=device)})
    expected = eval(call, {**vars(np), "x": array})
    assert (ours.device.type, ours.dtype, ours.shape) == (device, expected.dtype, expected.shape)
    np.testing.assert_allclose(ours.to_device("cpu"), expected, rtol=1e-12, atol=1e-14)


def test_gradients_reach_the_wrapped_tensor(device):
    tensor = flow.tensor([1.0, np.nan, 3.0], device=device, requires_grad=True)
    np.nanmean(2 * xp.asarray(tensor)).tensor.backward()
    assert tensor.grad.tolist() == [1, 0, 1]


def test_a_function_that_only_numpy_has_keeps_the_array_type():
    result = np.unwrap(xp.asarray([0.0, 6.0]))
    assert isinstance(result, xp.Array)
    assert result.tolist() == pytest.approx([0, 6 - 2 * np.pi])


def test_a_stored_array_loads():
    x = pickle.loads((Path(__file__).parents[1] / "data/array_v1.pickle").read_bytes())
    assert (type(x), x.dtype, x.tolist()) == (xp.Array, np.float32, [[0, 1, 2], [3, 4, 5]])


@pytest.mark.parametrize(
    "call",
    [
        "np.clip(a(np.int8([5])), np.array([200]), None)",
        "np.clip(a([True, False]), 0, 1)",
        "np.diff(a(np.uint8([200, 100])), prepend=0)",
        "np.diff(a([1, 2]), n=0, prepend=1)",
        "np.histogram(a(np.arange(101) / 100), 10)[0]",
        "np.histogram(a([1, 2, 2]), 2, np.array([0, 4]), True, a([1, 2, 4]))[0]",
        "np.quantile(a([2**53 + 1, 3, 2**60]), 0.6, method='lower')",
        "np.quantile(a([1.0, 5, 2]), 0.3, method='hazen')",
        "abs(np.linalg.qr(a([[3.0, 0], [4, 5]]), mode='r'))",
        "np.sum(a([[1, 2]]), keepdims=np._NoValue)",
        "np.pad(a([1.0, 2]), 1, 'mean')",
        "np.round(a([15, 26]), -1)",
        "np.isin(a(np.uint8([3])), 259)",
        "np.gradient(a([1, np.nan, 4, 8, np.inf, 2]), 2)",
        "np.gradient(a([1, 4, 16]), a([1, 2, 4]), edge_order=2)",
    ],
)
def test_numpys_functions_answer_as_for_its_own_arrays(call):
    ours, expected = (eval(call, {"np": np, "a": each}) for each in (xp.asarray, np.asarray))
    assert (type(ours), ours.dtype, ours.shape) == (xp.Array, expected.dtype, expected.shape)
    if expected.dtype.kind == "f":
        np.testing.assert_allclose(ours, expected, rtol=1e-14)
    else:
        assert ours.tolist() == expected.tolist()


def test_numpys_functions_raise_numpys_errors():
    with pytest.raises(np.linalg.LinAlgError):
        np.linalg.inv(xp.zeros((2, 2)))


def test_a_real_dtype_drops_nothing_from_a_complex_variance():
    assert xp.var(xp.asarray([1 + 2j, 3 - 1j]), dtype=xp.float64).item() == 1**2 + 1.5**2
