"""What is measured. A case is a kind of layout, and has a shape at any size."""

import functools
import math
from dataclasses import dataclass
from typing import Any

import numpy as np

# The sizes below are for this many elements; `N` stands for whatever is left of them.
BASE_EXPONENT = 25
N = -1
Dim = int | tuple[int, ...] | None

_VIEWS = {
    "": lambda x: x,
    "x.T": lambda x: x.T,
    "x[:, 1:-1]": lambda x: x[:, 1:-1],
    "x[:, ::2]": lambda x: x[:, ::2],
    "x[1:]": lambda x: x[1:],
}


@functools.cache
def _noise() -> np.ndarray[Any, Any]:
    """Its length is prime, so that the rows of an input that repeats it differ."""
    return np.random.default_rng(0).standard_normal(1_000_003, np.float32)


@dataclass(frozen=True)
class Case:
    op: str
    dtype: str
    sizes: tuple[int, ...]
    dim: Dim
    view: str = ""

    def shape(self, exponent: int) -> tuple[int, ...]:
        """Without an N, the longest dimensions shrink, or the first grows."""
        sizes = list(self.sizes)
        if N in sizes:
            sizes[sizes.index(N)] = max(2**exponent // -math.prod(sizes), 1)
        else:
            for _ in range(BASE_EXPONENT - exponent):
                sizes[sizes.index(max(sizes))] //= 2
            sizes[0] <<= max(exponent - BASE_EXPONENT, 0)
        return tuple(sizes)

    def view_of(self, x: Any) -> Any:
        """The view that the op takes, of any library's array."""
        return _VIEWS[self.view](x)

    def label(self, exponent: int) -> str:
        shape = "x".join(map(str, self.shape(exponent)))
        dim = "all" if self.dim is None else str(self.dim).replace(" ", "")
        return " ".join(filter(None, [self.op, self.dtype, shape, self.view, f"dim={dim}"]))

    def _period(self, exponent: int) -> np.ndarray[Any, Any]:
        """The values that the input repeats."""
        import ml_dtypes

        noise = _noise()[: math.prod(self.shape(exponent))]
        if self.dtype == "bool":
            # One that could stop early would not be reading its input.
            values = (
                noise > 0
                if self.op not in ("any", "all")
                else np.full(len(noise), self.op == "all")
            )
        elif "int" in self.dtype:
            # Most integers would soon make a product 0.
            values = np.ones_like(noise) if "prod" in self.op else abs(noise * 20)
        else:
            values = 1 + noise / 2**14 if "prod" in self.op else noise
        return values.astype(ml_dtypes.bfloat16 if self.dtype == "bfloat16" else self.dtype)

    def make_gpu_input(self, exponent: int, library: Any) -> Any:
        """The same input as a tensor of this library or PyTorch, without a large upload."""
        values, shape = self._period(exponent), self.shape(exponent)
        tensor = library.from_numpy(values.view(np.uint8)).view(getattr(library, self.dtype)).cuda()
        count = math.prod(shape)
        return tensor.repeat(-(-count // len(values)))[:count].view(shape)

    def make_input(self, exponent: int) -> np.ndarray[Any, Any]:
        """The array before the view. Every process makes the same one."""
        values = self._period(exponent)
        array = np.empty(self.shape(exponent), values.dtype)
        flat = array.reshape(-1)
        for start in range(0, flat.size, values.size):
            flat[start : start + values.size] = values[: flat.size - start]
        return array


MATRIX = (8192, 4096)
IMAGES = (128, 64, 64, 64)


def _both_ways(op: str, dtype: str = "float32", view: str = "") -> list[Case]:
    return [Case(op, dtype, MATRIX, dim, view) for dim in (1, 0)]


_OTHER_OPS = (
    "argmax", "var", "nansum", "logsumexp", "amin", "argmin", "max", "aminmax", "prod", "mean",
    "nanmean", "count_nonzero", "std", "var_mean", "std_mean", "norm", "softmax", "log_softmax",
    "cumsum", "cumprod",
)  # fmt: skip

CASES = [
    Case("sum", "float32", (N,), None),
    *_both_ways("sum"),
    *(
        Case("sum", "float32", (N, width), dim)
        for width in (3, 4, 5, 10, 17, 1000)
        for dim in (1, 0)
    ),
    Case("sum", "float32", (4, N), 0),
    Case("sum", "float32", (N, 64), 1),
    *(Case("sum", "float32", IMAGES, dim) for dim in ((0, 2, 3), (0, 1, 2), 1)),
    *(case for view in ("x.T", "x[:, 1:-1]", "x[:, ::2]") for case in _both_ways("sum", view=view)),
    *(case for dtype in ("float16", "bfloat16", "float64") for case in _both_ways("sum", dtype)),
    Case("sum", "int32", MATRIX, 1),
    Case("sum", "uint8", MATRIX, 0),
    Case("sum", "bool", (N,), None),
    Case("amax", "float32", (N,), None),
    *_both_ways("amax"),
    *(Case("amax", "float32", (N, 4), dim) for dim in (1, 0)),
    Case("argmax", "float32", (N,), None),
    *(case for op in _OTHER_OPS for case in _both_ways(op)),
    *_both_ways("any", "bool"),
    *_both_ways("all", "bool"),
]
