"""The collectives on Python objects."""

import oneflow as flow
import pytest
from oneflow import comm

from rank_support import WORLD, raises, rank


def objects_arrive():
    def of(r):
        return {"rank": r, "text": "é" * 3000 * r}

    everyones, last = [*map(of, range(WORLD))], WORLD - 1
    comm.all_gather_object(got := [None] * WORLD, of(rank))
    assert got == everyones
    comm.gather_object(of(rank), got := [None] * WORLD if rank == last else None, last)
    assert got == (everyones if rank == last else None)
    comm.broadcast_object_list(got := [of(rank), flow.tensor(rank)], last)
    assert got == [of(last), last]
    comm.scatter_object_list(got := [None], everyones if rank == last else None, last)
    assert got == [of(rank)]
    pair = comm.new_group([0, last])
    if rank in pair.ranks:
        comm.all_gather_object(got := [None] * pair.size(), rank, pair)
        assert got == [*pair.ranks]
    if rank == 0:
        comm.send_object_list([of(1), None], last)
    elif rank == last:
        assert comm.recv_object_list(got := [0, 0], 0) == 0 and got == [of(1), None]


def mistakes():
    got = [None] * WORLD
    with raises(AttributeError if rank == 1 else comm.MismatchError, "pickle"):
        comm.all_gather_object(got, (lambda: 0) if rank == 1 else 0)
    with raises(ValueError if rank == 0 else comm.MismatchError, "an item for each"):
        comm.gather_object(0, got[1:])
    with raises(comm.MismatchError, r"rank 1: broadcast_object_list\(2 objects, src=0\)"):
        comm.broadcast_object_list([None] * (1 + (rank == 1)))
    with raises(comm.MismatchError, "rank 0: all_gather_object", "gather_object.dst=0"):
        comm.all_gather_object(got, 0) if rank == 0 else comm.gather_object(0)
    with raises(ValueError, "src must be in the group"):
        comm.scatter_object_list(got, got, WORLD)
    if rank < 2:
        with raises(comm.MismatchError):
            comm.send_object_list([1, 2], 1) if rank == 0 else comm.recv_object_list([None], 0)
    assert got == [None] * WORLD
    comm.all_gather_object(got, rank)
    assert got == [*range(WORLD)]


@pytest.mark.parametrize("function", [objects_arrive, mistakes])
def test_on_three_ranks(function, job):
    job.run(function, 3)
