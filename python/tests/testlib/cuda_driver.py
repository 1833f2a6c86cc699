"""CUDA's driver, or the emulator's stand-in for it. With it a test plays another library."""

import contextlib
import ctypes
import functools
import os
import threading
from ctypes import byref, c_int, c_size_t, c_uint, c_void_p

import oneflow as flow

STREAM_ZERO = 0
_LIBC = ctypes.CDLL(None)


@functools.cache
def _library():
    own = os.path.join(flow.__path__[0], "liboneflow_functional.so")
    return ctypes.CDLL(own if flow._C._cuda_is_emulated() else "libcuda.so.1")


def call(name, *arguments):
    status = getattr(_library(), name)(*arguments)
    assert status == 0, f"{name} gave {status}"


def _handle(stream):
    return c_void_p(getattr(stream, "cuda_stream", stream))


def address_of(tensor):
    """Without the wait that `__cuda_array_interface__` puts on stream 0."""
    get = ctypes.pythonapi["PyCapsule_GetPointer"]
    get.argtypes, get.restype = [ctypes.py_object, ctypes.c_char_p], c_void_p
    capsule = tensor.__dlpack__(stream=-1)
    return c_void_p.from_address(get(capsule, b"dltensor")).value


def fill_bytes(address, value, size, stream):
    call(
        "cuMemsetD8Async", c_void_p(address), ctypes.c_ubyte(value), c_size_t(size), _handle(stream)
    )


def copy_bytes(target, source, size, stream):
    call(
        "cuMemcpyDtoDAsync_v2", c_void_p(target), c_void_p(source), c_size_t(size), _handle(stream)
    )


def delay(stream, seconds=0.05):
    """Makes later work on the stream late, so that what fails to wait for it reads old values."""
    call("cuLaunchHostFunc", _handle(stream), _LIBC.usleep, c_void_p(int(seconds * 1e6)))


@contextlib.contextmanager
def held(stream):
    """The stream stands still until the block ends. The block must not wait for it.

    CUDA waits for all streams when it first loads a kernel, so run the block's ops once before.
    """
    # The word is never freed, since the stream may come to it after the test is over.
    address, portable_and_mapped, at_least = c_void_p(), 3, 0
    call("cuMemHostAlloc", byref(address), c_size_t(4), portable_and_mapped)
    word = c_uint.from_address(address.value)
    word.value = 0
    call("cuStreamWaitValue32_v2", _handle(stream), address, 1, at_least)
    rescue = threading.Timer(20, setattr, (word, "value", 2))
    rescue.start()
    try:
        yield
    finally:
        rescue.cancel()
        has_waited, word.value = word.value == 2, 1
    assert not has_waited, "the block has waited for the stream"


def free_and_total_bytes():
    free, total = c_size_t(), c_size_t()
    call("cuMemGetInfo_v2", byref(free), byref(total))
    return free.value, total.value


def has_context(device):
    """Whether the process takes memory on that GPU."""
    is_active = c_int()
    call("cuDevicePrimaryCtxGetState", device, byref(c_uint()), byref(is_active))
    return bool(is_active.value)


def current_context():
    context = c_void_p()
    call("cuCtxGetCurrent", byref(context))
    return context.value


def enter_primary_context(device):
    context = c_void_p()
    call("cuDevicePrimaryCtxRetain", byref(context), device)
    call("cuCtxSetCurrent", context)


def enter_new_context(device):
    """As PyCUDA does."""
    context = c_void_p()
    call("cuCtxCreate_v2", byref(context), 0, device)
    return context.value
