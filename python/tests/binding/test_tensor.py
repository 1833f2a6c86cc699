"""The Python side of tensors, dtypes and devices."""

import copy
import operator
import pickle
import weakref

import ml_dtypes
import numpy as np
import oneflow as flow
import pytest

from support import FLOATS, INTEGERS, numpy_dtype


def test_what_a_tensor_says_of_itself(device):
    x = flow.empty(2, 3, 4, dtype=flow.short, device=device)
    assert x.shape == x.size() == (2, 3, 4)
    assert (x.ndim, x.dim(), x.numel(), len(x), x.size(-1), x.element_size()) == (3, 3, 24, 2, 4, 2)
    assert (x.stride(), x.stride(1), x.dtype, x.is_cuda) == (
        (12, 4, 1),
        4,
        flow.int16,
        device != "cpu",
    )
    assert (repr(x.shape[1:]), x.shape.numel()) == ("oneflow.Size([3, 4])", 24)


def test_a_size_stays_a_size():
    assert repr(flow.ones(2).shape + (1,)) == "oneflow.Size([2, 1])"
    assert (flow.is_tensor(flow.ones(1)), flow.is_tensor([1])) == (True, False)


def test_one_element_converts_to_python(device):
    x = flow.tensor([[2.5]], device=device)
    assert (x.item(), float(x), int(x), bool(x), complex(x)) == (2.5, 2.5, 2, True, 2.5)
    assert "abc"[x.long()] == "c"
    assert (f"{x.sum():.2f}", f"{x.sum()}", f"{x}") == ("2.50", "2.5", repr(x))


@pytest.mark.parametrize(
    "convert, error",
    [
        (flow.Tensor.item, RuntimeError),
        (bool, RuntimeError),
        (float, ValueError),
        (operator.index, TypeError),
        (lambda x: len(x.sum()), TypeError),
    ],
)
def test_many_elements_do_not(convert, error):
    with pytest.raises(error):
        convert(flow.ones(2))


def test_a_tensor_is_a_container_of_its_slices(device):
    x = flow.arange(6, device=device).view(3, 2)
    assert [row.tolist() for row in x] == [[0, 1], [2, 3], [4, 5]]
    assert reversed(x).tolist() == [[4, 5], [2, 3], [0, 1]]
    assert (5 in x, 6 in x, x[0, 1] in x) == (True, False, True)
    assert next(iter(x[0, :1].expand(2**60))).item() == 0
    with pytest.raises(TypeError, match="0-d"):
        iter(x[0, 0])


def test_a_deep_copy_has_its_own_memory_and_a_shallow_one_shares(device):
    x = flow.zeros(2, device=device)
    deep, shallow = copy.deepcopy([x, x]), copy.copy(x)
    x += 1
    assert (deep[0] is deep[1], deep[0].device) == (True, x.device)
    assert (deep[0].tolist(), shallow.tolist(), shallow is x) == ([0, 0], [1, 1], False)


def test_new_tensors_take_the_dtype_and_device(device):
    x = flow.empty(1, dtype=flow.int16, device=device)
    made = [x.new_zeros(2), x.new_ones((2,)), x.new_full([2], 7), x.new_tensor([1.5, 2])]
    assert [t.tolist() for t in made] == [[0, 0], [1, 1], [7, 7], [1, 2]]
    for t in [*made, x.new_empty(2, 3), flow.ones(2).type_as(x)]:
        assert (t.dtype, t.device) == (x.dtype, x.device)
    assert x.new_ones(1, dtype=flow.half, device="cpu").dtype == flow.half


def test_operators_leave_other_objects_to_themselves():
    class Other:
        def __radd__(self, left):
            return "theirs"

    x = flow.ones(2)
    assert (x + Other(), operator.eq(x, None), x != "a") == ("theirs", False, True)
    for call in (lambda: x + "a", lambda: x < None, lambda: x @ 2, lambda: pow(x, 2, 3)):
        with pytest.raises(TypeError):
            call()


def test_tensors_are_hashable_and_weakly_referable():
    x = flow.ones(1)
    reference = weakref.ref(x)
    assert {x: 1}[reference()] == 1
    del x
    assert reference() is None


@pytest.mark.parametrize("dtype", FLOATS)
def test_finfo(dtype):
    ours, theirs = flow.finfo(getattr(flow, dtype)), ml_dtypes.finfo(numpy_dtype(dtype))
    for name in ("bits", "eps", "max", "min", "tiny", "smallest_normal"):
        assert getattr(ours, name) == float(getattr(theirs, name))
    assert ours.resolution == pytest.approx(float(theirs.resolution), rel=0.01)


@pytest.mark.parametrize("dtype", INTEGERS[1:])
def test_iinfo(dtype):
    ours, theirs = flow.iinfo(getattr(flow, dtype)), np.iinfo(dtype)
    assert (ours.bits, ours.min, ours.max) == (theirs.bits, theirs.min, theirs.max)
    with pytest.raises(TypeError):
        flow.finfo(getattr(flow, dtype))


def test_pythons_types_stand_for_the_widest_dtypes():
    dtypes = [flow.ones(1).to(type_).dtype for type_ in (bool, int, float, complex)]
    assert dtypes == [flow.bool, flow.int64, flow.float64, flow.complex128]
    assert (flow.finfo(float).bits, flow.iinfo(int).bits) == (64, 64)


def test_devices():
    assert flow.device("cuda", 1) == flow.device("cuda:1") == flow.device(1) != flow.device("cuda")
    assert (repr(flow.device("cuda:1")), str(flow.device("cpu"))) == (
        "device(type='cuda', index=1)",
        "cpu",
    )
    assert (flow.device("cuda").type, flow.device("cuda").index) == ("cuda", None)
    for text in ("gpu", "cuda:", "cuda:-1", "cuda:1x", "cuda:99999999999", ""):
        with pytest.raises(RuntimeError):
            flow.device(text)


@pytest.mark.parametrize("value", [flow.long, flow.device("cuda:1"), flow.Size([2, 3])])
def test_descriptions_can_be_pickled_and_copied(value):
    assert pickle.loads(pickle.dumps(value)) == copy.deepcopy(value) == value


def test_repr_names_a_device_and_a_dtype_that_are_not_implied(device):
    suffix = ", device='cuda:0'" if device == "cuda" else ""
    assert repr(flow.tensor([1.5, 20], device=device)) == f"tensor([ 1.5000, 20.0000]{suffix})"
    assert (
        repr(flow.tensor(3, dtype=flow.int8, device=device))
        == f"tensor(3{suffix}, dtype=oneflow.int8)"
    )


def test_repr_of_a_vast_tensor_reads_only_its_edges():
    assert repr(flow.ones(1).expand(2**60)) == "tensor([1., 1., 1.,  ..., 1., 1., 1.])"


def test_deepcopy_keeps_views_tied_to_their_base(device):
    base = flow.arange(8.0, device=device)
    tensors = [base[5:], base, base.view(2, 4).T, base[::-3], base.view(flow.int32), base[:0]]
    copies = copy.deepcopy(tensors)
    copies[1] += 1
    assert base.tolist() == [*range(8)]
    base += 1
    assert [x.tolist() for x in copies] == [x.tolist() for x in tensors]


def test_dir_lists_only_what_exists():
    assert all(hasattr(flow.Tensor, name) for name in dir(flow.Tensor))
    assert "sum" in dir(flow.Tensor) and dir(flow.Tensor) == dir(flow.ones(1))
