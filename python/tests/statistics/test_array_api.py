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
