"""Gradients through changes of layout, and writes through the views of global tensors."""

import numpy as np
import oneflow as flow
import pytest

from rank_support import check, device, raises, rank


@pytest.fixture
def job(plain_job, device):
    """One way of moving tensors is enough here, since test_global.py tries both."""
    plain_job.device = device
    return plain_job


def local_to_global():
    from oneflow.sbp import broadcast, partial_sum, split

    for ranks in ([0, 1, 2], [0, 2]):
        placement = flow.placement(device, ranks)
        for sbp, lengths in [
            (split(0), [2, 2, 1]),
            (split(0), [0, 1, 4]),
            (broadcast, [2, 2, 2]),
            (partial_sum, [2, 2, 2]),
        ]:
            local = flow.ones(lengths[rank], device=device, requires_grad=True)
            x = local.to_global(placement, sbp)
            weights = np.arange(1, len(x) + 1, dtype="float32")
            (x * x * flow.tensor(weights, placement=placement, sbp=split(0))).sum().backward()
            if rank not in ranks:
                assert not local.grad.any()
                continue
            start = sum(lengths[r] for r in ranks if r < rank) if sbp == split(0) else 0
            value = len(ranks) if sbp == partial_sum else 1
            check(local.grad, 2 * value * weights[start : start + lengths[rank]])


def test_a_local_tensor_gets_the_gradient_of_its_piece(job):
    job.run(local_to_global, 3)


def global_to_local():
    from oneflow.sbp import broadcast, partial_sum, split

    def gradient(ranks, sbp, factor, **keywords):
        x = flow.ones(4, placement=flow.placement(device, ranks), sbp=sbp, requires_grad=True)
        (x.to_local(**keywords) * factor).sum().backward()
        assert (x.grad.placement, x.grad.sbp) == (x.placement, x.sbp)
        return x.grad

    for ranks, owners in [([0, 1, 2], [0, 0, 1, 2]), ([0, 2], [0, 0, 2, 2])]:
        check(gradient(ranks, split(0), rank), owners)
        check(gradient(ranks, broadcast, rank, grad_sbp=partial_sum), [sum(ranks)] * 4)
        with raises(RuntimeError, "different gradients", "grad_sbp"):
            gradient(ranks, broadcast, rank)
        for sbp in (broadcast, partial_sum):
            check(gradient(ranks, sbp, 5), [5] * 4)


def test_the_gradients_of_the_pieces_make_up_a_global_one(job):
    job.run(global_to_local, 3)


def global_to_global():
    import itertools

    from oneflow.sbp import broadcast, partial_sum, split

    array = np.arange(8.0).reshape(4, 2)
    sbps = [split(0), split(1), broadcast, partial_sum]
    moves = [([0, 1, 2], [0, 1, 2]), ([0, 1], [1, 2]), ([0], [1, 2])]
    for (source, target), before, after in itertools.product(moves, sbps, sbps):
        placement = flow.placement(device, source)
        x = flow.tensor(array, placement=placement, sbp=before, requires_grad=True)
        y = x.to_global(flow.placement(device, target), after)
        (slope,) = flow.autograd.grad((y * y * y).sum(), x, create_graph=True)
        check(slope, 3 * array**2)
        slope.sum().backward()
        assert (x.grad.placement, x.grad.sbp) == (placement, (before,))
        check(x.grad, 6 * array)


def test_two_derivatives_pass_every_change_of_layout(job):
    job.run(global_to_global, 3)


def round_trip(ranks):
    from oneflow.sbp import broadcast, partial_sum, split

    placement = flow.placement(device, ranks)
    for sbp, length in [(split(0), 2), (split(0), rank + 1), (broadcast, 2), (partial_sum, 2)]:
        local = flow.full((length,), 2.0, device=device, requires_grad=True)
        x = local.to_global(placement, sbp)
        value = 2 * len(ranks) if sbp == partial_sum else 2
        (slope,) = flow.autograd.grad((x * x * x).sum(), local, create_graph=True)
        check(slope, np.full(length, 3 * value**2 * (rank in ranks)))
        (curvature,) = flow.autograd.grad(slope.sum(), local)
        # Each term of a partial sum moves the slopes of all the ranks.
        copies = len(ranks) if sbp == partial_sum else 1
        check(curvature, np.full(length, 6 * value * copies * (rank in ranks)))


def test_two_derivatives_reach_a_local_tensor(job):
    job.run(round_trip, 3, [0, 1, 2])


def test_two_derivatives_need_no_special_case_outside_the_placement(plain_job):
    plain_job.run(round_trip, 3, [0, 2])


def local_stage():
    layout = {"placement": flow.placement("cpu", [0, 2]), "sbp": flow.sbp.split(0)}
    x = flow.ones(4, **layout, requires_grad=True)
    (x.to_local() * 3).to_global(**layout).sum().backward()
    check(x.grad, [3] * 4)


def test_a_gradient_passes_a_local_stage_on_some_of_the_ranks(plain_job):
    plain_job.run(local_stage, 3)


def broadcast_twice():
    world = flow.placement.all("cpu")
    weight = flow.ones(2, requires_grad=True)
    first = weight.to_global(world, flow.sbp.broadcast).square().sum()
    second = weight.to_global(world, flow.sbp.broadcast).sum()
    (first + second).backward()
    check(weight.grad, [3, 3])


def test_a_leaf_can_be_broadcast_twice_before_backward(plain_job):
    plain_job.run(broadcast_twice, 2)


def writes_through_views():
    from oneflow.sbp import broadcast, partial_sum, split

    views = [
        lambda x: x[0],
        lambda x: x[:, 1],
        lambda x: x[1:][::2],
        lambda x: x.T[::-1],
        lambda x: x.reshape(-1)[3:9],
        lambda x: x.diagonal(),
    ]
    array = np.arange(8.0).reshape(4, 2)
    for sbp in (split(0), split(1), broadcast, partial_sum):
        for cut in views:
            for ranks in ([0, 1, 2], [0, 2]):
                x = flow.tensor(array, placement=flow.placement(device, ranks), sbp=sbp)
                view, other = cut(x), x[3]
                x.add_(1)
                view.mul_(3)
                other.neg_()
                factors = np.where(np.isin(array, cut(array)), 3, 1)
                expected = (array + 1) * factors * [[1], [1], [1], [-1]]
                assert x.sbp == (sbp,)
                check(x, expected)
                check(view, cut(expected))

            layout = {"placement": flow.placement.all(device), "requires_grad": True}
            leaf = flow.tensor(array, sbp=sbp, **layout)
            scale = flow.tensor(np.array(3.0), sbp=broadcast, **layout)
            x = leaf.clone()
            earlier = x[0]
            cut(x).add_(cut(leaf) * (scale - 1))
            (x.square().sum() + earlier.sum()).backward()
            outer = 2 * array * factors + [[1], [0], [0], [0]]
            check(leaf.grad, outer * factors)
            check(scale.grad, (outer * array)[factors == 3].sum())

    x = flow.ones(4, placement=flow.placement(device, [0, 2]), sbp=split(0), requires_grad=True)
    with raises(NotImplementedError, "every rank"):
        x.clone()[0].mul_(2)


def test_a_write_through_a_view_reaches_the_base_and_its_gradient(job):
    job.run(writes_through_views, 3)


def write_to_a_reshaped_row():
    x = flow.zeros(2, 4, placement=flow.placement.all("cpu"), sbp=flow.sbp.split(1))
    x[0].reshape(4, 1).add_(1)
    check(x, [[1] * 4, [0] * 4])


def test_reshape_gives_a_view_where_it_does_on_one_process(plain_job):
    plain_job.run(write_to_a_reshaped_row, 2)


def write_to_one_piece():
    x = flow.zeros(2, 2, placement=flow.placement.all("cpu"), sbp=flow.sbp.split(0))
    row = x[0]
    if rank == 0:
        x.to_local().add_(1)
    check(row * 1, [1, 1])
    flow.comm.barrier()


def test_a_view_sees_what_one_rank_has_written_to_its_piece(plain_job):
    plain_job.run(write_to_one_piece, 2)


def write_to_the_piece_of_a_view():
    x = flow.zeros(2, 2, placement=flow.placement.all("cpu"), sbp=flow.sbp.split(0))
    row, expected = x[0], [1, 1]
    try:
        row.to_local().add_(1)
    except RuntimeError:
        expected = [0, 0]
    check(row, expected)
    check(x, [expected, [0, 0]])


def test_a_write_to_the_piece_of_a_view_is_passed_on_or_refused(plain_job):
    plain_job.run(write_to_the_piece_of_a_view, 2)
