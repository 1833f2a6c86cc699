"""`Tensor(...)`, `FloatTensor` and its kin, `type` and `new`."""

import pickle

import numpy as np
import oneflow as flow
import pytest

DTYPES = {
    "Bool": flow.bool, "Byte": flow.uint8, "Char": flow.int8, "Short": flow.int16,
    "Int": flow.int32, "Long": flow.int64, "Half": flow.float16, "BFloat16": flow.bfloat16,
    "Float": flow.float32, "Double": flow.float64,
}  # fmt: skip


@pytest.mark.parametrize("stem", DTYPES)
def test_a_class_makes_recognizes_and_converts_to_its_tensors(stem, device):
    module = flow if device == "cpu" else flow.cuda
    cls, name = getattr(module, f"{stem}Tensor"), f"{module.__name__}.{stem}Tensor"
    x = cls([[1, 0]])
    assert (type(x), x.dtype, x.tolist(), x.type()) == (flow.Tensor, DTYPES[stem], [[1, 0]], name)
    classes = [getattr(owner, f"{each}Tensor") for each in DTYPES for owner in (flow, flow.cuda)]
    assert [each for each in classes if isinstance(x, each)] == [cls] and not isinstance(1, cls)
    for target in (cls, name, name.replace("oneflow", "torch")):
        assert isinstance(flow.ones(1, dtype=flow.int8).type(target), cls) and x.type(target) is x
    assert pickle.loads(pickle.dumps(cls)) is cls


@pytest.mark.parametrize("make", [flow.Tensor, flow.FloatTensor, flow.ones(1).new])
def test_ints_are_sizes_and_sequences_are_data(make):
    assert [make().shape, make(2).shape, make(2, np.int64(3)).shape] == [(0,), (2,), (2, 3)]
    assert make(flow.Size([2, 3])).shape == (2, 3)
    for data in ((2, 3), [2, 3], range(2, 4), np.array([2, 3])):
        assert (make(data).tolist(), make(data).dtype) == ([2, 3], flow.float32)
    array = np.zeros(2, np.float32)
    make(array).add_(1)
    assert array.tolist() == [1, 1]
    for bad in [(1.5,), (True,), (None,), ("12",), (2, 1.5), ([1], [2])]:
        with pytest.raises(TypeError, match="takes sizes, or one sequence"):
            make(*bad)
    with pytest.raises(RuntimeError, match="negative"):
        make(-1)
    with pytest.raises(RuntimeError, match="makes tensors on cpu"):
        make(2, device="cuda")


def test_a_tensor_gives_a_view_and_is_never_converted(x):
    for make in (flow.Tensor, x.new):
        assert make(x) is not x and make(x).data_ptr() == x.data_ptr()
        make(x).sum().backward()
    assert x.grad.tolist() == [2, 2, 2]
    assert flow.Tensor(flow.tensor([2])).dtype == flow.int64
    with pytest.raises(TypeError, match="expected a oneflow.LongTensor"):
        flow.LongTensor(x)


def test_type_keeps_the_gradient_and_refuses_other_names(x):
    x.type(flow.float64).sum().backward()
    assert x.grad.tolist() == [1, 1, 1] and x.long().type(flow.Tensor).dtype == flow.float32
    assert flow.tensor(1j).type() == "oneflow.ComplexFloatTensor"
    with pytest.raises(ValueError, match="invalid type"):
        x.type("FloatTensor")
    with pytest.raises(TypeError, match="takes a dtype"):
        x.type(float)
