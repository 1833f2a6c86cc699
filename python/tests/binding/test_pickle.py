import pickle
import zlib
from pathlib import Path

import numpy as np
import oneflow as flow
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import DTYPES, assert_same, layouts, numpy_dtype


@settings(max_examples=100)
@given(
    layout=layouts(2000, min_size=0),
    dtype=st.sampled_from(DTYPES),
    protocol=st.integers(0, pickle.HIGHEST_PROTOCOL),
)
def test_a_round_trip(layout, dtype, protocol, device):
    a, x = layout.make(dtype, device, special=True)
    loaded = pickle.loads(pickle.dumps(x, protocol))
    assert_same(loaded, a)
    assert loaded.device == x.device
    loaded.zero_()
    assert_same(x, a)


def test_a_view_stores_only_its_elements():
    assert len(pickle.dumps(flow.ones(100_000)[:2])) < 200


def test_the_stored_sample_of_version_1():
    """Never write this file again: it stands for what users have stored."""
    sample = pickle.loads((Path(__file__).parents[1] / "data/tensors_v1.pickle").read_bytes())
    for dtype in DTYPES:
        assert_same(sample[dtype], np.arange(6).reshape(2, 3).astype(numpy_dtype(dtype)))
    assert_same(sample["0-d"], np.float32(2.5))
    assert_same(sample["empty"], np.empty((0, 3), np.float32))


def test_the_stored_sample_of_version_2():
    """Nor this one."""
    sample = pickle.loads((Path(__file__).parents[1] / "data/tensors_v2.pickle").read_bytes())
    assert (sample.tolist(), sample.requires_grad, sample.is_leaf) == ([1.5, -2], True, True)
    assert sample.__reduce__()[1][0] == 2 and sample.detach().__reduce__()[1][0] == 1


def test_a_newer_version_says_to_upgrade():
    load, _ = flow.ones(1).__reduce__()
    with pytest.raises(pickle.UnpicklingError, match="format version 99.*upgrade"):
        load(99, {"any": "fields"})


@pytest.mark.parametrize("field", range(6))
@pytest.mark.parametrize(
    "value", [None, 0, True, "int32", "\ud800", b"12345678", (1, 2), (-1, -2), (2**70,), ("a",)]
)
def test_any_damaged_field_is_refused(field, value):
    load, fields = flow.ones(2).__reduce__()
    with pytest.raises(pickle.UnpicklingError, match="damaged"):
        load(*fields[:field], value, *fields[field + 1 :])
    with pytest.raises(pickle.UnpicklingError, match="damaged"):
        load(*fields[:field])


def test_the_checksum_is_as_documented_and_is_not_all_that_is_checked():
    load, _ = flow.ones(1).__reduce__()
    assert load(1, "int8", (1, 2), "cpu", b"ab", zlib.crc32(b"int8 1,2 cpu ab")).tolist() == [
        [97, 98]
    ]
    with pytest.raises(pickle.UnpicklingError, match="damaged"):
        load(1, "int8", (), "tpu", b"a", zlib.crc32(b"int8  tpu a"))


@pytest.mark.parametrize(
    ("stored", "expected"),
    [
        (b"coneflow._C\n_split\np0\n(I1\ntp1\nRp2\n.", flow.sbp.split(1)),
        (b"coneflow.sbp\nbroadcast\np0\n.", flow.sbp.broadcast),
        (b"coneflow.sbp\npartial_sum\np0\n.", flow.sbp.partial_sum),
        (b"coneflow\nplacement\n(Vcpu\n(I0\nttR.", flow.placement("cpu", [0])),
        (b"coneflow._C\n_vector_norm\np0\n.", flow.linalg.vector_norm),
        (b"coneflow.comm\nall_reduce\np0\n.", flow.comm.all_reduce),
    ],
    ids=["split", "broadcast", "partial_sum", "placement", "vector_norm", "all_reduce"],
)
def test_layouts_and_functions_that_release_350ab39_stored_still_load(stored, expected):
    assert pickle.loads(stored) == expected
    assert pickle.loads(pickle.dumps(expected)) == expected
