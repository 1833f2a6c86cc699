"""What the functions that ranks.py runs can use. It imports little, since each rank loads it."""

import contextlib
import os
import re
import time

import numpy as np
import oneflow as flow

__all__ = [
    "DTYPES",
    "WORLD",
    "check",
    "device",
    "emulator",
    "mark",
    "on_device",
    "open_files",
    "raises",
    "rank",
    "values",
    "wait_for_mark",
]

rank, WORLD = flow.env.get_rank(), flow.env.get_world_size()
device = os.environ.get("TEST_DEVICE", "cpu")
DTYPES = list(flow._C._dtypes)
flow.comm.set_timeout(60)


def emulator():
    """The library, for the hooks that the emulator has in it."""
    import ctypes

    library = ctypes.CDLL(os.path.join(flow.__path__[0], "liboneflow_functional.so"))
    library.EmulatorFailCall.argtypes = [ctypes.c_int64]
    return library


def values(seed, shape, dtype="float32"):
    """Small whole numbers, which every dtype adds exactly."""
    array = np.asarray(np.random.default_rng(seed).integers(0, 3, shape))
    array = np.asarray(array + 1j * (array == 1)) if "complex" in dtype else array
    if dtype == "bfloat16":
        import ml_dtypes

        return array.astype(ml_dtypes.bfloat16)
    return array.astype(dtype)


def on_device(array, layout=0):
    """Dense, transposed or with gaps, by `layout`."""
    x = flow.tensor(array, device=device)
    if layout % 3 == 1:
        return x.T.contiguous().T
    return flow.stack([x, x], -1)[..., 1] if layout % 3 == 2 else x


def check(tensor, expected):
    expected = np.asarray(expected)
    assert tensor.shape == expected.shape, (tensor.shape, expected.shape)
    actual = tensor.numpy(force=True)
    assert np.array_equal(actual.astype(complex), expected.astype(complex)), (actual, expected)


def _mark_path(name, of_rank):
    return os.path.join(os.environ["TMPDIR"], f"{name}.{of_rank}")


def mark(name):
    """Records that this rank has reached the point `name`, in a file in the job's folder."""
    with open(_mark_path(name, rank), "w"):
        pass


def wait_for_mark(name, ranks):
    """Waits until each of `ranks` has called `mark(name)`. It makes no collective call."""
    deadline = time.monotonic() + 60
    while missing := [each for each in ranks if not os.path.exists(_mark_path(name, each))]:
        assert time.monotonic() < deadline, f"ranks {missing} never reached {name!r}"
        time.sleep(0.01)


def open_files():
    """What each of this process's file descriptors refers to, by the descriptor's path in /proc."""
    files = {}
    for number in os.listdir("/proc/self/fd"):
        with contextlib.suppress(FileNotFoundError):  # It was closed meanwhile.
            files[f"/proc/self/fd/{number}"] = os.readlink(f"/proc/self/fd/{number}")
    return files


@contextlib.contextmanager
def raises(error, *patterns, within=20):
    """`within` only tells an error from a timeout of 60 s; it is no measure of speed."""
    start = time.monotonic()
    try:
        yield
    except error as caught:
        for pattern in patterns:
            assert re.search(pattern, str(caught)), f"{pattern!r} is not in: {caught}"
    else:
        raise AssertionError(f"no {error} was raised")
    assert time.monotonic() - start < within
