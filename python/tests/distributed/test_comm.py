"""What the collectives compute."""

import numpy as np
import oneflow as flow
import pytest
from oneflow import comm

from rank_support import DTYPES, WORLD, check, device, on_device, raises, rank, values


def reductions():
    folds = {"sum": np.sum, "prod": np.prod, "max": np.max, "min": np.min, "avg": np.mean}
    for number, (dtype, op) in enumerate((d, o) for d in DTYPES for o in folds):
        is_whole = dtype == "bool" or "int" in dtype
        if (op in ("max", "min") and "complex" in dtype) or (op == "avg" and is_whole):
            with raises(NotImplementedError, dtype):
                comm.all_reduce(on_device(values(0, 1, dtype)), op)
            continue
        shape = [(), (0, 2), (5, 7)][min(number % 7, 2)]
        inputs = np.stack([values(r, (WORLD, *shape), dtype) for r in range(WORLD)])
        exact = folds[op](inputs.astype(complex if "complex" in dtype else float), 0)
        exact = exact.astype(inputs.dtype)
        root, layout = number % WORLD, number + rank

        x = on_device(inputs[rank], layout)
        comm.all_reduce(x, op=op)
        if op == "avg":
            np.testing.assert_allclose(x.cdouble().cpu(), exact.astype(complex), 1e-6)
            continue
        check(x, exact)
        x = on_device(inputs[rank], layout)
        comm.reduce(x, root, op=op)
        check(x, exact if rank == root else inputs[rank])
        x, out = on_device(inputs[rank], layout), on_device(inputs[0, 0], layout + 1)
        comm.reduce_scatter_tensor(out, x, op=op)
        check(out, exact[rank])
        comm.reduce_scatter(x[rank], x.unbind(), op=op)
        check(x[rank], exact[rank])


def movements():
    for number, dtype in enumerate(DTYPES):
        shape = [(), (0, 2), (5, 7)][min(number % 4, 2)]
        data = np.stack([values(r, (WORLD, *shape), dtype) for r in range(WORLD)])
        root, layout = number % WORLD, number + rank

        def blank(layout=layout, data=data):
            return on_device(np.zeros_like(data[0]), layout + 1)

        mine, x = on_device(data[rank], layout), on_device(data[rank], layout)
        comm.broadcast(x, root)
        check(x, data[root])
        comm.all_gather((x := blank()).unbind(), mine[0])
        check(x, data[:, 0])
        comm.all_gather_into_tensor(x := blank(), mine[0])
        check(x, data[:, 0])
        comm.all_to_all((x := blank()).unbind(), mine.unbind())
        check(x, data[:, rank])
        comm.gather(mine[0], (x := blank()).unbind(), dst=root)
        check(x, data[:, 0] if rank == root else np.zeros_like(data[0]))
        comm.scatter(x := blank()[0], mine.unbind() if rank == root else None, src=root)
        check(x, data[root, rank])
        comm.all_to_all(mine.unbind(), mine.unbind())
        check(mine, data[:, rank])

    whole = flow.zeros(2 * WORLD, 3, device=device)
    own = whole[2 * rank : 2 * rank + 2].fill_(rank)
    comm.all_gather_into_tensor(whole, own)
    check(whole[:, 0], np.repeat(range(WORLD), 2))
    outputs = [flow.empty(r * rank, device=device) for r in range(WORLD)]
    comm.all_to_all(
        outputs, [flow.full((r * rank,), float(rank), device=device) for r in range(WORLD)]
    )
    assert [out.tolist() for out in outputs] == [[r] * (r * rank) for r in range(WORLD)]
    comm.touch([whole, flow.ones(1)])
    comm.barrier()


def more_than_the_staging_holds():
    shape = (1301, 1709) if device == "cpu" else (130, 101)
    data = np.stack([values(r, shape) for r in range(WORLD)])
    for layout in range(3):
        comm.all_reduce(x := on_device(data[rank], layout + rank))
        check(x, data.sum(0))
        comm.reduce(x := on_device(data[rank], layout), 1, "max")
        check(x, data.max(0) if rank == 1 else data[rank])
        comm.broadcast(x := on_device(data[rank], layout), WORLD - 1)
        check(x, data[-1])
        comm.all_to_all((x := on_device(data, layout)).unbind(), [on_device(data[rank])] * WORLD)
        check(x, data)
        comm.reduce_scatter_tensor(x[0], on_device(data + rank, layout))
        check(x[0], WORLD * data[rank] + sum(range(WORLD)))


def special_values():
    for op in ("max", "min", "sum"):
        x = flow.ones(WORLD, device=device)
        x[rank] = np.nan
        comm.all_reduce(x, op)
        assert x.isnan().all()
    # As halves, 2048 + 1 + 1 would stay 2048.
    comm.all_reduce(x := flow.tensor(2048 if rank == 0 else 1, dtype=flow.half, device=device))
    check(x, np.float16(2047 + WORLD))
    comm.all_reduce(x := flow.tensor(3e38, device=device), "avg")
    np.testing.assert_allclose(x.item(), 3e38, 1e-6)

    flow.manual_seed(rank)
    comm.all_reduce(x := flow.randn(40_000, device=device))
    comm.all_gather_into_tensor(everyones := x.new_empty(WORLD, len(x)), x)
    assert (everyones.view(flow.int32) == x.view(flow.int32)).all()


@pytest.mark.parametrize("size", [1, 2, 3, 5])
@pytest.mark.parametrize("function", [reductions, movements, special_values])
def test_every_dtype_and_layout(function, size, job):
    job.run(function, size)


@pytest.mark.parametrize("size", [2, 3])
def test_large_tensors(size, job):
    job.run(more_than_the_staging_holds, size)


def around_the_size_of_a_letter():
    for length in (1024, 1025, 1023):
        data = np.stack([values(r, length, "float32") for r in range(WORLD)])
        comm.all_reduce(x := on_device(data[rank]), "max")
        check(x, data.max(0))
        comm.reduce(x := on_device(data[rank], 1), WORLD - 1, "min")
        check(x, data.min(0) if rank == WORLD - 1 else data[rank])
        comm.broadcast(x := on_device(data[rank], 1), 1)
        check(x, data[1])
        comm.reduce_scatter_tensor(x, on_device(data), op="max")
        check(x, data[rank])


def test_the_largest_call_by_letters_and_the_next(job):
    job.run(around_the_size_of_a_letter, 4)


def pairs():
    if rank == 0:
        for dtype in DTYPES:
            comm.send(on_device(values(0, (3, 4), dtype), 1), 1)
        comm.send(on_device(values(1, 100_000)), dst=1, send_meta=False)
        comm.send(flow.ones((), device=device), 1)
        comm.send(flow.ones(0, 2, device=device), 1)
        check(comm.recv(1), [7])
    elif rank == 1:
        flow.empty(1, device=device)
        for dtype in DTYPES:
            x = comm.recv(0)
            assert (x.dtype, x.device.type) == (getattr(flow, dtype), device)
            check(x, values(0, (3, 4), dtype))
        check(comm.recv(0, (100_000,), flow.float32, device), values(1, 100_000))
        assert comm.recv(0, out=(out := flow.zeros((), device=device))) is out
        assert (out.item(), comm.recv(src=0).shape) == (1, (0, 2))
        comm.send(flow.tensor([7]), 0)


def test_send_and_recv_need_no_third_rank(job):
    job.run(pairs, 3)


def groups():
    odd, last_two = comm.new_group([3, 1]), comm.new_group(range(2, 4))
    alone = comm.new_group([0])
    assert (odd.ranks, repr(odd)) == ((1, 3), "oneflow.comm.Group(ranks=[1, 3])")
    x = flow.tensor([rank + 1.0], device=device)
    if rank == 0:
        comm.all_reduce(x, group=alone)
        with raises(ValueError, "the calling rank must be in the group"):
            comm.barrier(odd)
        return
    if rank in odd.ranks:
        with raises(ValueError, "src must be in the group, which has ranks 1, 3, but got 0"):
            comm.broadcast(x, 0, group=odd)
        comm.all_reduce(x, "prod", odd)
        check(x, [8])
    if rank in last_two.ranks:
        comm.broadcast(x, 3, group=last_two)
        check(x, [8])
    if rank == 1:
        comm.send(x, 2)
    if rank == 2:
        check(comm.recv(1), [8])


def test_groups_go_on_after_rank_0_has_exited(job):
    job.run(groups, 4)


def staging():
    import resource

    x = flow.ones(2**12, 2**12)[:, ::2]
    comm.all_reduce(x[:1500])
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    comm.all_reduce(x)
    assert resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before < 8 << 10
    with open("/proc/self/maps") as maps:
        print("memfd:oneflow" in maps.read())


def test_staging_is_fixed_and_memory_is_shared_where_it_may_be(job):
    assert job.run(staging, 3) == [f"{job.shares_memory}\n"] * 3


def one_rank_cannot_share():
    import os

    assert os.environ["ONEFLOW_COMM_SHARED_MEMORY"] == "1"
    if rank == 0:
        import resource
        import signal

        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))
    comm.all_reduce(x := flow.ones(4096))
    with open("/proc/self/maps") as maps:
        assert (x.tolist(), "memfd:oneflow" in maps.read()) == ([2] * 4096, False)


def test_gloo_takes_over_when_shared_memory_cannot_be_had(plain_job):
    plain_job.run(one_rank_cannot_share, 2)


def threads():
    from concurrent.futures import ThreadPoolExecutor

    def add_up(_):
        comm.all_reduce(x := flow.ones(1000, device=device))
        return x.sum().item()

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(add_up, range(40))) == {1000 * WORLD}


def test_threads_take_turns(job):
    job.run(threads, 2)


@pytest.mark.parametrize(
    "call, error",
    [
        (lambda x: comm.all_reduce(x, "mean"), ValueError),
        (lambda x: comm.all_reduce(x.expand(2, 2)), RuntimeError),
        (lambda x: comm.all_reduce(x, group=0), TypeError),
        (lambda x: comm.reduce(x, 1), ValueError),
        (lambda x: comm.broadcast(x, -1), ValueError),
        (lambda x: comm.all_gather([], x), ValueError),
        (lambda x: comm.all_gather([x.long()], x), RuntimeError),
        (lambda x: comm.all_gather_into_tensor(x[:1], x), RuntimeError),
        (lambda x: comm.all_to_all([], []), ValueError),
        (lambda x: comm.all_to_all([x[:1]], [x]), comm.MismatchError),
        (lambda x: comm.gather(x), ValueError),
        (lambda x: comm.scatter(x), ValueError),
        (lambda x: comm.send(x, 0), ValueError),
        (lambda x: comm.recv(2**40), ValueError),
        (lambda x: comm.new_group([0, 0]), ValueError),
        (lambda x: comm.new_group([]), ValueError),
        (lambda x: comm.set_timeout(0), ValueError),
        (lambda x: comm.Group(), TypeError),
    ],
)
def test_a_world_of_one_has_the_same_checks(call, error):
    with pytest.raises(error):
        call(flow.ones(2))
