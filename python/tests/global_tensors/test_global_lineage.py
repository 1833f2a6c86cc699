"""Ranks that have made or changed a global tensor differently get an error, never a mixture."""

import numpy as np
import oneflow as flow
import pytest
from oneflow import comm

from rank_support import check, device, raises, rank


def parts_company(ranks):
    import inspect

    from oneflow.sbp import broadcast, partial_sum, split

    placement = flow.placement(device, ranks)
    is_odd = rank == ranks[-1]

    def make(values, sbp):
        return flow.tensor(values, placement=placement, sbp=sbp)

    def a_write_more(x, w):
        if is_odd:
            w.mul_(0.5)  # parts
        return x @ w

    def a_write_through_a_view(x, w):
        if is_odd:
            w[0].zero_()  # parts
        return x @ w

    def another_number(x, w):
        return x * (2 + is_odd)  # parts

    def another_op(x, w):
        return x.sin() if is_odd else x.cos()  # parts

    def another_operand(x, w):
        y = flow.tensor(np.zeros((4, 2)), placement=placement, sbp=split(0))  # parts
        return y if is_odd else x

    def another_list(x, w):
        return x[:, [int(is_odd)]]  # parts

    def another_constant(x, w):
        return flow.full((4,), int(is_odd), placement=placement, sbp=partial_sum)  # parts

    def another_random_tensor(x, w):
        a, b = (flow.empty_like(x).normal_() for _ in range(2))  # parts
        return a if is_odd else b

    def a_backward_more(x, w):
        loss = (x.requires_grad_() * x).sum()
        for _ in range(1 + is_odd):
            loss.backward(retain_graph=True)  # parts
        return x.grad

    # With a rank outside the placement, every op communicates, so none can be left out.
    makers = [another_number, another_op, another_operand, another_list, another_random_tensor]
    combiners = [flow.sum, flow.Tensor.tolist]
    if len(ranks) == 3:
        combiners += [lambda y: y.to_global(sbp=broadcast)]
        makers += [a_write_more, a_write_through_a_view, another_constant, a_backward_more]
    for maker in makers:
        lines, first = inspect.getsourcelines(maker)
        line = first + next(i for i, text in enumerate(lines) if "# parts" in text)
        for combine in combiners:
            x, w = make(np.ones((4, 2)), split(0)), make(np.ones((2, 2)), broadcast)
            with raises(comm.MismatchError, rf"ranks? .*{ranks[-1]}: \w+ at \S+:{line}\b"):
                combine(maker(x, w))
            check(x.detach().sum(), 8)


@pytest.mark.parametrize("ranks", [[0, 1, 2], [0, 2]], ids=str)
def test_the_error_shows_the_line_where_a_rank_parted(job, ranks):
    job.run(parts_company, 3, ranks)


def parts_long_before():
    layout = {"placement": flow.placement.all("cpu"), "sbp": flow.sbp.split(0)}
    x, other = flow.ones(10, **layout), flow.ones(10, **layout)
    if rank == 4:
        x.add_(1)
    for _ in range(10_000):
        other * 2
    with raises(comm.MismatchError, "rank 4: add_ at", "ranks 0, 1, 2, 3: "):
        x.sum()
    check(x.copy_(other).sum(), 10)


def test_an_old_write_is_still_named_and_overwriting_mends_the_tensor(job):
    job.run(parts_long_before, 5)


def differs_harmlessly():
    layout = {"placement": flow.placement.all(device), "sbp": flow.sbp.split(0)}
    if rank == 0:
        x = flow.ones(4, **layout) * 2
        flow.zeros(3, **layout).exp()
    else:
        x = flow.ones(4, **layout).mul(2.0)
    x.to_local().add_(rank)
    check(x, [2, 2, 3, 3])


def test_other_lines_unused_tensors_and_local_writes_are_no_mismatch(job):
    job.run(differs_harmlessly, 2)


def gives_other_data():
    import warnings

    layout = {"placement": flow.placement.all(device), "sbp": flow.sbp.split(0)}
    warnings.simplefilter("error")
    flow.manual_seed(rank)
    flow.randn(4, **layout)
    flow.tensor([1.0, np.nan], **layout)
    for make in (
        lambda: flow.tensor([rank, 1], **layout),
        lambda: flow.arange(rank, rank + 2, **layout),
        lambda: flow.ones(2, **layout).new_tensor([rank, 1]),
    ):
        with warnings.catch_warnings(record=True, action="always") as caught:
            check(make(), [0, 1])
        assert len(caught) == 1 and "to_global" in str(caught[0].message)
        assert caught[0].filename == __file__
    with raises(comm.MismatchError, "to_global"):
        flow.tensor([1] * (1 + rank), **layout)


def test_a_constructor_that_gets_different_data_warns(job):
    job.run(gives_other_data, 2)


def asks_for_other_layouts():
    world = flow.placement.all("cpu")
    x = flow.ones(2, 2)
    for source in (x, x.to_global(world, flow.sbp.partial_sum)):
        with raises(comm.MismatchError, r"rank 0: to_global.*split\(dim=0", r"rank 1: .*dim=1"):
            source.to_global(world, flow.sbp.split(rank))


def test_a_mismatch_in_to_global_shows_each_ranks_layout(plain_job):
    plain_job.run(asks_for_other_layouts, 2)


def watches_on_one_rank():
    placement = flow.placement.all(device)
    x = flow.ones(4, 2, placement=placement, sbp=flow.sbp.split(0))
    w = flow.ones(2, 2, placement=placement, sbp=flow.sbp.broadcast, requires_grad=True)
    y = x @ w
    if rank == 0:
        w.register_hook(lambda grad: None)
        y.register_hook(lambda grad: grad)
        y.retain_grad()
    y.sum().backward()
    check((x @ w.grad).sum(), 64)


def test_a_hook_or_retain_grad_on_one_rank_is_no_mismatch(job):
    job.run(watches_on_one_rank, 2)


def uses_numbers_that_compare_equal():
    layout = {"placement": flow.placement.all(device), "sbp": flow.sbp.split(0)}
    x = flow.full((4,), 2**24 + 1, **layout)
    for y in ((x * [1, 1.0][rank]).double(), x.double() / [0.0, -0.0][rank]):
        with raises(comm.MismatchError, "different ways"):
            y.sum()
        y[...] = 1
        check(y.sum(), 4)


def test_the_kind_of_a_number_and_the_sign_of_zero_count(job):
    job.run(uses_numbers_that_compare_equal, 2)
