"""A call on global tensors fails on every rank or on none, and the job can go on."""

import numpy as np
import oneflow as flow
from oneflow import comm

from rank_support import check, device, raises, rank


def mixing():
    world, pair = flow.placement.all(device), flow.placement(device, [0, 2])
    x, y = (flow.ones(4, 4, placement=p, sbp=flow.sbp.split(0)) for p in (world, pair))
    local = flow.ones(4, 4, device=device)
    calls = [flow.add, flow.matmul, flow.Tensor.copy_, lambda a, b: flow.cat([a, b])]
    for call in [*calls, lambda a, b: a[b.long()], lambda a, b: a.__setitem__(..., b)]:
        for a, b in [(x, local), (local, x), (y, local)]:
            with raises(RuntimeError, "global and local", "to_global", "to_local"):
                call(a, b)
        for a, b in [(x, y), (y, x)]:
            with raises(RuntimeError, r"ranks=\[0, 1, 2\]", r"ranks=\[0, 2\]", "to_global"):
                call(a, b)
    check(x + y.to_global(world), np.full((4, 4), 2))


def test_mixing_layouts_says_what_to_do(job):
    job.run(mixing, 3)


def bad_values():
    for ranks in ([0, 1, 2], [0, 2]):
        layout = {"placement": flow.placement(device, ranks), "sbp": flow.sbp.split(0)}
        array = np.arange(1, 9).reshape(4, 2)
        x = flow.tensor(array, **layout)
        index = flow.tensor([[0], [1], [0], [2]], **layout)
        for call in (
            lambda x, index: x.gather(1, index),
            lambda x, index: x.scatter_(1, index, 0),
            lambda x, index: x.scatter_add_(1, index, x[:, :1].clone()),
            lambda x, index: x.to_global(sbp=flow.sbp.broadcast).index_select(1, index[:, 0]),
            lambda x, index: flow.nn.functional.cross_entropy(x.float(), index[:, 0]),
        ):
            with raises(IndexError, "index 2"):
                call(x, index)
        divisor = flow.tensor([[2], [2], [2], [0]], **layout)
        for call in (flow.floor_divide, flow.Tensor.remainder_, flow.Tensor.fmod_):
            with raises(ZeroDivisionError):
                call(x, divisor)
        with raises(ZeroDivisionError):
            flow.tensor([1], **layout) // 0
        check(x, array)
        check(x.floor_divide_(divisor + 1), array // [[3], [3], [3], [1]])


def test_a_bad_value_on_one_rank_raises_on_all_and_changes_nothing(job):
    job.run(bad_values, 3)


def misfits():
    from oneflow.sbp import broadcast, partial_sum, split

    world = flow.placement.all(device)
    for sbp in (split(0), broadcast, partial_sum):
        with raises(comm.MismatchError, r"rank 0 has float32\[2, 3\]", r"2 has float32\[2, 4\]"):
            flow.ones(2, 3 + (rank == 2)).to_global(world, sbp)
        with raises(comm.MismatchError, "rank 1 has int64"):
            flow.ones(2, dtype=flow.int64 if rank == 1 else None).to_global(world, sbp)
    with raises(comm.MismatchError):
        flow.ones(2).to_global(world, split(0) if rank else broadcast)
    with raises(RuntimeError, "splits dimension 1"):
        flow.ones(2).to_global(world, split(1))
    check(flow.ones(2).to_global(world, partial_sum), [3, 3])


def test_pieces_that_do_not_fit_together_are_refused(job):
    job.run(misfits, 3)


def exports():
    import pickle

    x = flow.ones(3, placement=flow.placement.all(device), sbp=flow.sbp.split(0))
    for error, call in [
        (RuntimeError, comm.all_reduce),
        (RuntimeError, lambda x: comm.broadcast(x, 0)),
        (RuntimeError, lambda x: comm.all_gather_into_tensor(x, x.to_local())),
        (RuntimeError, flow.Tensor.data_ptr),
        (BufferError, flow.from_dlpack),
        (BufferError, np.from_dlpack),
        (TypeError, pickle.dumps),
    ]:
        with raises(error, "global", "to_local"):
            call(x)
    check(x, [1, 1, 1])


def test_what_needs_memory_refuses_a_global_tensor(job):
    job.run(exports, 3)


def bad_data():
    layout = {"placement": flow.placement.all("cpu"), "sbp": flow.sbp.broadcast}
    with raises((TypeError, comm.MismatchError), "must be numbers"):
        flow.tensor([1, 2] if rank else "a", **layout)
    check(flow.tensor([1, 2], **layout), [1, 2])


def test_a_constructor_that_fails_on_one_rank_tells_the_others(plain_job):
    plain_job.run(bad_data, 2)


def written_shape():
    layout = {"placement": flow.placement.all("cpu"), "sbp": flow.sbp.split(0)}
    with raises(RuntimeError, r"\[3, 4, 5\]", r"\[4, 5\]"):
        flow.ones(4, 5, **layout).add_(flow.ones(3, 4, 5, **layout))


def test_an_error_names_the_shapes_of_the_wholes(plain_job):
    plain_job.run(written_shape, 2)


def writes_alike(case):
    world = flow.placement.all("cpu")
    if case == "read-only":
        array = np.ones(2)
        array.flags.writeable = False
        x = flow.from_numpy(array).to_global(world, flow.sbp.broadcast)
    else:
        # Only the shorter piece is row-major, and so can be shared.
        local = flow.ones(3, 2 - rank, requires_grad=True) * 2
        x = local.T.to_global(world, flow.sbp.split(0))
    try:
        x.mul_(2)
        print("written")
    except RuntimeError:
        print("refused")


def test_a_write_to_read_only_memory_ends_alike_on_every_rank(plain_job):
    assert len(set(plain_job.run(writes_alike, 2, "read-only"))) == 1


def test_a_write_to_memory_that_one_rank_shares_ends_alike_on_every_rank(plain_job):
    assert len(set(plain_job.run(writes_alike, 2, "transposed"))) == 1
