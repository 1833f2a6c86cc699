"""Ranks that disagree get an error, with nothing changed, and go on."""

import time

import oneflow as flow
import pytest
from oneflow import comm

from rank_support import WORLD, check, device, raises, rank


def disagreements():
    x = flow.ones(2, 3, device=device)
    pieces = x.new_ones(WORLD, 2, 3).unbind()
    cases = [
        (lambda: comm.all_reduce(x[:1]), None, "the shape", r"float32\[1, 3\]"),
        (lambda: comm.all_reduce(x.view(3, 2)), None, "the shape", r"float32\[3, 2\]"),
        (lambda: comm.all_reduce(x[:0]), None, "the shape", r"float32\[0, 3\]"),
        (lambda: comm.all_reduce(x.view(flow.int32)), None, "the dtype", "int32"),
        (lambda: comm.all_reduce(x, "max"), None, "on op", "op='max'"),
        (lambda: comm.broadcast(x, 0), None, "the collective", "broadcast"),
        (comm.barrier, None, "the collective", r"barrier\(\) at .*disagreements.py:\d+"),
        (lambda: comm.broadcast(x, 1), lambda: comm.broadcast(x, 0), "the root", "src=1"),
        (lambda: comm.new_group([0]), lambda: comm.new_group([1]), "ranks", r"new_group\(\[0\]\)"),
        (
            lambda: comm.all_to_all(pieces, [p.view(3, 2) for p in pieces]),
            lambda: comm.all_to_all(pieces, pieces),
            "the shape of a piece",
            "all_to_all",
        ),
    ]
    if device != "cpu":
        cases.append((lambda: comm.all_reduce(x.cpu()), None, "the kind of device", "on cpu"))
    for number, (odd_call, usual_call, subject, shown) in enumerate(cases):
        odd = number % WORLD
        call = odd_call if rank == odd else usual_call or (lambda: comm.all_reduce(x))
        with raises(comm.MismatchError, subject, rf"{odd}[^\n]*{shown}", r"disagreements.py:\d+"):
            call()
        assert all((t == 1).all() for t in (x, *pieces))
        comm.all_reduce(y := x.clone())
        check(y, [[WORLD] * 3] * 2)


def refusals():
    x = flow.ones(2, device=device)
    cases = [
        (TypeError, lambda: comm.all_reduce("x")),
        (TypeError, lambda: comm.all_reduce(x, group="all")),
        (TypeError, comm.all_reduce),
        (ValueError, lambda: comm.reduce(x, 2**70)),
        (ValueError, lambda: comm.all_reduce(x, "mean")),
        (RuntimeError, lambda: comm.all_reduce(x[0].expand(2))),
        (RuntimeError, lambda: comm.all_gather([x] * WORLD, x)),
        (ValueError, lambda: comm.new_group([99])),
    ]
    for number, (error, call) in enumerate(cases):
        if rank == number % WORLD:
            with raises(error):
                call()
        else:
            with raises(
                comm.MismatchError,
                rf"rank {number % WORLD}: \w+ at .*refusals.py:\d+ raised {error.__name__}",
            ):
                comm.all_reduce(x)
        if number % 3 == 0:
            with raises(error):
                call()
        if number % 2 == 1:
            comm.all_reduce(y := x.clone())
            check(y, [WORLD] * 2)


def pairs_that_disagree():
    x = flow.ones(2, device=device)
    for wanted in ({"shape": (3,)}, {"dtype": flow.int8}, {"out": x[:1]}):
        with raises(comm.MismatchError, r"rank 0: send\(float32\[2\]", "rank 1: recv"):
            comm.send(x, 1) if rank == 0 else comm.recv(0, **wanted)
    with raises(TypeError if rank == 0 else comm.MismatchError):
        comm.send(None, 1) if rank == 0 else comm.recv(0)
    with raises(RuntimeError, "negative"):
        comm.send(x, 1) if rank == 0 else comm.recv(0, (-1,))
    comm.send(x, 1) if rank == 0 else check(comm.recv(0), [1, 1])


def rings():
    x, after = flow.ones(2, device=device), (rank + 1) % WORLD
    first, second = comm.new_group(range(WORLD)), comm.new_group([0, WORLD - 1])
    waits = [
        lambda: comm.recv(after),
        lambda: comm.send(x, after),
        lambda: comm.recv(0) if rank == WORLD - 1 else comm.all_reduce(x),
        lambda: comm.send(x, WORLD - 1) if rank == 0 else comm.barrier(first),
        lambda: comm.barrier(second if rank == WORLD - 1 else first),
    ]
    for wait in waits * 2:
        with raises(comm.MismatchError, "wait for each other", r"rank 0: \w+\(.*rings.py:\d+"):
            wait()
        comm.all_reduce(y := x.clone())
        comm.barrier(first)
        check(y, [WORLD] * 2)
        if rank in second.ranks:
            comm.barrier(second)
            comm.send(x, WORLD - 1) if rank == 0 else check(comm.recv(0), [1, 1])


def a_slow_chain():
    if rank == 0:
        time.sleep(0.8)
    x = comm.recv(rank - 1) if rank > 0 else flow.ones(1)
    if rank + 1 < WORLD:
        comm.send(x, rank + 1)
    comm.barrier()


@pytest.mark.parametrize("size", [2, 3, 6])
@pytest.mark.parametrize("function", [disagreements, refusals, rings])
def test_every_rank_is_told_and_the_next_call_works(function, size, job):
    job.run(function, size)


def test_send_and_recv(job):
    job.run(pairs_that_disagree, 2)


def test_a_chain_of_waits_is_no_ring(job):
    job.run(a_slow_chain, 4)
