"""Placements, SBPs, and how global tensors are made and laid out anew."""

import copy
import pickle

import numpy as np
import oneflow as flow
import pytest
from oneflow import comm
from oneflow.sbp import broadcast, partial_sum, split

from rank_support import check, device, on_device, rank, values


def test_a_placement_is_a_value():
    placement = flow.placement("cpu", ranks=[0])
    assert repr(placement) == 'oneflow.placement(type="cpu", ranks=[0])'
    assert (placement.type, placement.ranks.tolist()) == ("cpu", [0])
    equals = [flow.placement.all("cpu"), flow.placement("cpu", np.arange(1))]
    assert {placement, *equals, pickle.loads(pickle.dumps(placement))} == {placement}
    assert placement != flow.placement("cuda", [0])


def test_an_sbp_is_a_value():
    sbps = [split(0), split(dim=1), broadcast, partial_sum]
    names = ["split(dim=0)", "split(dim=1)", "broadcast", "partial_sum"]
    assert list(map(repr, sbps)) == [f"oneflow.sbp.{name}" for name in names]
    assert all(isinstance(sbp, flow.sbp.sbp) for sbp in sbps)
    assert len({*sbps, split(0), broadcast(), partial_sum()}) == 4
    assert pickle.loads(pickle.dumps(sbps)) == copy.deepcopy(sbps) == sbps


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: flow.placement("tpu", [0]), RuntimeError, "'cpu' or 'cuda', but got 'tpu'"),
        (lambda: flow.placement("cpu", []), ValueError, "at least one rank"),
        (lambda: flow.placement("cpu", [0, 0]), ValueError, "twice"),
        (lambda: flow.placement("cpu", [1]), ValueError, "got 1"),
        (lambda: flow.placement("cpu", [-1]), ValueError, "got -1"),
        (lambda: flow.placement("cpu", [[0]]), TypeError, "1-D list"),
        (lambda: split(-1), RuntimeError, "got -1"),
        (lambda: flow.ones(2, sbp=broadcast), RuntimeError, "both a placement and an sbp"),
        (lambda: flow.ones(2).to_global(sbp=broadcast), RuntimeError, "both a placement and"),
        (lambda: flow.ones(2).to_global(sbp=[broadcast] * 2), TypeError, "one sbp"),
        (lambda: flow.ones(2).to_local(), RuntimeError, "to_global"),
    ],
)
def test_a_bad_layout_is_refused(call, error, message):
    with pytest.raises(error, match=message):
        call()


def constructors():
    from oneflow.sbp import broadcast, partial_sum, split

    flow.manual_seed(rank)
    array = values(0, (4, 2))
    for ranks in ([0, 1, 2], [2, 1]):
        placement = flow.placement(device, ranks)
        assert placement.ranks.tolist() == sorted(ranks)
        for sbp in (split(0), broadcast, partial_sum):
            layout = {"placement": placement, "sbp": sbp}
            for x, expected in [
                (flow.tensor(array, **layout), array),
                (flow.zeros(4, 2, **layout), np.zeros((4, 2))),
                (flow.ones(2, **layout), np.ones(2)),
                (flow.full((4,), 7, **layout), np.full(4, 7)),
                (flow.ones_like(flow.tensor(array), **layout), np.ones((4, 2))),
                (flow.arange(5, **layout), np.arange(5)),
                (flow.linspace(0, 1, 5, **layout), np.linspace(0, 1, 5)),
                (flow.eye(4, **layout), np.eye(4)),
            ]:
                assert (x.is_global, x.placement, x.sbp) == (True, placement, (sbp,))
                check(x, expected)
            order = flow.randperm(7, **layout)
            assert sorted(order.tolist()) == list(range(7))
            noise = flow.rand(7, **layout)
            for x in (order, noise, flow.randn_like(noise), flow.empty(7, **layout).normal_()):
                comm.broadcast(first := flow.tensor(x.numpy()), 0)
                check(x, first.numpy())
                assert len(set(x.tolist())) == 7


def test_constructors_give_every_rank_the_same_whole(job):
    job.run(constructors, 3)


def local_pieces():
    from oneflow.sbp import broadcast, partial_sum, split

    world = flow.placement.all(device)
    for lengths in ([2, 2, 2], [2, 2, 1], [1, 0, 0], [0, 5, 2], [0, 0, 1], [0, 0, 0]):
        pieces = [values(r, (3, length), "float16") for r, length in enumerate(lengths)]
        x = on_device(pieces[rank], rank).to_global(world, [split(1)])
        check(x, whole := np.concatenate(pieces, 1))
        check(x.to_local(), np.array_split(whole, 3, 1)[rank])

    local = flow.full((2,), rank + 1.0, device=device)
    check(local.to_global(world, partial_sum), [6, 6])
    check(local.to_global(world, broadcast, copy=True), [1, 1])
    x = local.to_global(flow.placement(device, [0, 2]), split(0))
    check(x, [1, 1, 3, 3])
    x.to_local(copy=True).zero_()
    check(x.to_local(), [[1, 1], [], [3, 3]][rank])
    x.mul_(2)
    check(local, [[2, 2], [2, 2], [6, 6]][rank])
    local.to_global(world, broadcast).to_local().add_(1)
    check(local, [3, 3])


def test_local_tensors_become_the_pieces(job):
    job.run(local_pieces, 3)


def changes_of_layout():
    import itertools

    from oneflow.sbp import broadcast, partial_sum, split

    def spread(array, placement, sbp):
        if sbp != partial_sum:
            return flow.tensor(array, placement=placement, sbp=sbp)
        first, *others = placement.ranks.tolist()
        term = array - sum(others) if rank == first else np.full_like(array, rank)
        return flow.tensor(np.asarray(term), device=placement.type).to_global(placement, sbp)

    world = [0, 1, 2]
    moves = [(world, world), (world, [1]), ([2], world), ([0, 1], [1, 2]), ([0, 2], [1])]
    moves = [(flow.placement(device, a), flow.placement(device, b)) for a, b in moves]
    if device != "cpu":
        for a, b in [(world, world), ([0, 1], [1, 2])]:
            moves += [(flow.placement("cpu", a), flow.placement(device, b))]
            moves += [moves[-1][::-1]]
    cases = [((5, 2), "float16"), ((), "int64"), ((0, 4), "float32"), ((3, 6), "complex64")]
    for (source, target), (shape, dtype) in itertools.product(moves, cases):
        array = np.arange(np.prod(shape)).reshape(shape).astype(dtype)
        sbps = [*map(split, range(array.ndim)), broadcast, partial_sum]
        for before in sbps:
            x = spread(array, source, before)
            for dim, after in enumerate(sbps):
                y = x.to_global(target, after)
                assert (y.placement, y.sbp, y.dtype) == (target, (after,), x.dtype)
                check(y, array)
                piece, ranks = y.to_local(), target.ranks.tolist()
                assert piece.device.type == target.type
                if rank not in ranks:
                    assert piece.numel() == 0
                elif dim < array.ndim:
                    check(piece, np.array_split(array, len(ranks), dim)[ranks.index(rank)])


def test_every_change_of_layout_keeps_the_values(job):
    job.run(changes_of_layout, 3)


def collectives():
    import math
    import re

    from oneflow.sbp import broadcast, partial_sum, split

    def first_collective(call, *arguments, **keywords):
        """Rank 0 calls a barrier instead, so that the error says what the others have called."""
        try:
            call(*arguments, **keywords) if rank > 0 else comm.barrier()
        except comm.MismatchError as error:
            name, shape = re.search(r"ranks 1, 2: (\w+)\(\w+\[(.*?)\]", str(error)).groups()
            return name, math.prod(map(int, shape.split(",")))
        raise AssertionError("nothing was exchanged")

    def ones(sbp, *shape):
        return flow.ones(*shape, placement=flow.placement.all(device), sbp=sbp)

    for before, after, name in [
        (partial_sum, broadcast, "all_reduce"),
        (partial_sum, split(1), "reduce_scatter"),
        (split(0), broadcast, "all_gather"),
        (split(0), split(1), "all_to_all"),
    ]:
        assert first_collective(ones(before, 4, 5).to_global, sbp=after) == (name, 20)
    for before, after in [(broadcast, split(0)), (broadcast, partial_sum), (split(0), partial_sum)]:
        x = ones(before, 4, 5)
        x.to_global(sbp=after) if rank > 0 else None
        comm.barrier()

    x = ones(split(0), 3000, 2)
    for name in ("sum", "mean", "var", "argmax", "logsumexp", "amin", "prod", "any"):
        _, size = first_collective(getattr(flow, name), x, dim=0)
        assert size <= 3 * 2 * 64, name


def test_only_the_cheapest_collective_is_used(job):
    job.run(collectives, 3)


def result_layouts():
    from oneflow.sbp import broadcast, partial_sum, split

    rows, columns, whole, terms = (
        flow.ones(6, 6, placement=flow.placement.all(device), sbp=sbp)
        for sbp in (split(0), split(1), broadcast, partial_sum)
    )
    expected = {
        split(0): [
            *(rows.sum(1), columns.var(0), rows.exp(), whole + rows, rows * terms, rows @ whole),
            *(columns.T, rows.reshape(36), rows.view(6, 2, 3), rows[:, 1:3], columns[2]),
        ],
        split(1): [
            *(columns.amax(0, keepdim=True), columns - whole[0], whole @ columns),
            *(rows.T, rows.unsqueeze(0), rows.expand(2, 6, 6), columns.view(6, 3, 2)),
        ],
        broadcast: [rows.sum(0), rows.argmax(), whole * 2, terms.exp(), terms + 1, rows[0]],
        partial_sum: [terms + terms, -terms, terms.T, terms[0], columns @ rows],
    }
    for sbp, results in expected.items():
        assert [x.sbp for x in results] == [(sbp,)] * len(results)


def test_results_keep_the_sbp_where_they_can(job):
    job.run(result_layouts, 3)
