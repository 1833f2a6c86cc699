"""Collectives that run in the background."""

import signal
import time

import numpy as np
import oneflow as flow
import pytest
from oneflow import comm

from rank_support import WORLD, check, device, mark, on_device, raises, rank, values, wait_for_mark


def all_in_flight_at_once():
    data = np.stack([values(r, (WORLD, 700)) for r in range(WORLD)])
    total, last = data.sum(0), WORLD - 1
    groups, started = [None, comm.new_group(range(WORLD))], []

    def start(collective, output, expected, *arguments):
        work = collective(*arguments, group=groups[len(started) % 2], async_op=True)
        started.append((work, output, expected))

    for layout in range(3):

        def own(layout=layout):
            return on_device(data[rank], layout)

        start(comm.all_reduce, x := own(), total, x)
        start(comm.reduce, x := own(), total if rank == last else data[rank], x, last)
        start(comm.broadcast, x := own(), data[last], x, last)
        start(comm.all_gather, x := own(), data[:, 0], x.unbind(), own()[0])
        start(comm.all_gather_into_tensor, x := own(), data[:, 0], x, own()[0])
        start(comm.reduce_scatter, x := own()[0], total[rank], x, own().unbind())
        start(comm.reduce_scatter_tensor, x := own()[0], total[rank], x, own())
        start(comm.all_to_all, x := own(), data[:, rank], x.unbind(), own().unbind())
        start(comm.all_to_all_single, x := own(), data[:, rank], x, own())
        gathered = data[:, 0] if rank == 0 else data[rank]
        start(comm.gather, x := own(), gathered, own()[0], x.unbind())
        start(comm.scatter, x := own()[0], data[0, rank], x, own().unbind())
        start(comm.barrier, x := own(), data[rank])
    for work, output, expected in started[:: 1 if rank % 2 else -1]:
        assert isinstance(work, comm.Work) and work.wait() and work.wait()
        check(output, expected)
        assert work.is_completed()
    assert comm.all_reduce(own(), async_op=False) is None


def uneven_parts():
    sent, received = [rank * r for r in range(WORLD)], [r * rank for r in range(WORLD)]
    output = flow.empty(sum(received), 2, device=device)
    comm.all_to_all_single(output, output.new_full((sum(sent), 2), rank), received, sent)
    check(output[:, 1], np.repeat(range(WORLD), received))
    with raises(RuntimeError if rank == 0 else comm.MismatchError, "multiple"):
        comm.all_to_all_single(output.new_ones(WORLD), output.new_ones(WORLD + (rank == 0)))


def sends_and_receives():
    after, before = (rank + 1) % WORLD, (rank - 1) % WORLD
    inbox = flow.zeros(3, 5000, device=device)
    works = [comm.isend(inbox.new_full((5000,), 10 * rank + i), after, tag=i) for i in range(3)]
    works += [comm.irecv(inbox[i], before, tag=i) for i in range(3)]
    assert all(work.wait() for work in works)
    check(inbox[:, -1], 10 * before + np.arange(3))

    ops = [
        comm.P2POp(comm.irecv, inbox[0], after),
        comm.P2POp(comm.isend, inbox.new_full((5000,), rank), group_peer=before),
    ]
    assert all(work.wait() for work in comm.batch_isend_irecv(ops))
    check(inbox[0, :1], [after])

    works = [comm.isend(inbox[1], after, tag=1), comm.irecv(inbox[0], before, tag=2)]
    for work in works:
        with raises(comm.MismatchError, "the tag"):
            work.wait()
    other = comm.new_group(range(WORLD))
    for work in [comm.isend(inbox[1], after, other), comm.irecv(inbox[0], before)]:
        with raises(comm.MismatchError, "the group"):
            work.wait()

    grid = flow.full((4, 5), rank, device=device)
    halos = [(comm.isend, 1, before), (comm.irecv, 0, before)]
    halos += [(comm.isend, 3, after), (comm.irecv, 4, after)]
    for work in comm.batch_isend_irecv([comm.P2POp(op, grid[:, i], to) for op, i, to in halos]):
        work.wait()
    check(grid, [[before, rank, rank, rank, after]] * 4)
    comm.barrier()


def from_several_threads():
    from concurrent.futures import ThreadPoolExecutor

    groups = [comm.new_group(range(WORLD)) for _ in range(3)]

    def add_up(number):
        tensors = [flow.full((number + 1, 500), float(i), device=device) for i in range(20)]
        for i, x in enumerate(tensors):
            comm.all_reduce(x, group=groups[number], async_op=i % 3 > 0)
        return [x.amax().item() for x in tensors]

    with ThreadPoolExecutor(3) as pool:
        for sums in pool.map(add_up, range(3)[:: 1 if rank else -1]):
            assert sums == [i * WORLD for i in range(20)]


@pytest.mark.parametrize("size", [2, 5])
@pytest.mark.parametrize(
    "function", [all_in_flight_at_once, uneven_parts, sends_and_receives, from_several_threads]
)
def test_results(function, size, job):
    job.run(function, size)


def errors_name_the_starting_line():
    import inspect
    import weakref

    x, y = flow.ones(2 + rank, device=device), flow.ones(2, device=device)
    bad, line = comm.all_reduce(x, async_op=True), inspect.currentframe().f_lineno
    good = comm.all_reduce(y, async_op=True)
    good.wait()
    check(y, [WORLD] * 2)
    assert bad.is_completed()
    for _ in range(2):
        with raises(comm.MismatchError, "the shape", rf"asynchronous all_reduce.*py:{line}"):
            bad.wait()
    check(x, [1] * (2 + rank))

    comm.all_reduce(x, async_op=True)  # Nobody waits, so the first use of the tensor raises.
    with raises(comm.MismatchError, "asynchronous all_reduce"):
        x + 1
    check(x, [1] * (2 + rank))

    x.requires_grad_().sum().backward()
    comm.all_reduce(x.grad, async_op=True)
    with raises(comm.MismatchError, "asynchronous all_reduce"):
        x.sum().backward()
    check(x.grad, [1] * (2 + rank))

    reference = weakref.ref(array := np.ones(2 + rank))  # A failed call keeps no memory alive.
    comm.all_reduce(flow.from_numpy(array), async_op=True)
    del array
    comm.barrier()
    deadline = time.monotonic() + 20
    while reference() is not None:
        assert time.monotonic() < deadline
        time.sleep(0.01)


def a_wait_gives_up(how):
    comm.barrier()
    x = flow.ones(3, device=device)
    if rank == 0:
        work = comm.all_reduce(x, async_op=True)
        assert not work.is_completed()
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        signal.setitimer(signal.ITIMER_REAL, 0.3 if how == "Ctrl-C" else 0)
        with raises(KeyboardInterrupt if how == "Ctrl-C" else comm.TimeoutError):
            work.wait(None if how == "Ctrl-C" else 0.3)
        check(x, [1] * 3)
        mark("gave up")
    else:
        wait_for_mark("gave up", [0])
        with raises(comm.PeerError if how == "Ctrl-C" else comm.TimeoutError, "rank 0"):
            comm.all_reduce(x)
    comm.all_reduce(x)
    check(x, [WORLD] * 3)


def test_an_error_is_raised_by_wait(job):
    job.run(errors_name_the_starting_line, 2)


@pytest.mark.parametrize("how", ["Ctrl-C", "timeout"])
def test_a_wait_that_gives_up_cancels_the_call(how, job):
    job.run(a_wait_gives_up, 3, how)


def uses_wait():
    import copy
    import pickle

    def backward(x):
        (w := flow.ones_like(x).requires_grad_()).backward(x)
        return w.grad

    reads = [
        lambda x: x.tolist(),
        lambda x: x.numpy(force=True).copy(),
        lambda x: np.from_dlpack(x).copy() if device == "cpu" else x.cpu(),
        lambda x: [each.item() for each in x],
        lambda x: [float(x[0]), int(x[1])],
        lambda x: eval(repr(x).partition("]")[0].removeprefix("tensor(") + "]"),
        lambda x: pickle.loads(pickle.dumps(x)),
        lambda x: flow.tensor([x[0], x[1]]),
        lambda x: x.expand(2, 2).reshape(4)[:2],
        lambda x: flow.zeros_like(x).copy_(x),
        lambda x: flow.cat([x[:1], x[1:]]),
        copy.deepcopy,
        backward,
    ]
    for read in reads:
        comm.barrier()
        time.sleep(0.03 * rank)
        comm.all_reduce(x := flow.ones(2, device=device), async_op=True)
        assert [float(each) for each in read(x)] == [2, 2], reads.index(read)
    for write in (flow.Tensor.zero_, lambda x: x.__setitem__(0, 0), lambda x: flow.neg(x, out=x)):
        comm.barrier()
        x = flow.ones(2, device=device)
        if rank == 0:
            comm.isend(x, 1)
            write(x)
        else:
            time.sleep(0.03)
            check(comm.recv(0), [1, 1])


def views_of_global_tensors():
    whole = flow.zeros(2, 4, placement=flow.placement.all(device), sbp=flow.sbp.split(1))
    piece, peer = whole.to_local(), 1 - rank
    if rank == 0:
        comm.irecv(piece, peer)
        comm.irecv(unrelated := flow.ones_like(piece), peer)
    else:
        time.sleep(0.05)
        comm.send(piece + 1, peer)
    check(whole.flatten(), [1, 1, 0, 0] * 2)
    if rank == 0:
        check(unrelated, [[0, 0]] * 2)
    else:
        comm.send(piece, peer)


@pytest.mark.parametrize("function", [uses_wait, views_of_global_tensors])
def test_a_tensor_in_flight_is_never_raced_with(function, job):
    job.run(function, 2)


def every_op_waits():
    """A failed call leaves its error on its tensor, so an op that does not raise has not waited."""
    import samples

    ignoring = set()
    for sample in samples.samples():
        is_factory = sample.op.name.startswith("new_") or sample.op.name.endswith("_like")
        arrays = [] if sample.op.metadata or is_factory else sample.arrays()
        for place in (i for i, array in enumerate(arrays) if array.size):
            tensors = [flow.tensor(array) for array in arrays]
            work = comm.all_reduce(tensors[place][(None,) * rank], async_op=True)
            try:
                results = sample.call(tensors)
            except comm.MismatchError:
                continue
            outputs = [*filter(flow.is_tensor, results)]
            if not any(flow._C._shares_storage(y, tensors[place]) for y in outputs):
                ignoring.add(sample.op.name)
            with raises(comm.MismatchError):
                work.wait()
    assert not ignoring, ignoring


def test_every_op_waits_for_its_operands(plain_job):
    pytest.importorskip("yaml")
    plain_job.run(every_op_waits, 2)


def exits_with_calls_in_flight():
    comm.barrier()
    if rank == 0:
        comm.all_reduce(flow.ones(2, device=device), async_op=True)
        comm.irecv(flow.ones(2, device=device), 1)
    else:
        with raises(comm.PeerError, "rank 0 has exited"):
            comm.irecv(flow.ones(2, device=device), 0).wait()


def test_a_rank_may_exit_with_calls_in_flight(job):
    job.run(exits_with_calls_in_flight, 2)


def test_one_rank_has_nothing_to_wait_for():
    work = comm.all_reduce(x := flow.ones(2), async_op=True)
    assert work.is_completed() and work.wait() and x.tolist() == [1, 1]
    with pytest.raises(ValueError, match="negative"):
        work.wait(-1)
