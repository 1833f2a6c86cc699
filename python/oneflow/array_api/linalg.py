"""The standard's linear algebra extension."""

from typing import Any, NamedTuple

import oneflow as flow
from oneflow.array_api import _reductions
from oneflow.array_api._array import Array, promoted, tensor_of
from oneflow.array_api._axes import reduced
from oneflow.array_api._manipulation import matrix_transpose
from oneflow.array_api._products import matmul, tensordot, vecdot
from oneflow.linalg import LinAlgError

__all__ = [
    "LinAlgError", "cholesky", "cross", "det", "diagonal", "eig", "eigh", "eigvals", "eigvalsh",
    "inv", "matmul", "matrix_norm", "matrix_power", "matrix_rank", "matrix_transpose", "outer",
    "pinv", "qr", "slogdet", "solve", "svd", "svdvals", "tensordot", "trace", "vecdot",
    "vector_norm",
]  # fmt: skip


class EigResult(NamedTuple):
    eigenvalues: Array
    eigenvectors: Array


class QRResult(NamedTuple):
    Q: Array
    R: Array


class SlogdetResult(NamedTuple):
    sign: Array
    logabsdet: Array


class SVDResult(NamedTuple):
    U: Array
    S: Array
    Vh: Array


def _inexact(x: Array) -> flow.Tensor:
    return promoted(x, inexact=True)[0]


def _tolerance(rtol: Any) -> Any:
    return rtol.tensor if isinstance(rtol, Array) else rtol


def cholesky(x: Array, /, *, upper: bool = False) -> Array:
    """Returns the lower triangular factor of a positive definite matrix, or the upper."""
    return Array(flow.linalg.cholesky(_inexact(x), upper=upper))


def eig(x: Array, /) -> EigResult:
    """Returns the eigenvalues and the eigenvectors, which are always complex."""
    return EigResult(*map(Array, flow.linalg.eig(_inexact(x))))


def eigvals(x: Array, /) -> Array:
    """Returns the eigenvalues, which are always complex."""
    return Array(flow.linalg.eigvals(_inexact(x)))


def eigh(x: Array, /) -> EigResult:
    """Returns the eigenvalues and the eigenvectors of a symmetric or Hermitian matrix."""
    return EigResult(*map(Array, flow.linalg.eigh(_inexact(x))))


def eigvalsh(x: Array, /) -> Array:
    """Returns the eigenvalues of a symmetric or Hermitian matrix."""
    return Array(flow.linalg.eigvalsh(_inexact(x)))


def inv(x: Array, /) -> Array:
    """Returns the inverse."""
    return Array(flow.linalg.inv(_inexact(x)))


def pinv(x: Array, /, *, rtol: Any = None) -> Array:
    """Returns the pseudoinverse."""
    return Array(flow.linalg.pinv(_inexact(x), rtol=_tolerance(rtol)))


def matrix_norm(x: Array, /, *, keepdims: bool = False, ord: Any = "fro") -> Array:
    """Returns a norm of each matrix."""
    return Array(flow.linalg.matrix_norm(_inexact(x), ord, keepdim=keepdims))


def qr(x: Array, /, *, mode: str = "reduced") -> QRResult:
    """Returns the QR decomposition."""
    if mode not in ("reduced", "complete"):
        raise ValueError(f"mode must be 'reduced' or 'complete', but got {mode!r}")
    return QRResult(*map(Array, flow.linalg.qr(_inexact(x), mode)))


def svd(x: Array, /, *, full_matrices: bool = True) -> SVDResult:
    """Returns the singular value decomposition."""
    return SVDResult(*map(Array, flow.linalg.svd(_inexact(x), full_matrices)))


def svdvals(x: Array, /) -> Array:
    """Returns the singular values."""
    return Array(flow.linalg.svdvals(_inexact(x)))


def matrix_rank(x: Array, /, *, rtol: Any = None) -> Array:
    """Returns the number of singular values above `rtol` times the largest."""
    return Array(flow.linalg.matrix_rank(_inexact(x), rtol=_tolerance(rtol)))


def _with_finite_stand_ins(x: Array) -> tuple[flow.Tensor, flow.Tensor]:
    """Returns the matrices with zeros for those that are not finite, and which those are."""
    matrices = _inexact(x)
    is_lost = ~matrices.isfinite().all((-2, -1))
    return matrices.masked_fill(is_lost[..., None, None], 0), is_lost


def det(x: Array, /) -> Array:
    """Returns the determinant, which is NaN for a matrix that is not finite."""
    matrices, is_lost = _with_finite_stand_ins(x)
    return Array(matrices.det().masked_fill(is_lost, flow.nan))


def slogdet(x: Array, /) -> SlogdetResult:
    """Returns the sign of `det`, and the logarithm of its size."""
    matrices, is_lost = _with_finite_stand_ins(x)
    return SlogdetResult(
        *(Array(each.masked_fill(is_lost, flow.nan)) for each in matrices.slogdet())
    )


def matrix_power(x: Array, n: int, /) -> Array:
    """Multiplies a square matrix, or for a negative `n` its inverse, by itself."""
    return Array((_inexact(x) if n < 0 else tensor_of(x)).matrix_power(n))


def solve(x1: Array, x2: Array, /) -> Array:
    """Solves `x1 @ result = x2`, where `x2` is one vector or holds matrices."""
    matrices, sides = promoted(x1, x2, inexact=True)
    while 1 < sides.ndim < matrices.ndim:
        sides = sides[None]
    return Array(flow.linalg.solve(matrices, sides))


def cross(x1: Array, x2: Array, /, *, axis: int = -1) -> Array:
    """Returns the cross products of the vectors of three elements along `axis`."""
    vectors = [each.movedim(axis, -1) for each in promoted(x1, x2)]
    if any(each.shape[-1] != 3 for each in vectors):
        raise ValueError(f"both arrays must have 3 elements along axis {axis}")
    return Array(flow.linalg.cross(*flow.broadcast_tensors(vectors)).movedim(-1, axis))


def outer(x1: Array, x2: Array, /) -> Array:
    """Returns the outer product of two vectors."""
    return Array(flow.outer(*promoted(x1, x2)))


def diagonal(x: Array, /, *, offset: int = 0) -> Array:
    """Returns a diagonal of each matrix."""
    return Array(tensor_of(x).diagonal(offset, -2, -1))


def trace(x: Array, /, *, offset: int = 0, dtype: Any = None) -> Array:
    """Returns the sum of a diagonal of each matrix."""
    return _reductions.sum(diagonal(x, offset=offset), -1, dtype)


def vector_norm(x: Array, /, *, axis: Any = None, keepdims: bool = False, ord: float = 2) -> Array:
    """Returns the norm of the elements along `axis`, or of all."""
    return reduced(flow.linalg.vector_norm, _inexact(x), axis, keepdims, ord=ord)
