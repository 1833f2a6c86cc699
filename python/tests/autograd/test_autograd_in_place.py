"""A write in place gives the right gradient or an error, through views and subscripts too."""

import oneflow as flow
import pytest


def grads(output, *inputs):
    return [grad.tolist() for grad in flow.autograd.grad(output.sum(), inputs)]


def test_a_write_uses_the_values_that_it_overwrites(x, w):
    y = x.clone()
    y *= w
    y *= y
    assert grads(y, x, w) == [[32, 100, 216], [8, 40, 108]]


def test_a_write_to_a_view_reaches_its_base_and_the_other_views(x, w):
    y = x.clone()
    earlier = y[1:]
    y[::-1][1:].mul_(w[:2])
    assert grads(earlier, x, w) == [[0, 4, 1], [2, 0, 0]]


def test_a_write_to_the_base_reaches_an_expanded_view(x, w):
    y = x.clone()
    view = y[:2].expand(3, 2)
    y *= w
    assert grads(view, x, w) == [[12, 15, 0], [3, 6, 0]]


def test_a_write_to_a_part_of_complex_numbers_reaches_them(x, w):
    z = x * (1 + 2j)
    z.imag.mul_(w)
    assert grads(z.real + z.imag, x, w) == [[9, 11, 13], [2, 4, 6]]


def test_a_buffer_and_its_views_come_to_require_grad(x):
    buffer = x.new_zeros(2, 3)
    column = buffer[:, 1]
    buffer[0] = x
    buffer[1] += x * x
    assert grads(column, x) == [[0, 5, 0]]


@pytest.mark.parametrize("index", [1, slice(1, 2), [1], [False, True, False]], ids=str)
def test_assignment_takes_the_gradient_from_what_it_overwrites(x, w, index):
    y = x.clone()
    y[index] = w[0]
    assert grads(y * y, x, w) == [[2, 0, 6], [8, 0, 0]]


def test_of_two_writes_to_one_place_the_last_has_the_gradient(x, w):
    y = x.clone()
    y[[0, 0, 1]] = w
    assert grads(y, x, w) == [[0, 0, 1], [0, 1, 1]]


def test_a_write_through_a_view_has_second_derivatives(x):
    y = x.clone()
    y[1:].pow_(3)
    (slope,) = flow.autograd.grad(y.sum(), x, create_graph=True)
    assert grads(slope, x) == [[0, 12, 18]]


def test_a_hook_stays_with_the_old_values_and_retain_grad_follows_the_new(x):
    y, seen = x.clone(), []
    y.register_hook(lambda grad: seen.append(grad.tolist()))
    y.retain_grad()
    y.mul_(2).sum().backward()
    assert (seen, y.grad.tolist()) == ([[2, 2, 2]], [1, 1, 1])


@pytest.mark.parametrize(
    "write", [lambda x: x.add_(1), lambda x: x[:1].zero_(), lambda x: x.__setitem__(0, 0)]
)
def test_a_leaf_is_written_to_only_under_no_grad(x, write):
    with pytest.raises(RuntimeError, match="leaf"):
        write(x)
    assert x.tolist() == [1, 2, 3]
    with flow.no_grad():
        write(x)
    assert x.is_leaf and x.requires_grad and x[0] != 1


def test_a_view_from_no_grad_refuses_a_write_that_its_base_would_miss(x):
    y = x.clone()
    with flow.no_grad():
        view = y[:2]
    for target in (view, view[0], y.view(flow.int32)):
        with pytest.raises(RuntimeError, match="no_grad"):
            target.mul_(2)


@pytest.mark.parametrize("alias", [lambda y: y, lambda y: y[1:], lambda y: y.detach()])
def test_changing_a_saved_tensor_is_an_error_that_names_who_saved_it(x, alias):
    y = x.clone()
    loss = y.sin().sum()
    alias(y).add_(1)
    with pytest.raises(RuntimeError, match="sin saved its argument 'input'.*inplace"):
        loss.backward()


def test_an_update_before_backward_is_an_error(x, w):
    loss = (x * w).sum()
    with flow.no_grad():
        w -= 1
    with pytest.raises(RuntimeError, match="mul saved its argument 'other'"):
        loss.backward()


def test_changing_an_index_is_an_error(x):
    index = flow.tensor([0, 1], device=x.device)
    loss = x[index].sum()
    index += 1
    with pytest.raises(RuntimeError, match="saved its argument 'index'"):
        loss.backward()


def test_what_no_gradient_needs_may_change(x):
    y = x.clone()
    z = y * 2 + y
    y.zero_()
    assert grads(z, x) == [[3, 3, 3]]


def test_a_write_that_fails_leaves_the_history(x):
    y = x * 2
    with pytest.raises(RuntimeError):
        y[1:].mul_(x)
    assert grads(y, x) == [[2, 2, 2]]


def test_assigning_a_list_does_not_drop_the_gradients_of_its_tensors(x):
    buffer = x.new_zeros(2)
    with pytest.raises((TypeError, RuntimeError)):
        buffer[:] = [x[0], x[1]]
