"""flow.linalg, against NumPy and the definitions. OpInfo compares the options with PyTorch's."""

import numpy as np
import oneflow as flow
import pytest
from oneflow import linalg

from support import values_of

SQUARE = ["inv", "det", "slogdet", "cholesky", "eigh", "eigvalsh", "eig", "eigvals"]
ANY_SHAPE = ["svd", "svdvals", "qr", "pinv", "matrix_rank", "cond"]


def matrices(shape, dtype, device):
    real, imaginary = np.random.default_rng(0).standard_normal((2, *shape))
    array = (real + 1j * imaginary if "complex" in dtype else real).astype(dtype)
    return array, flow.tensor(array, device=device)


@pytest.fixture(params=["float32", "float64", "complex64", "complex128"])
def dtype(request):
    return request.param


def assert_close(tensor, expected):
    tolerance = 2000 * flow.finfo(tensor.dtype).eps
    np.testing.assert_allclose(values_of(tensor), expected, rtol=tolerance, atol=tolerance)


@pytest.mark.parametrize("shape", [(7, 4), (2, 3, 6), (40, 5, 5), (0, 3), (2, 3, 0), (0, 2, 2)])
def test_factors_multiply_to_the_matrix(shape, dtype, device):
    array, a = matrices(shape, dtype, device)
    u, s, vh = linalg.svd(a, full_matrices=False)
    assert_close(u * s[..., None, :] @ vh, array)
    for q, r in (linalg.qr(a), linalg.qr(a, "complete"), (linalg.svd(a).U, None)):
        assert_close(q.mH @ q, np.broadcast_to(np.eye(q.shape[-1]), (q.mH @ q).shape))
        if r is not None:
            assert_close(q @ r.triu(), array)
    assert_close(linalg.pinv(a), np.linalg.pinv(array))


def test_square_matrices(dtype, device):
    array, a = matrices((3, 6, 6), dtype, device)
    assert_close(linalg.inv(a), np.linalg.inv(array))
    assert_close(linalg.det(a), np.linalg.det(array))
    assert_close(linalg.solve(a[0], a), np.linalg.solve(array[0], array))
    values, vectors = linalg.eig(a)
    assert_close(vectors * values[..., None, :], array @ values_of(vectors))
    gram = a @ a.mH + flow.eye(6, device=device)
    assert_close(linalg.cholesky(gram), np.linalg.cholesky(values_of(gram)))
    assert_close(linalg.eigh(gram).eigenvalues, np.linalg.eigvalsh(values_of(gram)))


def test_least_squares_of_any_rank(dtype, device):
    array, a = matrices((9, 3), dtype, device)
    array, a = array[:, [0, 1, 1]], a[:, [0, 1, 1]]
    sides = np.arange(9).astype(dtype)
    solution, _, rank, _ = linalg.lstsq(a, flow.tensor(sides, device=device))
    assert_close(solution, np.linalg.lstsq(array, sides, rcond=1e-6)[0])
    assert rank == 2


@pytest.mark.parametrize("bad", [np.nan, np.inf])
@pytest.mark.parametrize("name", SQUARE + ANY_SHAPE)
def test_a_matrix_that_is_not_finite_is_named(name, bad, device):
    a = flow.eye(2, device=device).repeat(2, 3, 1, 1)
    a[1, 2, 1, 0] = bad
    with pytest.raises(linalg.LinAlgError, match=r"batch index \[1, 2\] of A has an element"):
        getattr(linalg, name)(a)


@pytest.mark.parametrize(
    "call",
    [linalg.inv, linalg.cholesky, lambda a: linalg.solve(a, a), lambda a: a.matrix_power(-1)],
)
def test_the_first_singular_matrix_is_named(call, device):
    a = flow.eye(2, device=device).repeat(900, 1, 1)
    a[[700, 801]] = 1
    before = a.clone()
    with pytest.raises(RuntimeError, match=r"batch index \[700\] of A is (singular|not positive)"):
        call(a)
    assert a.equal(before)


def test_a_determinant_overflows_only_if_it_is_too_large(device):
    a = flow.tensor([1e30, 1e30, -1e-30, 1e-30], device=device).diag()
    assert_close(a.det(), -1)
    assert_close(a[:2, :2].logdet(), 60 * np.log(10))


def test_gradients_where_values_repeat_or_vanish(device):
    def gradient(function, values):
        a = flow.tensor(values, dtype=flow.float64, device=device, requires_grad=True)
        return flow.autograd.grad(function(a).sum(), a)[0]

    assert_close(gradient(flow.det, [[1, 2], [2, 4]]), [[4, -2], [-2, 1]])
    assert_close(gradient(lambda a: linalg.svd(a).S, np.eye(3)), np.eye(3))
    assert_close(gradient(lambda a: linalg.eigh(a).eigenvalues, np.eye(3)), np.eye(3))
    assert_close(gradient(linalg.pinv, np.eye(3)), -np.ones((3, 3)))


def test_a_matrix_past_lapacks_limits_is_refused():
    with pytest.raises(RuntimeError, match="too large for LAPACK"):
        linalg.inv(flow.ones(()).expand(30_000, 30_000))
    with pytest.raises(RuntimeError, match="full_matrices"):
        linalg.svd(flow.ones(50_000, 1))


@pytest.mark.parametrize("scale", [1, 2.0**-120, 2.0**120])
@pytest.mark.parametrize("shape", [(2, 40, 3), (2, 3, 40), (9, 1), (1, 9)])
@pytest.mark.parametrize("full", [False, True])
def test_the_svd_of_an_elongated_matrix(shape, scale, full, dtype, device):
    array, a = matrices(shape, dtype, device)
    u, s, vh = linalg.svd(a * scale, full)
    k = s.shape[-1]
    for values in (s, linalg.svdvals(a * scale)):
        assert_close(values / scale, np.linalg.svd(array, compute_uv=False))
    assert_close(u[..., :k] * (s / scale)[..., None, :] @ vh[..., :k, :], array)
    for gram in (u.mH @ u, vh @ vh.mH):
        assert_close(gram, np.broadcast_to(np.eye(gram.shape[-1]), gram.shape))


@pytest.mark.parametrize("scale", [1, 2.0**-120, 2.0**120])
def test_least_squares_of_a_tall_matrix(scale, dtype, device):
    both, on_device = matrices((30, 5), dtype, device)
    found = linalg.lstsq(on_device[:, :3] * scale, on_device[:, 3:], driver="gelsd")
    solution, residuals, rank, values = np.linalg.lstsq(both[:, :3], both[:, 3:], rcond=None)
    assert_close(found.solution * scale, solution)
    assert_close(found.residuals, residuals)
    assert_close(found.singular_values / scale, values)
    assert found.rank == rank


@pytest.mark.parametrize("bad", [np.nan, np.inf])
@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("at", [(0, 0), (0, 11), (5, 6), (11, 11)])
def test_a_triangle_that_is_not_finite_is_refused(at, side, bad, device):
    a = flow.ones(12, 12, device=device) + flow.eye(12, device=device)
    a[at] = bad
    b = flow.full((12, 1), float(side), device=device)
    for matrix, upper in ((a, True), (a.T, False)):
        with pytest.raises(linalg.LinAlgError, match="NaN or infinite"):
            linalg.solve_triangular(matrix, b, upper=upper)


def test_an_exact_fit_of_many_rows_is_accurate(device):
    t = flow.arange(100_000.0, device=device) % 1000
    a = flow.stack([flow.ones_like(t), t], 1)
    found = linalg.lstsq(a, 3 + 2 * t, rcond=1e-7, driver="gelsd")
    np.testing.assert_allclose(values_of(found.solution), [3, 2], rtol=1e-4)
    assert found.residuals.item() < 1e-2


def test_least_squares_near_overflow(device):
    ones = flow.ones(4, 1, device=device)
    assert linalg.lstsq(ones, ones * 3e38).solution.item() == pytest.approx(3e38)


def test_the_unused_results_of_least_squares_add_no_gradient(device):
    array = np.array([[1.0, 0], [1, 1], [1, 2]])
    a = flow.tensor(array, device=device, requires_grad=True)
    b = flow.tensor(np.array([[1, np.inf], [2, np.nan], [2, 1]]), device=device, requires_grad=True)
    found = linalg.lstsq(a, b, driver="gelsd")
    (of_b,) = flow.autograd.grad(found.solution[:, 0].sum(), b, retain_graph=True)
    assert_close(of_b, np.linalg.pinv(array).sum(0)[:, None] * [1, 0])
    u, _, vh = np.linalg.svd(array, full_matrices=False)
    assert_close(flow.autograd.grad(found.singular_values.sum(), a)[0], u @ vh)
