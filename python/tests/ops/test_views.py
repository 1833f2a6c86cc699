import math

import numpy as np
import oneflow as flow
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import assert_same, layouts


@pytest.fixture
def x(device):
    return flow.arange(24, device=device).reshape(2, 3, 4)


ARRAY = np.arange(24).reshape(2, 3, 4)


@pytest.mark.parametrize(
    "view, expected",
    [
        (lambda x: x.view(4, -1), ARRAY.reshape(4, 6)),
        (lambda x: flow.reshape(x, (-1,)), ARRAY.ravel()),
        (lambda x: x.permute(2, 0, -2), ARRAY.transpose(2, 0, 1)),
        (lambda x: x.transpose(0, -1), ARRAY.swapaxes(0, 2)),
        (lambda x: x.T, ARRAY.T),
        (lambda x: x.unsqueeze(-1), ARRAY[..., None]),
        (
            lambda x: x.unsqueeze(1).expand(2, -1, 5, 3, 4),
            np.broadcast_to(ARRAY[:, None], (2, 2, 5, 3, 4)),
        ),
        (lambda x: x.view(1, 24, 1).squeeze(), ARRAY.ravel()),
        (lambda x: x.view(1, 24, 1).squeeze(0, 1), ARRAY.reshape(24, 1)),
        (lambda x: x.narrow(2, 0, 2), ARRAY[..., :2]),
        (lambda x: x.view(flow.int32), ARRAY.view(np.int32)),
    ],
)
def test_a_view_shares_memory(x, view, expected):
    assert_same(view(x), expected)
    assert view(x).data_ptr() == x.data_ptr()


@pytest.mark.parametrize(
    "call, error, message",
    [
        (lambda x: x.reshape(5, -1), RuntimeError, "invalid for input of size 24"),
        (lambda x: x.reshape(-1, -1), RuntimeError, "only one dimension"),
        (lambda x: x.reshape(4, 2**62 + 6), RuntimeError, "overflows"),
        (lambda x: x.narrow(0, 0, 0).reshape(0, -1), RuntimeError, "could be any size"),
        (lambda x: x.T.view(24), RuntimeError, "use reshape"),
        (lambda x: x.T.view(flow.int8), RuntimeError, "stride 1"),
        (lambda x: x.permute(0, 1), RuntimeError, "each of the 3"),
        (lambda x: x.permute(0, 1, 1), RuntimeError, "multiple times"),
        (lambda x: x.transpose(0, 3), IndexError, "got 3"),
        (lambda x: x.expand(2, 3, 5), RuntimeError, "non-singleton dimension 2"),
        (lambda x: x.expand(-1, 2, 3, 4), RuntimeError, "negative"),
        (lambda x: x.expand(2**62, 2, 3, 4), RuntimeError, "overflows"),
        (lambda x: x.unsqueeze(4), IndexError, r"\[-4, 3\]"),
        (lambda x: x.narrow(1, 2, 2), RuntimeError, r"\[0, 1\]"),
        (lambda x: x.narrow(1, 4, 0), IndexError, "got 4"),
        (lambda x: x.size(3), IndexError, "got 3"),
        (lambda x: x.sum().stride(0), IndexError, "no dimensions"),
    ],
)
def test_bad_requests(x, call, error, message):
    with pytest.raises(error, match=message):
        call(x)


@given(layout=layouts(5000, min_size=0), data=st.data())
def test_reshape_copies_only_where_numpy_must(layout, data, device):
    array, tensor = layout.make("int16", device)
    cut = data.draw(st.integers(0, array.ndim))
    sizes = data.draw(st.permutations(array.shape))
    shape = (math.prod(sizes[:cut]), *sizes[cut:])
    result = tensor.reshape(shape)
    assert_same(result, array.reshape(shape))
    if array.size > 0:
        assert (result.data_ptr() == tensor.data_ptr()) == np.shares_memory(
            array, array.reshape(shape)
        )
