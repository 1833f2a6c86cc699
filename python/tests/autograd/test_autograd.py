"""Backward passes: their options, where the gradients go, hooks, modes and the life of a graph."""

import copy
import gc
import pickle
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import oneflow as flow
import pytest

from support import run_python


def test_a_result_requires_grad_if_an_input_does_and_it_is_a_float(x):
    y = x * x.detach()
    assert (x.is_leaf, x.grad_fn, x.grad) == (True, None, None)
    assert (y.requires_grad, y.is_leaf, y.grad_fn.name()) == (True, False, "MulBackward")
    assert [node and node.name() for node, _ in y.grad_fn.next_functions] == [
        "AccumulateGrad",
        None,
    ]
    assert not any(t.requires_grad for t in (x > 1, x.long(), x.argmax(), y.detach(), y.data))


def test_only_a_leaf_of_floats_may_change_requires_grad(x):
    with pytest.raises(RuntimeError, match="floating point"):
        x.long().requires_grad_()
    with pytest.raises(RuntimeError, match="leaf"):
        (x * 2).requires_grad = False


def test_a_frozen_leaf_gets_no_gradient(x, w):
    loss = (x * w).sum()
    w.requires_grad = False
    loss.backward()
    assert (x.grad.tolist(), w.grad) == ([4, 5, 6], None)


def test_backward_starts_from_a_given_gradient_and_leaves_it_alone(x):
    gradient = x.new_tensor([1, 10, 100])
    for _ in range(2):
        (x + x).backward(gradient)
    assert (x.grad.tolist(), gradient.tolist()) == ([4, 40, 400], [1, 10, 100])


def test_backward_says_why_it_cannot_start(x):
    with pytest.raises(RuntimeError, match="scalar outputs"):
        x.backward()
    with pytest.raises(RuntimeError, match=r"\[3\].*\[2\]"):
        x.backward(x.new_ones(2))
    with pytest.raises(RuntimeError, match="does not require grad"):
        x.detach().sum().backward()


def test_a_second_pass_needs_retain_graph(x):
    loss = (x * x).sum()
    loss.backward(retain_graph=True)
    loss.backward()
    assert x.grad.tolist() == [4, 8, 12]
    with pytest.raises(RuntimeError, match="retain_graph=True"):
        loss.backward()


def test_create_graph_gives_a_gradient_that_has_one(x):
    (x * x * x).sum().backward(create_graph=True)
    assert flow.autograd.grad(x.grad.sum(), x)[0].tolist() == [6, 12, 18]


def test_inputs_chooses_which_grads_change(x, w):
    y = x * w
    y.sum().backward(inputs=[y, w, w])
    assert (x.grad, y.grad.tolist(), w.grad.tolist()) == (None, [1, 1, 1], [1, 2, 3])


def test_several_outputs_share_one_pass(x):
    y = x * x
    flow.autograd.backward([y.sum(), y], [None, x.detach()])
    assert x.grad.tolist() == [4, 12, 24]


def test_each_grad_has_memory_of_its_own(x, w):
    (x + w).sum().backward()
    x.grad[0] = 7
    assert (x.grad.tolist(), w.grad.tolist()) == ([7, 1, 1], [1, 1, 1])


def test_an_assigned_grad_is_added_to_until_it_is_dropped(x):
    x.grad = total = x.new_full((3,), 10)
    x.sum().backward()
    assert x.grad is total and total.tolist() == [11, 11, 11]
    x.grad = None
    x.sum().backward()
    assert x.grad.tolist() == [1, 1, 1]


def test_an_assigned_grad_must_be_like_its_tensor(x):
    for other in (x.new_ones(2), x.detach().double()):
        with pytest.raises(RuntimeError, match="like its tensor"):
            x.grad = other


def test_data_updates_a_leaf_without_being_recorded(x):
    x.data -= 1
    x.data = x.data * 2
    (x * x).sum().backward()
    assert (x.is_leaf, x.tolist(), x.grad.tolist()) == (True, [0, 2, 4], [0, 4, 8])


def test_hooks_outlast_data_of_another_dtype(x):
    x.register_hook(lambda grad: grad * 2)
    x.data = x.data.double()
    x.sum().backward()
    assert (x.grad.dtype, x.grad.tolist()) == (flow.float64, [2, 2, 2])


def test_a_result_keeps_its_grad_only_with_retain_grad(x):
    y, z = x * 2, x * 3
    y.retain_grad()
    (y * z).sum().backward()
    assert (y.retains_grad, y.grad.tolist()) == (True, [3, 6, 9])
    with pytest.warns(UserWarning, match="not a leaf.*retain_grad"):
        assert z.grad is None


def test_hooks_run_in_order_on_the_whole_gradient_until_removed(x):
    seen = []
    handle = x.register_hook(lambda grad: grad + 1)
    x.register_hook(lambda grad: seen.append(grad.tolist()))
    (x + x * 2).sum().backward()
    handle.remove()
    x.sum().backward()
    assert (seen, x.grad.tolist()) == ([[4, 4, 4], [1, 1, 1]], [5, 5, 5])


def test_a_hook_that_writes_changes_no_other_gradient(x, w):
    w.register_hook(lambda grad: grad.zero_())
    (x + w).sum().backward()
    assert (x.grad.tolist(), w.grad.tolist()) == ([1, 1, 1], [0, 0, 0])


def test_a_hook_must_keep_the_shape(x):
    x.register_hook(lambda grad: grad[:2])
    with pytest.raises(RuntimeError, match="hook"):
        x.sum().backward()


def test_a_hook_s_handle_is_a_block(x):
    with x.register_hook(lambda grad: grad * 2) as handle:
        x.sum().backward()
    x.sum().backward()
    handle.remove()
    assert x.grad.tolist() == [3, 3, 3]


def test_an_object_that_hooks_its_own_leaf_is_collected():
    class Model:
        def __init__(self):
            self.weight = flow.ones(3, requires_grad=True)
            self.weight.register_hook(self.clip)

        def clip(self, grad):
            return grad.clamp(-1, 1)

    model = weakref.ref(Model())
    gc.collect()
    assert model() is None


def test_grad_returns_gradients_and_changes_no_grad(x, w):
    y = x * w
    grads = flow.autograd.grad(y, [x, y], x.new_tensor([1, 0, 2]))
    assert [grad.tolist() for grad in grads] == [[4, 0, 12], [1, 0, 2]]
    assert x.grad is None and w.grad is None


def test_grad_of_an_unused_input_needs_allow_unused(x, w):
    with pytest.raises(RuntimeError, match="element 1.*allow_unused"):
        flow.autograd.grad(x.sum(), [x, w])
    assert flow.autograd.grad(x.sum(), [x, w], allow_unused=True)[1] is None


MODES = [flow.no_grad, flow.inference_mode, lambda: flow.set_grad_enabled(False)]


@pytest.mark.parametrize("mode", MODES)
def test_a_mode_ends_with_its_block_even_by_an_error(x, mode):
    with pytest.raises(KeyError), mode():
        assert not (x * 2).requires_grad
        raise KeyError
    assert (x * 2).requires_grad


@pytest.mark.parametrize("mode", MODES)
def test_a_mode_decorates_functions_and_generators(x, mode):
    @mode()
    def doubles():
        yield x * 2
        yield x * 2

    assert not mode()(lambda: x * 2)().requires_grad
    assert [(y.requires_grad, flow.is_grad_enabled()) for y in doubles()] == [(False, True)] * 2


@pytest.mark.parametrize("mode", [flow.no_grad, flow.inference_mode])
def test_a_mode_decorates_without_parentheses(x, mode):
    assert not mode(lambda: x * 2)().requires_grad


@pytest.mark.parametrize(("mode", "records"), [(flow.no_grad, True), (flow.inference_mode, False)])
def test_enable_grad_undoes_no_grad_but_not_inference_mode(x, mode, records):
    with mode(), flow.enable_grad():
        assert (x * 2).requires_grad == records


def test_each_thread_has_its_own_mode(x):
    with flow.no_grad(), ThreadPoolExecutor(1) as pool:
        assert pool.submit(lambda: x * 2).result().requires_grad


def test_threads_that_share_a_leaf_lose_no_gradient(device):
    leaf = flow.ones(1 << 18, device=device, requires_grad=True)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: (leaf * leaf).sum().backward(), range(40)))
    assert (leaf.grad == 80).all()


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda t: pickle.loads(pickle.dumps(t))])
def test_a_copy_of_a_leaf_is_another_leaf(x, copied):
    other = copied(x)
    (other * other).sum().backward()
    assert (other.is_leaf, other.grad.tolist(), x.grad) == (True, [2, 4, 6], None)


def test_deepcopy_copies_the_grad_and_refuses_a_result(x):
    x.sum().backward()
    other = copy.deepcopy(x)
    x.grad.zero_()
    assert other.grad.tolist() == [1, 1, 1]
    with pytest.raises(RuntimeError, match="leaf"):
        copy.deepcopy(x * 2)


def test_an_error_in_backward_names_the_forward_line(x):
    y, line = x.exp(), sys._getframe().f_lineno
    y += 1
    with pytest.raises(RuntimeError, match=rf"exp, called at .*test_autograd\.py:{line}\b"):
        y.sum().backward()


def test_a_failed_pass_changes_no_grad(x, w):
    x.sum().backward()
    w.register_hook(lambda grad: 1 / 0)
    product = w * x
    product.retain_grad()
    with pytest.raises(ZeroDivisionError):
        product.sum().backward()
    assert (x.grad.tolist(), w.grad, product.grad) == ([1, 1, 1], None, None)
    assert flow.is_grad_enabled()


@pytest.mark.parametrize("retain_graph", [False, True])
def test_saved_tensors_are_released_as_backward_goes(retain_graph):
    x, array, is_freed = flow.ones(3, requires_grad=True), np.ones(3, np.float32), []
    loss, saved = (x * flow.from_numpy(array)).sum(), weakref.ref(array)
    del array
    x.register_hook(lambda grad: is_freed.append(saved() is None))
    loss.backward(retain_graph=retain_graph)
    assert is_freed == [not retain_graph]


def test_a_chain_of_a_million_ops_runs_backward_and_is_freed():
    code = """
import oneflow as flow
y = x = flow.ones((), requires_grad=True)
for _ in range(1_000_000):
    y = -y
y.backward()
del y
print(x.grad.item())
"""
    assert run_python(code) == "1.0"
