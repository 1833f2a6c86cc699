"""The methods that change a tensor's shape in place."""

import threading

import numpy as np
import oneflow as flow
import pytest

from rank_support import check, device, raises
from support import assert_same

# The method, its arguments for a tensor of shape (3, 1) or (3, 3), and NumPy's counterpart.
CHANGES = [
    ("squeeze_", (), np.squeeze),
    ("unsqueeze_", (-2,), lambda a: np.expand_dims(a, -2)),
    ("t_", (), np.transpose),
    ("transpose_", (0, -1), np.transpose),
    ("swapaxes_", (0, 1), np.transpose),
    ("swapdims_", (1, 0), np.transpose),
]
each_change = pytest.mark.parametrize(("name", "args", "change"), CHANGES)
each_array = pytest.mark.parametrize(
    "array", [np.arange(3.0)[:, None], np.arange(9.0).reshape(3, 3)]
)


@each_change
@each_array
def test_views_keep_their_shape_and_share_the_memory(name, args, change, array, device):
    x = flow.tensor(array, device=device)
    view = x[1:]
    assert getattr(x, name)(*args) is x
    assert_same(x.add_(1), change(array) + 1)
    assert_same(view, array[1:] + 1)


@each_change
@each_array
def test_gradients_pass_through_the_change_and_later_writes(name, args, change, array, device):
    x = flow.tensor(array, device=device, requires_grad=True)
    y = x * 1
    y.retain_grad()
    square = (y * y).sum()
    getattr(y, name)(*args)
    (square + (y * flow.tensor(change(array), device=device)).sum()).backward()
    assert_same(x.grad, 3 * array)
    assert y.grad.shape == y.shape

    y = x * 1
    older_view = y[:]
    getattr(y, name)(*args).mul_(flow.tensor(change(array), device=device))
    assert_same(flow.autograd.grad(older_view.sum(), x)[0], array)


@each_change
@each_array
def test_a_leaf_changes_under_no_grad_with_its_grad_and_hooks(name, args, change, array, device):
    x = flow.tensor(array, device=device, requires_grad=True)
    handle = x.register_hook(lambda grad: grad * 10)
    (x * x).sum().backward()
    with pytest.raises(RuntimeError, match="leaf Variable"):
        getattr(x, name)(*args)
    with flow.no_grad():
        getattr(x, name)(*args)
    assert x.is_leaf and x.requires_grad
    x.sum().backward()
    handle.remove()
    x.sum().backward()
    assert_same(x.grad, 20 * change(array) + 11)


def test_an_older_graph_of_a_reshaped_leaf_is_refused(x, w):
    loss = (x * w).sum()
    with flow.no_grad():
        x.unsqueeze_(0)
    with pytest.raises(RuntimeError, match="reshaped in place since"):
        loss.backward()
    assert x.grad is None and w.grad is None


def test_a_change_that_cannot_be_recorded_is_refused(x):
    y = x * 2
    with flow.no_grad(), pytest.raises(RuntimeError, match="has a grad_fn"):
        y.unsqueeze_(0)
    assert y.shape == (3,)


def test_a_change_while_the_arguments_are_read_is_refused():
    x = flow.zeros(2, 3)

    class Meddler:
        def __index__(self):
            x.t_()
            return 0

    with pytest.raises(RuntimeError, match="during this call"):
        x.unsqueeze_(Meddler())
    assert x.shape == (3, 2)


def test_resize_takes_the_memory_in_order(device):
    x = flow.arange(6, device=device)[1:]
    assert x.resize_(2, 2).tolist() == [[1, 2], [3, 4]]
    assert x.t_().resize_(2, 2).tolist() == [[1, 3], [2, 4]]
    assert x.resize_(()).item() == 1 and x.resize_(0).numel() == 0
    assert x.resize_as_(flow.empty(7)).tolist() == [1, 2, 3, 4, 5, 0, 0]
    expanded = flow.ones(1, device=device).expand(4)
    assert expanded.resize_(2).tolist() == [1, 0]


@pytest.mark.parametrize(
    "share",
    [
        lambda x: x[:1],
        flow.Tensor.detach,
        flow.Tensor.numpy,
        lambda x: x * flow.ones(1).requires_grad_(),
    ],
)
def test_resize_does_not_move_memory_that_is_in_use(share):
    x = flow.ones(4)
    other = share(x)
    x.resize_(2).resize_(2, 2)
    with pytest.raises(RuntimeError, match="holds 4 elements, and cannot grow to 5"):
        x.resize_(5)
    assert x.shape == (2, 2)
    del other
    assert x.resize_(5).tolist() == [1, 1, 1, 1, 0]


@pytest.mark.parametrize("export", [flow.Tensor.numpy, np.from_dlpack])
def test_an_exported_array_outlives_every_change(export):
    x = flow.arange(1000.0)
    array = export(x)
    x.resize_(2, 3).t_().set_()
    np.testing.assert_array_equal(array, np.arange(1000))
    with pytest.raises(RuntimeError, match="cannot grow"):
        flow.from_numpy(array).resize_(1001)


def test_resize_keeps_autograd_right_or_refuses(x):
    assert x.resize_(3) is x
    with pytest.raises(RuntimeError, match="cannot resize variables that require grad"):
        x.resize_(2)
    base = x.new_zeros(6)
    base[:4].resize_(3).add_(x * x)
    assert flow.autograd.grad(base.sum(), x)[0].tolist() == [2, 4, 6]
    base = x.new_zeros(6)
    with pytest.raises(RuntimeError, match="cannot be recorded"):
        base[:2].resize_(3).add_(x)
    base.grad = x.new_ones(6)
    with pytest.raises(RuntimeError, match="set it to None"):
        base.resize_(2)


def test_set_shares_the_memory_of_its_source(x, w):
    source, target = x.new_zeros(2, 3).T, x.new_empty(1)
    assert target.set_(source) is target and target.stride() == (1, 3)
    target += 1
    assert source.sum().item() == 6 and target.set_().shape == (0,)
    for call, message in [
        (lambda: target.set_(source.double()), "dtype and device"),
        (lambda: target.set_(x), "has no gradient"),
        (lambda: x.set_(source), "has no gradient"),
    ]:
        with pytest.raises(RuntimeError, match=message):
            call()
    loss = (x * x).sum()
    with flow.no_grad():
        x.set_(w)
    loss.backward()
    assert (x.tolist(), x.grad.tolist(), w.grad) == ([4, 5, 6], [2, 4, 6], None)


def test_another_threads_kernel_keeps_its_tensor():
    x, totals = flow.ones(512, 1024), []
    thread = threading.Thread(target=lambda: totals.extend(x.sum().item() for _ in range(50)))
    thread.start()
    while thread.is_alive():
        x.t_().unsqueeze_(0).resize_(512, 1024).set_(flow.ones(512, 1024))
    assert totals == [512 * 1024] * 50


def reshape_global_tensors():
    world = flow.placement.all(device)
    for sbp in (flow.sbp.broadcast, flow.sbp.partial_sum, flow.sbp.split(0), flow.sbp.split(1)):
        for array in (np.arange(3.0)[:, None], np.arange(9.0).reshape(3, 3)):
            for method, change in [
                (flow.Tensor.t_, np.transpose),
                (flow.Tensor.squeeze_, np.squeeze),
            ]:
                x = flow.tensor(array, placement=world, sbp=sbp, requires_grad=True)
                y = method(x * 1)
                check(y.detach(), change(array))
                y.mul_(2).square().sum().backward()
                with flow.no_grad():
                    method(x).add_(1)
                x.sum().backward()
                check(x.detach(), change(array) + 1)
                check(x.grad, 8 * change(array) + 1)
                assert x.grad.sbp == x.sbp == x.as_subclass(flow.Tensor).sbp
        with raises(RuntimeError, "global tensor cannot be resized"):
            x.detach().resize_(2)
        with raises(RuntimeError, "must be local"):
            flow.ones(1).set_(x.detach())


def test_global_tensors(plain_job, device):
    plain_job.device = device
    plain_job.run(reshape_global_tensors, 2)
