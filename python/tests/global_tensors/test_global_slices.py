"""Reading or writing a few slices of a split tensor moves only those, and gives NumPy's values."""

import numpy as np
import oneflow as flow

from rank_support import check, device, raises, rank


def reads_and_writes():
    import copy

    world = flow.placement.all(device)
    items = [
        0, -1, 4, slice(2), slice(3, 6), slice(1, None, 3), slice(None, 1, -2), slice(5, 5),
        [6, 0, 6], [-1], np.array([[1], [5]]), np.arange(7) % 3 == 0, np.zeros(7, bool),
    ]  # fmt: skip
    for dim in (0, 1):
        for item in items:
            array = np.arange(49.0).reshape(7, 7)
            x = flow.tensor(array, placement=world, sbp=flow.sbp.split(dim))
            index = (item,) if dim == 0 else (..., item)
            part, expected = x[index], array[index]
            check(part, expected)
            assert part.is_contiguous() == flow.from_numpy(array)[index].is_contiguous()
            x[index] = array[index] = -1
            x += 1
            array += 1
            check(part, expected)
            part *= 2
            expected *= 2
            check(x, array)
            twin, twins_part = copy.deepcopy((x, part))
            twin += 1
            check(twins_part, expected + np.shares_memory(expected, array))
            check(x, array)
    x = flow.arange(7, placement=world, sbp=flow.sbp.split(0))
    for item in (7, -8, [1, 7]):
        with raises(IndexError, "out of bounds for dimension 0 with size 7"):
            x[item]


def test_slices_act_as_on_one_process(job):
    job.run(reads_and_writes, 3)


def stays_within_memory():
    import resource

    layout = {"placement": flow.placement.all("cpu"), "sbp": flow.sbp.split(0)}
    x = flow.ones(2**16, 1024, **layout)  # 128 MiB on each rank.
    index = flow.tensor([5, 40_000], placement=x.placement, sbp=flow.sbp.broadcast)
    is_large = x > 2
    check(x.sum(), 2**26)
    with open("/proc/self/statm") as sizes:
        mapped = int(sizes.read().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (mapped + (100 << 20),) * 2)
    assert repr(x).startswith("tensor([[1., 1., 1.,  ..., 1., 1., 1.],")
    x[0] = 2.0
    x[-2:] += 1
    x[is_large] = 0
    x.index_add_(0, index, x[index])
    for rows in (x[::65535], x.narrow(0, -2, 2), x.index_select(0, index), x[[0, 5]]):
        check(rows, np.full((2, 1024), 2))
    check(x.gather(0, index[None]), [[2, 2]])
    with raises(IndexError):
        x[2**16]


def test_the_other_slices_stay_where_they_are(plain_job):
    plain_job.run(stays_within_memory, 2)


def sums_halves():
    world = flow.placement.all(device)
    for dtype, big in ((flow.float16, 300.0), (flow.bfloat16, 257.0)):

        def split(values, dim, dtype=dtype):
            return flow.tensor(values, dtype=dtype, placement=world, sbp=flow.sbp.split(dim))

        a, b = split([[big, 1, big, 0]], 1), split([[big], [1], [-big], [0]], 0)
        assert (a @ b).sbp == (flow.sbp.partial_sum,)
        for product in (a @ b, (a @ b).T, (a @ b).clone(), (a @ b).to_global(sbp=a.sbp)):
            check(product, [[1]])
        check(a @ b + a @ b, [[2]])
        check(flow.nn.functional.linear(a, b.T, a.new_ones(1)), [[2]])
    term = flow.tensor([60_000.0 * (-1) ** rank]).half().to_global(world, flow.sbp.partial_sum)
    check(term + term, [0])


def test_partial_sums_of_16_bits_round_once(job):
    job.run(sums_halves, 2)
