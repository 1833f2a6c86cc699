"""flow.set_default_dtype."""

import oneflow as flow
import pytest

from samples import samples
from support import FLOATS


@pytest.fixture(autouse=True)
def restore_default():
    yield
    flow.set_default_dtype(flow.float32)


@pytest.mark.parametrize("name", FLOATS)
def test_it_decides_where_nothing_else_does(name):
    flow.set_default_dtype(dtype := getattr(flow, name))
    n = flow.arange(3)
    made = [flow.tensor(0.5), flow.tensor([]), flow.ones(1), flow.rand(1), flow.full([1], 0.5)]
    made += [flow.arange(1.0), flow.linspace(0, 1, 2), flow.eye(1), n / 2, n * 0.5, n.exp()]
    assert {x.dtype for x in made} == {dtype} == {flow.get_default_dtype()}
    assert flow.tensor(1j).dtype == (flow.complex128 if name == "float64" else flow.complex64)
    assert flow.finfo().dtype == name
    assert repr(flow.ones(1)) == "tensor([1.])"


def results_on_float32(sample):
    arrays = [a.astype("float32") if a.dtype.kind == "f" else a for a in sample.arrays()]
    results = sample.call([*map(flow.tensor, arrays)])
    return [(x.dtype, x.numpy(force=True).tobytes()) for x in results if flow.is_tensor(x)]


def test_it_changes_no_op_on_floats():
    for sample in samples():
        family = sample.op.location.file.stem
        if sample.op.creates or family in ("random", "autograd") or sample.op.name == "view":
            continue
        flow.set_default_dtype(flow.float32)
        expected = results_on_float32(sample)
        flow.set_default_dtype(flow.float16)
        assert results_on_float32(sample) == expected, sample
