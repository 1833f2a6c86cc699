"""Reductions over the split dimension, for which the ranks merge their partial results."""

import numpy as np
import oneflow as flow
import pytest

from rank_support import check, device, values


@pytest.fixture
def job(plain_job, device):
    """One way of moving tensors is enough here, since test_global.py tries both."""
    plain_job.device = device
    return plain_job


def reductions(cases):
    import warnings

    warnings.simplefilter("ignore")
    world = flow.placement.all(device)

    def spread(array, layout):
        """Split along dimension 0, in pieces that are dense, transposed, strided or reversed."""
        split = flow.sbp.split
        if layout == 1:
            return flow.tensor(array.T.copy(), placement=world, sbp=split(2)).permute(2, 1, 0)
        stored, step = [(array, 1), None, (array.repeat(2, 2), 2), (array[..., ::-1], -1)][layout]
        return flow.tensor(stored.copy(), placement=world, sbp=split(0))[..., ::step]

    def references(array, dim):
        a = array.astype(complex if "complex" in array.dtype.name else float)
        table = {"sum": a.sum(dim), "nansum": np.nansum(a, dim), "prod": a.prod(dim)}
        table |= {"any": a.any(dim), "all": a.all(dim), "count_nonzero": np.count_nonzero(a, dim)}
        if array.dtype.kind not in "biu":
            table |= {"mean": a.mean(dim), "nanmean": np.nanmean(a, dim)}
            table |= {"var": a.var(dim, ddof=1), "std": a.std(dim, ddof=1)}
            table |= {"var_mean": (table["var"], table["mean"])}
            table |= {"std_mean": (table["std"], table["mean"])}
            table |= {"norm": np.sqrt((abs(a) ** 2).sum(dim))}
        if array.dtype.kind != "c" and a.size > 0:
            table |= {"amax": a.max(dim), "amin": a.min(dim), "aminmax": (a.min(dim), a.max(dim))}
            table |= {"logsumexp": np.log(np.exp(a).sum(dim))}
            rows = a.transpose(1, 0, 2).reshape(a.shape[1], -1).T if dim == (0, 2) else a
            axis = None if dim is None else 0
            table |= {"argmax": rows.argmax(axis), "argmin": rows.argmin(axis)}
            if dim == 0:
                table |= {"max": (a.max(0), a.argmax(0)), "min": (a.min(0), a.argmin(0))}
        return table

    for number, (shape, dtype, layout, has_nans) in enumerate(cases):
        # With so few different values, there are ties between ranks everywhere.
        array = values(number, shape, dtype)
        if has_nans:
            array[np.random.default_rng(number).random(shape) < 0.2] = np.nan
        x = spread(array, layout)
        assert x.sbp == (flow.sbp.split(0),)
        tolerance = 2e-2 if "float16" in dtype else 1e-5
        for dim in (0, (0, 2), None) if array.size < 100 else (0,):
            for name, expected in references(array, dim).items():
                actual = getattr(flow, name)(x, dim=dim)
                if type(expected) is not tuple:
                    actual, expected = [actual], [expected]
                for result, wanted in zip(actual, expected, strict=True):
                    label = f"{name} over {dim} of {cases[number]}"
                    assert (result.sbp, result.shape) == ((flow.sbp.broadcast,), np.shape(wanted))
                    own = result.to_local().cpu().numpy().astype(np.result_type(wanted, float))
                    np.testing.assert_allclose(own, wanted, tolerance, tolerance, err_msg=label)


DTYPES = ["bool", "uint8", "int8", "int32", "int64", "float16", "float32", "float64", "complex64"]


def test_every_dtype_merges_its_partial_results(job):
    pytest.importorskip("ml_dtypes")
    cases = [((4, 2, 3), dtype, k % 4, False) for k, dtype in enumerate([*DTYPES, "bfloat16"])]
    job.run(reductions, 3, cases)


def test_the_first_nan_wins_whichever_rank_has_it(job):
    job.run(reductions, 3, [((7, 2, 3), "float32", layout, True) for layout in range(4)])


def test_an_empty_piece_adds_nothing(job):
    shapes = [(2, 2, 3), (1, 3, 2), (0, 2, 3), (4, 0, 3), (4, 2, 0)]
    cases = [
        (s, dtype, k % 4, False) for k, s in enumerate(shapes) for dtype in ("int64", "float32")
    ]
    job.run(reductions, 3, cases)


def test_the_ranks_share_out_many_results(job):
    cases = [((5, 37, 37), "float32", layout, layout == 3) for layout in range(4)]
    cases += [((2, 1, 1366), "int8", 3, False), ((4, 1, 1365), "float16", 0, False)]
    job.run(reductions, 3, cases)


def extremes():
    def spread(data, dtype):
        layout = {"placement": flow.placement.all(device), "sbp": flow.sbp.split(0)}
        return flow.tensor(data, dtype=dtype, **layout)

    for length in (2, 5):
        lowest = spread([-np.inf] * length, flow.float32)
        assert (lowest.argmax().item(), (-lowest).argmin().item()) == (0, 0)
        assert lowest.logsumexp(0).item() == -np.inf
        assert spread([-(2**63)] * length, flow.int64).argmax().item() == 0
    assert spread([2**62, 2**62 + 1, 2**62], flow.int64).argmax().item() == 1
    # Partial results that were rounded to the dtype would overflow, or lose the small terms.
    assert spread([6e4, 6e4, -6e4, -6e4, 1, 1], flow.float16).sum().item() == 2
    assert spread([1e9 + k for k in range(5)], flow.float64).var().item() == 2.5
    np.testing.assert_allclose(spread([1e3] * 4, flow.float32).logsumexp(0).item(), 1e3 + np.log(4))
    x = spread([3, 0, -4, 12], flow.float32)
    for order in (0, 1, 3, 7.5, np.inf, -np.inf):
        np.testing.assert_allclose(
            x.norm(order).item(), np.linalg.norm([3, 0, -4, 12], order), 1e-6
        )


def test_merging_loses_no_range_or_precision(job):
    job.run(extremes, 3)


def groups_within_memory():
    import resource

    layout = {"placement": flow.placement.all("cpu"), "sbp": flow.sbp.split(0)}
    x = flow.ones(2**16, 1024, **layout)  # 128 MiB on each rank.
    check(x.sum(), 2**26)
    with open("/proc/self/statm") as sizes:
        mapped = int(sizes.read().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (mapped + (50 << 20),) * 2)
    for labels in (flow.arange(2**16) % 4, flow.arange(2**16, **layout) % 4):
        for op, value in {"sum": 2**14, "nanmean": 1, "var": 0, "amax": 1}.items():
            check(flow.group_reduce(x, labels, op, 0), np.full((4, 1024), value))


def test_only_the_states_of_groups_move(plain_job):
    plain_job.run(groups_within_memory, 2)
