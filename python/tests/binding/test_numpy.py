"""Exchange with NumPy, directly and by DLPack."""

import gc
import weakref

import numpy as np
import oneflow as flow
import pytest

from support import DTYPES, assert_same, numpy_dtype

BASE = np.arange(24, dtype=np.float64).reshape(4, 6)


def unaligned():
    array = np.zeros(BASE.nbytes + 3, np.uint8)[3:].view(np.float64).reshape(BASE.shape)
    array[:] = BASE
    return array


def field(neighbor):
    records = np.zeros(BASE.shape, [("value", np.float64), ("other", neighbor)])
    records["value"] = BASE
    return records["value"]


SHARED = {
    "fortran": np.asfortranarray(BASE),
    "reversed": BASE[::-1, ::-2],
    "broadcast": np.broadcast_to(BASE[0], (5, 6)),
    "read-only": np.frombuffer(BASE.tobytes()).reshape(4, 6),
    "aligned field": field(np.int64),
    "windows": np.lib.stride_tricks.sliding_window_view(BASE.ravel(), 5),
}
COPIED = {
    "not aligned": unaligned(),
    "byte order": BASE.astype(">f8"),
    "stride of 54": field(np.int8),
}


@pytest.mark.parametrize("dtype", DTYPES)
def test_memory_is_shared_both_ways(dtype):
    array = np.zeros((2, 3), numpy_dtype(dtype))
    x = flow.from_numpy(array)
    x.fill_(1)
    assert x.dtype == getattr(flow, dtype) and array.sum() == 6
    assert np.shares_memory(x.numpy(), array) and np.shares_memory(np.asarray(x), array)
    assert flow.as_tensor(array).data_ptr() == x.data_ptr() != flow.tensor(array).data_ptr()


@pytest.mark.parametrize("kind", SHARED)
@pytest.mark.parametrize("share", [flow.from_numpy, flow.from_dlpack, flow.as_tensor])
def test_arrays_that_can_be_shared(kind, share):
    array = SHARED[kind]
    x = share(array)
    assert x.data_ptr() == array.ctypes.data
    assert_same(x.sum(0), array.sum(0))
    assert (x.numpy().strides, x.numpy().flags.writeable) == (array.strides, array.flags.writeable)


@pytest.mark.parametrize("cause", COPIED)
def test_arrays_that_must_be_copied(cause, device):
    with pytest.raises(ValueError, match=cause):
        flow.from_numpy(COPIED[cause])
    for make in (flow.tensor, flow.as_tensor):
        assert_same(make(COPIED[cause], device=device).sum(1), BASE.sum(1))


def test_a_memory_mapped_file_cannot_be_written_through(tmp_path):
    np.save(tmp_path / "x.npy", BASE)
    x = flow.from_numpy(np.load(tmp_path / "x.npy", mmap_mode="r"))
    with pytest.raises(RuntimeError, match="read-only"):
        x.T.zero_()
    assert x.sum().item() == BASE.sum()


@pytest.mark.parametrize(
    "array, message",
    [
        (np.array(["a"]), "str"),
        (np.array([None]), "object"),
        (np.zeros(2, "i1,i1"), "void"),
        (np.zeros(1, "M8[s]"), "datetime"),
        (np.ma.array([1, 2], mask=[0, 1]), "mask"),
    ],
)
@pytest.mark.parametrize("make", [flow.from_numpy, flow.tensor])
def test_arrays_that_are_no_tensors(array, message, make):
    with pytest.raises(TypeError, match=message):
        make(array)


def test_unsigned_pixels_come_in_with_a_dtype():
    assert flow.tensor(np.array([65535], np.uint16), dtype=flow.float).tolist() == [65535]
    assert flow.tensor(np.array([2**63], np.uint64), dtype=flow.double).tolist() == [2**63]


@pytest.mark.parametrize("share", [flow.from_numpy, flow.from_dlpack])
def test_the_owner_lives_exactly_as_long_as_its_views(share):
    array = np.ones(3)
    reference = weakref.ref(array)
    again = np.from_dlpack(share(array).view(3, 1))
    del array
    gc.collect()
    assert reference() is not None and again.sum() == 3
    del again
    assert reference() is None


def test_numpy_functions_treat_a_tensor_as_an_array():
    x = flow.tensor(BASE)
    assert np.sum(x) == 276 and np.max(x, axis=0).tolist() == BASE[-1].tolist()
    assert np.sum(x, axis=()).shape == (4, 6)
    assert np.concatenate([x, x]).shape == (8, 6) and np.sqrt(x)[0, 4] == 2
    assert not np.shares_memory(np.array(x), x.numpy())
    with pytest.raises(ValueError, match="without a copy"):
        np.asarray(x, np.float32, copy=False)


@pytest.mark.parametrize("dtype", [d for d in DTYPES if d != "bfloat16"])
def test_dlpack_both_ways(dtype):
    array = BASE.astype(dtype).T
    back = np.from_dlpack(flow.from_dlpack(array))
    assert (back.dtype, back.strides, back.ctypes.data) == (
        array.dtype,
        array.strides,
        array.ctypes.data,
    )


def test_dlpack_copies_negative_strides_unless_told_not_to():
    x = flow.from_numpy(BASE[::-1])
    assert np.from_dlpack(x).strides == (48, 8)
    assert np.from_dlpack(x, copy=False).strides == (-48, 8)
    assert not np.shares_memory(np.from_dlpack(flow.from_numpy(BASE), copy=True), BASE)


def test_read_only_memory_needs_the_versioned_protocol():
    x = flow.from_numpy(SHARED["read-only"])
    assert not np.from_dlpack(x).flags.writeable
    with pytest.raises(BufferError, match="read-only"):
        x.__dlpack__()


def test_a_capsule_can_be_used_once(device):
    x = flow.arange(3, device=device)
    capsule = x.__dlpack__()
    assert flow.from_dlpack(capsule).data_ptr() == flow.from_dlpack(x).data_ptr() == x.data_ptr()
    with pytest.raises(RuntimeError, match="not been used"):
        flow.from_dlpack(capsule)


def test_a_producer_from_before_version_one():
    class Old:
        def __dlpack__(self, stream=None):
            return BASE.__dlpack__()

        def __dlpack_device__(self):
            return 1, 0

    assert_same(flow.from_dlpack(Old()), BASE)


@pytest.mark.parametrize(
    "options, error",
    [
        ({"stream": 0}, ValueError),
        ({"max_version": ()}, ValueError),
        ({"dl_device": (7, 0)}, BufferError),
        ({"dl_device": (1,)}, ValueError),
    ],
)
def test_bad_dlpack_requests(options, error, device):
    with pytest.raises(error):
        flow.ones(1, device=device).__dlpack__(**options)


def test_numpys_scalars_count_as_pythons(device):
    x = flow.tensor([1, 2], dtype=flow.float16, device=device)
    for result in (np.float64(2) * x, x * np.int64(2), x + x * np.True_, np.float32(0) + 2 * x):
        assert (result.dtype, result.tolist()) == (flow.float16, [2, 4])
    assert (np.float32(1) < x).tolist() == [False, True]


def test_the_left_operand_decides_between_a_tensor_and_an_array():
    x, a = flow.tensor([1.0, 2.0]), np.float32([10, 20])
    assert_same(x + a.astype(float), np.array([11.0, 22.0]))
    assert (flow.is_tensor(x @ a), (x @ a).item(), (x == a / 10).tolist()) == (True, 50, [True] * 2)
    assert (type(a + x), type(np.add(x, a))) == (np.ndarray, np.ndarray)
    view = a[:]
    a += x
    x -= a
    assert (view.tolist(), x.tolist(), x.dtype) == ([11, 22], [-10, -20], flow.float32)


def test_an_array_keeps_its_memory_when_the_tensor_is_given_other():
    x = flow.ones(1000)
    array = x.numpy()
    x.data = flow.zeros(1000)
    other = flow.full((1000,), 7.0)
    assert array.sum() == 1000 and other.sum() == 7000


@pytest.mark.parametrize("copy", [None, False])
def test_from_dlpack_shares_a_tensor_that_runs_backwards(copy):
    array = np.arange(3.0)
    flow.from_dlpack(flow.from_numpy(array[::-1]), copy=copy).add_(10)
    assert array.tolist() == [10, 11, 12]


def test_pinned_memory_cannot_be_asked_for():
    with pytest.raises(BufferError, match="dl_device"):
        flow.ones(2).__dlpack__(dl_device=(3, 0))
