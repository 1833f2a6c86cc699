"""Tensors that are shared with other libraries on a GPU, with no synchronization by the user.

PyTorch and CuPy need a real GPU. The driver plays such a library under the emulator too.
"""

import threading
import weakref

import numpy as np
import oneflow as flow
import pytest

import cuda_driver
from cuda_driver import STREAM_ZERO, address_of, delay, held
from support import DTYPES, assert_same, needs_cuda, needs_two_gpus, numpy_dtype

pytestmark = needs_cuda
SIZE = 4096


class Described:
    """An array that has nothing but the interface."""

    def __init__(self, owner, **changes):
        self.owner = owner
        self.__cuda_array_interface__ = {**owner.__cuda_array_interface__, **changes}


class Driver:
    """Its arrays, like those of the others, are SIZE bytes."""

    def __init__(self):
        self.spare = self.zeros()

    def zeros(self):
        x = flow.zeros(SIZE, dtype=flow.uint8, device="cuda")
        flow.cuda.synchronize()
        return x

    def take(self, x, way):
        if way == "interface":
            return Described(x)
        x.__dlpack__(stream=-1 if way == "capsule" else None)
        return x

    def capsule(self, array):
        return array.__dlpack__(stream=-1)

    def _address(self, array):
        if isinstance(array, Described):
            return array.__cuda_array_interface__["data"][0]
        return address_of(array)

    def fill(self, array, value):
        cuda_driver.fill_bytes(self._address(array), value, SIZE, STREAM_ZERO)

    def copy(self, array):
        """The copy is queued now, and read later."""
        cuda_driver.copy_bytes(address_of(self.spare), self._address(array), SIZE, STREAM_ZERO)
        return self.spare


class Torch:
    def __init__(self):
        self.torch = pytest.importorskip("torch")

    def zeros(self):
        return self.torch.zeros(SIZE, dtype=self.torch.uint8, device="cuda")

    def take(self, x, way):
        if way == "interface":
            return self.torch.as_tensor(Described(x), device="cuda")
        return self.torch.from_dlpack(x.__dlpack__(stream=-1) if way == "capsule" else x)

    def capsule(self, array):
        return array.__dlpack__(stream=-1)

    def fill(self, array, value):
        array.fill_(value)

    def copy(self, array):
        return array.clone()


class CuPy:
    def __init__(self):
        self.cupy = pytest.importorskip("cupy")

    def zeros(self):
        return self.cupy.zeros(SIZE, np.uint8)

    def take(self, x, way):
        return self.cupy.asarray(Described(x)) if way == "interface" else self.cupy.from_dlpack(x)

    def capsule(self, array):
        return array.__dlpack__(stream=-1)

    def fill(self, array, value):
        array.fill(value)

    def copy(self, array):
        return array.copy()


@pytest.fixture(params=[Driver, Torch, CuPy])
def library(request):
    if request.param is not Driver and flow._C._cuda_is_emulated():
        pytest.skip("needs a real GPU")
    return request.param()


@pytest.mark.parametrize("owner", ["ours", "theirs"])
@pytest.mark.parametrize("way", ["dlpack", "capsule", "interface"])
def test_either_side_may_write_next(library, owner, way):
    if owner == "ours":
        x = flow.zeros(SIZE, dtype=flow.uint8, device="cuda")
        theirs = library.take(x, way)
    else:
        theirs = library.zeros()
        if way == "interface":
            x = flow.as_tensor(Described(theirs))
        else:
            x = flow.from_dlpack(library.capsule(theirs) if way == "capsule" else theirs)
    ours = flow.cuda.current_stream()
    # The first round loads the kernels, which makes CUDA wait.
    for value in (1, 3):
        delay(STREAM_ZERO)
        library.fill(theirs, value)
        assert x.sum().item() == value * SIZE

        delay(ours)
        x.fill_(value + 1)
        read = library.copy(theirs)
        flow.cuda.synchronize()
        assert set(read.tolist()) == {value + 1}

        delay(ours)
        total = x.sum()
        library.fill(theirs, 0)
        flow.cuda.ExternalStream(STREAM_ZERO).synchronize()
        assert total.item() == (value + 1) * SIZE


@pytest.mark.parametrize("way", ["capsule", "interface"])
def test_what_is_taken_on_a_side_stream_has_been_written(library, way):
    theirs = library.zeros()
    shared = library.capsule(theirs) if way == "capsule" else Described(theirs, stream=None)
    delay(STREAM_ZERO)
    library.fill(theirs, 1)
    with flow.cuda.Stream():
        x = flow.from_dlpack(shared) if way == "capsule" else flow.as_tensor(shared)
        assert x.sum().item() == SIZE


@pytest.mark.parametrize("way", ["dlpack", "interface"])
def test_what_is_given_on_a_side_stream_has_been_written(library, way):
    with flow.cuda.Stream() as side:
        x = flow.zeros(SIZE, dtype=flow.uint8, device="cuda")
        delay(side)
        read = library.copy(library.take(x.fill_(1), way))
    flow.cuda.ExternalStream(STREAM_ZERO).synchronize()
    assert set(read.tolist()) == {1}


def test_the_stream_of_an_interface_is_waited_for():
    side, owner = flow.cuda.Stream(), Driver().zeros()
    described = Described(owner, stream=side.cuda_stream)
    delay(side)
    cuda_driver.fill_bytes(address_of(owner), 2, SIZE, side)
    assert flow.as_tensor(described).sum().item() == 2 * SIZE


def test_dropping_our_shared_tensor_waits_for_nothing_and_spoils_nothing():
    side, target = flow.cuda.Stream(), Driver().zeros()
    x = flow.ones(SIZE, dtype=flow.uint8, device="cuda")
    x.sum().item()
    with held(side):
        cuda_driver.copy_bytes(address_of(target), address_of(x), SIZE, side)
        del x
        assert flow.zeros(SIZE, dtype=flow.uint8, device="cuda").sum().item() == 0
    side.synchronize()
    assert target.sum().item() == SIZE


def test_their_array_lives_until_our_work_on_it_is_done():
    theirs = Described(flow.ones(SIZE, device="cuda"))
    is_gone = threading.Event()
    weakref.finalize(theirs, is_gone.set)
    theirs.owner.sum().item()
    with held(flow.cuda.current_stream()):
        total = flow.as_tensor(theirs).sum()
        del theirs
        assert not is_gone.wait(0.05)
    # It goes even if the program makes no other call.
    assert is_gone.wait(20)
    assert total.item() == SIZE


@pytest.mark.parametrize("dtype", DTYPES)
def test_the_interface_describes_any_view(dtype):
    array = (np.arange(24) % 5).reshape(2, 3, 4).astype(numpy_dtype(dtype))
    whole = flow.tensor(array, device="cuda")
    for view in (
        lambda x: x,
        lambda x: x[:, ::2, 1::2],
        lambda x: x[1, 2, 3, ...],
        lambda x: x[:0],
    ):
        x, expected = view(whole), view(array)
        ours, numpys = x.__cuda_array_interface__, expected.__array_interface__
        assert all(ours[key] == numpys[key] for key in ("shape", "strides", "typestr", "version"))
        assert_same(flow.as_tensor(Described(x)), expected)


def test_as_tensor_shares_and_tensor_copies():
    x = flow.zeros(3, device="cuda")
    shared, copied = flow.as_tensor(Described(x)), flow.tensor(Described(x))
    x.fill_(1)
    assert (shared.tolist(), copied.tolist(), copied.device) == ([1] * 3, [0] * 3, x.device)
    frozen = flow.as_tensor(Described(x, data=(address_of(x), True)))
    assert frozen.__cuda_array_interface__["data"][1] is True
    with pytest.raises(RuntimeError, match="read-only"):
        frozen.zero_()


@needs_two_gpus
def test_the_address_tells_the_gpu():
    assert flow.as_tensor(Described(flow.ones(2, device="cuda:1"))).device.index == 1


def test_which_tensors_have_the_interface():
    assert not hasattr(flow.ones(2), "__cuda_array_interface__")
    with pytest.raises(AttributeError, match="negative stride"):
        Described(flow.ones(2, device="cuda")[::-1])
    x = flow.arange(3.0, device="cuda")
    backwards = Described(x, data=(address_of(x) + 8, False), strides=(-4,))
    assert flow.as_tensor(backwards).tolist() == [2, 1, 0]
    with pytest.raises(RuntimeError, match="detach"):
        Described(flow.ones(2, device="cuda", requires_grad=True))


HOST = np.ones(4, np.float32)


@pytest.mark.parametrize(
    "changes, error",
    [
        ({"data": (HOST.ctypes.data, False)}, ValueError),
        ({"data": (0, False)}, ValueError),
        ({"data": None}, TypeError),
        ({"typestr": ">f4"}, TypeError),
        ({"typestr": "<U4"}, TypeError),
        ({"typestr": ""}, TypeError),
        ({"shape": 4}, TypeError),
        ({"shape": ("4",)}, TypeError),
        ({"shape": (-1,)}, RuntimeError),
        ({"strides": (6,)}, ValueError),
        ({"strides": (4, 4)}, RuntimeError),
        ({"mask": HOST}, TypeError),
        ({"stream": 0}, ValueError),
        ({"stream": 4099}, ValueError),
    ],
    ids=lambda value: next(iter(value)) if isinstance(value, dict) else "",
)
def test_a_bad_interface_is_refused(changes, error):
    with pytest.raises(error, match="__cuda_array_interface__"):
        flow.as_tensor(Described(flow.ones(4, device="cuda"), **changes))
