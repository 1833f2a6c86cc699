"""Ops that work in batches, or choose another kernel, only above some size."""

import numpy as np
import oneflow as flow
import pytest
import torch

SHAPES = {
    "x": (300, 1000), "y": (300, 1000), "row": (1000,), "few": (1000, 3), "long": (140_001,),
    "other": (140_001,), "near": (40, 1000), "square": (60, 60),
}  # fmt: skip
CALLS = [
    *(
        f"(x + {2 - 2 * dim}).scatter_reduce({dim}, index % 300, y, '{op}', "
        f"include_self={dim == 1})"
        for op in ("prod", "mean", "amax", "amin")
        for dim in (0, 1)
    ),
    "x.scatter_reduce(1, index, y * (y > 0.625), 'prod')",
    "x.index_reduce(1, index[0], y, 'amin')",
    *(
        f"lib.{op}({arguments})"
        for op in ("trapezoid", "cumulative_trapezoid")
        for arguments in (
            "x, y",
            "x, row",
            "row[None], y",
            "x, y, dim=0",
            "x, dx=0.5",
            "x, dx=-3, dim=0",
            "x.T, row, dim=0",
            "x[:, 1:514:2], y[:, :257]",
            "long, other",
            "x.view(20, 100, 150), y.view(20, 100, 150), dim=1",
        )
    ),
    "lib.segment_reduce(x, 'max', offsets=index[:, :9].sort()[0], axis=1, initial=0)",
    "lib.segment_reduce(x, 'mean', offsets=(index[:, :4] % 99 + 1).cumsum(1), axis=1)",
    "lib.nn.functional.cross_entropy(x, y, label_smoothing=0.1)",
    "lib.nn.functional.cross_entropy(x, y, row, reduction='none')",
    "lib.nn.functional.group_norm(x, 4, row, row * 2)",
    "lib.nn.functional.group_norm(x.T.view(1000, 100, 3), 5, row[:100])",
    "lib.cov(near, aweights=row)",
    "x.view(-1, 3, 4) @ y.view(-1, 3, 4).mT",
    "x.renorm(2, 0, 33)",
    "(x + 1).mvlgamma(3)",
    "lib.cdist(x, near)",
    "lib.cdist(x, near[:3], 1.5)",
    "lib.cdist(x, near.view(2, 20, 1000))",
    "x @ few",
    "long @ other",
    "long[::2] @ other[::2]",
    "x.unfold(1, 3, 2) * 2",
    "x.as_strided((200, 300), (1000, 2), 7) * 2",
    "lib.linalg.solve_triangular((square + 20 * eye).T, square, upper=True)",
    "lib.linalg.solve(square + 20 * eye, square)",
    "lib.linalg.solve_triangular(square + 20 * eye, few[:60], upper=False)",
    *(f"lib.linalg.pinv({a} - 1)" for a in ("few", "few.T", "near")),
    *(f"lib.linalg.svdvals({a})" for a in ("few", "few.T")),
    *(
        f"lib.linalg.lstsq({operands}, driver='gelsd').{part}"
        for operands in ("few, near.T", "few.view(2, 500, 3), row.view(2, 500)")
        for part in ("solution", "residuals")
    ),
    "x.repeat_interleave(index[:, 0] % 3, 0)",
    *(f"x.norm({order}, 1)" for order in (-2, -1, 0.5, 1.5)),
]


def run(library, code, dtype, device):
    rng = np.random.default_rng(0)
    names = compile(code, "call", "eval").co_names
    leaves = {
        name: library.tensor(rng.uniform(0.5, 1.5, shape).astype(np.float32), device=device)
        .to(dtype)
        .requires_grad_()
        for name, shape in SHAPES.items()
        if name in names
    }
    index = library.tensor(rng.integers(0, 1000, SHAPES["x"]), device=device)
    eye = library.eye(60, dtype=dtype, device=device)
    result = eval(code, {**leaves, "index": index, "eye": eye, "lib": library})
    upstream = library.tensor(rng.random(tuple(result.shape), np.float32), device=device).to(dtype)
    return [result, *library.autograd.grad(result, [*leaves.values()], upstream)]


@pytest.mark.parametrize("code", CALLS)
def test_the_result_and_the_gradients(code, device):
    ours, theirs = run(flow, code, flow.float32, device), run(torch, code, torch.float64, "cpu")
    for found, expected in zip(ours, theirs, strict=True):
        wanted = expected.detach().numpy()
        np.testing.assert_allclose(found.numpy(force=True), wanted, 1e-5, 1e-5 * abs(wanted).max())


def test_a_coin_is_a_uniform_draw_below_its_probability(device):
    chances = flow.rand(300, 1001, device=device)
    flow.manual_seed(3)
    coins = flow.bernoulli(chances)
    flow.manual_seed(3)
    draws = flow.rand(300, 1001, dtype=flow.float64, device=device)
    np.testing.assert_array_equal(coins.cpu(), draws.numpy(force=True) < chances.numpy(force=True))


@pytest.mark.parametrize(
    "code",
    [
        "lib.trapezoid(x, y)", "lib.cumulative_trapezoid(x, y)", "x.renorm(2, 0, 1)",
        "x.mvlgamma(2)", "lib.polar(x, y).real", "lib.linalg.svdvals(x).mul_(2)",
        "lib.linalg.eigvalsh(x + x.T).mul_(2)",
    ],
)  # fmt: skip
def test_the_arguments_may_change_before_the_backward_pass(code, device):
    values = np.random.default_rng(0).uniform(1, 2, (2, 3, 3)).astype(np.float32)
    ours, theirs = flow.tensor(values, device=device), torch.tensor(values)
    for library, leaf in ((flow, ours), (torch, theirs)):
        x, y = leaf.requires_grad_()[0].clone(), leaf[1].clone()
        call = code if library is flow else code.replace("mul_", "mul")
        result = eval(call, {"x": x, "y": y, "lib": library})
        if library is flow:
            x *= 2
            y *= 3
        result.sum().backward()
    np.testing.assert_allclose(ours.grad.cpu(), theirs.grad, atol=1e-5)


def test_correlations_without_observations_are_nan(device):
    assert flow.empty(2, 0, device=device).corrcoef().isnan().tolist() == [[True] * 2] * 2
