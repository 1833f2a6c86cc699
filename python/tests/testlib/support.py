"""Inputs for the tests, and their comparison with NumPy."""

import math
import subprocess
import sys
from dataclasses import dataclass

import ml_dtypes
import numpy as np
import oneflow as flow
import pytest
from hypothesis import strategies as st

INTEGERS = ["bool", "uint8", "int8", "int16", "int32", "int64"]
FLOATS = ["float16", "bfloat16", "float32", "float64"]
COMPLEX = ["complex64", "complex128"]
ORDERED = INTEGERS + FLOATS
DTYPES = ORDERED + COMPLEX

needs_cuda = pytest.mark.skipif(not flow.cuda.is_available(), reason="needs a GPU or the emulator")
needs_two_gpus = pytest.mark.skipif(flow.cuda.device_count() < 2, reason="needs two GPUs")
needs_emulator = pytest.mark.skipif(not flow._C._cuda_is_emulated(), reason="needs the emulator")


def run_python(code, **options):
    """What the code prints, in a process of its own, which must end well."""
    result = subprocess.run(
        [sys.executable, "-c", code],
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
        **options,
    )
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()


def numpy_dtype(name):
    return np.dtype(ml_dtypes.bfloat16 if name == "bfloat16" else name)


def widened(array):
    """The same values in the widest dtype of their kind."""
    if array.dtype.name in INTEGERS:
        return array.astype(np.int64)
    with np.errstate(invalid="ignore"):
        return array.astype(np.complex128 if array.dtype.name in COMPLEX else np.float64)


def values_of(tensor):
    return tensor.numpy(force=True)


def assert_same(tensor, expected):
    actual, expected = values_of(tensor), np.asarray(expected)
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    np.testing.assert_array_equal(widened(actual), widened(expected))


def random_values(rng, shape, dtype, special=False):
    """With `special` there are ties, and a few NaNs, infinities, zeros and limits."""
    if dtype == "bool":
        return np.asarray(rng.random(shape) < rng.choice([0.002, 0.5, 0.998]))
    if dtype in INTEGERS:
        limits = np.iinfo(dtype)
        values = np.asarray(rng.integers(limits.min, limits.max, shape, dtype, endpoint=True))
        return (
            rng.choice(np.array([limits.min, 0, 1, limits.max], dtype), shape)
            if special
            else values
        )
    values = np.asarray(rng.standard_normal(shape) + rng.choice([0, 3, -3]))
    if special:
        values = np.asarray(np.round(values))
        for value in rng.choice([np.nan, -np.nan, np.inf, -np.inf, -0.0], rng.integers(4)):
            values[
                rng.random(shape)
                < rng.choice([1 / max(values.size, 1), 0.05, 1], p=[0.5, 0.4, 0.1])
            ] = value
    if dtype in COMPLEX:
        values = np.asarray(values + 1j * rng.standard_normal(shape))
    return values.astype(numpy_dtype(dtype))


@dataclass(frozen=True)
class Axis:
    """How one dimension is cut from a larger, dense array."""

    size: int
    step: int = 1  # 0 repeats one element, and a negative one runs backwards.
    margin: int = 0

    @property
    def stored(self):
        return max(self.size * abs(self.step), 1) + 2 * self.margin


@dataclass(frozen=True)
class Layout:
    axes: tuple[Axis, ...]  # In the order of memory.
    order: tuple[int, ...]

    def make(self, dtype, device, seed=0, special=False):
        """The same view as a NumPy array and as a tensor."""
        rng = np.random.default_rng(seed)
        array = np.asarray(random_values(rng, [axis.stored for axis in self.axes], dtype, special))
        tensor = flow.from_numpy(array).to(device)
        for d, axis in enumerate(self.axes):
            span = max(axis.size * abs(axis.step), min(axis.size, 1))
            array = array[(slice(None),) * d + (slice(axis.margin, axis.margin + span),)]
            tensor = tensor.narrow(d, axis.margin, span)
            shape = (*array.shape[:d], axis.size, *array.shape[d + 1 :])
            if axis.step == 0:
                array, tensor = np.broadcast_to(array, shape), tensor.expand(shape)
            else:
                index = (slice(None),) * d + (slice(None, None, axis.step),)
                array, tensor = array[index], tensor[index]
        return array.transpose(self.order), tensor.permute(self.order)


# Around the widths of vectors, warps, passes, tiles and leaves.
_SIZES = [
    1,
    2,
    3,
    4,
    5,
    7,
    8,
    9,
    15,
    16,
    17,
    31,
    32,
    33,
    63,
    64,
    65,
    130,
    255,
    257,
    513,
    1030,
    4100,
    8200,
    33000,
]


@st.composite
def layouts(draw, max_elements=70_000, min_size=1):
    axes, room = [], max_elements
    for _ in range(draw(st.sampled_from([0, 1, 2, 2, 2, 3, 3, 4, 5]))):
        size = draw(st.sampled_from([s for s in [*_SIZES, min_size] if s <= max(room, 1)]))
        step = draw(st.sampled_from([1, 1, 1, 1, 1, 1, 2, 3, -1, -2, 0]))
        axes.append(Axis(size, step, margin=draw(st.sampled_from([0, 0, 0, 1]))))
        room //= axes[-1].stored
    axes = draw(st.permutations(axes))
    return Layout(tuple(axes), tuple(draw(st.permutations(range(len(axes))))))


@st.composite
def reductions(draw, dtypes=DTYPES, device="cpu", min_size=1):
    """An array, the same tensor, and dimensions to reduce in ascending order."""
    layout = draw(layouts(70_000 if device == "cpu" else 10_000, min_size))
    dtype = draw(st.sampled_from(dtypes))
    array, tensor = layout.make(dtype, device, draw(st.integers(0, 99)), draw(st.booleans()))
    dims = tuple(d for d in range(array.ndim) if draw(st.booleans()))
    return array, tensor, dims or tuple(range(array.ndim))


def as_rows(array, dims):
    """The reduced dimensions as one, at the end."""
    moved = np.moveaxis(array, dims, range(array.ndim - len(dims), array.ndim))
    return moved.reshape(
        *moved.shape[: array.ndim - len(dims)], math.prod(array.shape[d] for d in dims)
    )


def assert_near(tensor, exact, slack):
    """Within `slack` of the float64 values, and one rounding to a half; alike where not finite."""
    actual = values_of(tensor)
    assert actual.shape == np.shape(exact)
    limits = flow.finfo(tensor.dtype)
    for part in (np.real, np.imag):
        got, wanted = part(widened(actual)), part(np.asarray(exact))
        with np.errstate(invalid="ignore", over="ignore"):
            allowed = (
                slack
                + limits.tiny * limits.eps
                + (abs(wanted) * limits.eps / 2 if limits.bits == 16 else 0)
            )
            overflows = np.isinf(got) & (got * wanted > 0) & (abs(wanted) + allowed > limits.max)
            is_near = np.isfinite(wanted) & (abs(got - wanted) <= allowed)
        good = is_near | overflows | (got == wanted) | (np.isnan(got) & np.isnan(wanted))
        assert np.all(good), f"got {got[~good][:5]}, but expected {wanted[~good][:5]}"


def precision_of(dtype):
    """The promised relative error of a sum."""
    return 1e-14 if dtype in ("float64", "complex128") else 1e-6
