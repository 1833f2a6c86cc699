"""Programs that run for long, in several threads or processes, and end with things alive."""

import contextlib
import multiprocessing
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import oneflow as flow
import pytest

from support import run_python

LARGE = 1 << 18  # Ops of this size use the pool, and release the GIL.


@pytest.fixture
def busy_threads(restore_threads):
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    flow.set_num_threads(3)
    with ThreadPoolExecutor(4) as pool:
        yield pool
    sys.setswitchinterval(interval)


def test_threads_that_reduce_run_backward_and_fail_get_the_bits_of_one(device, busy_threads):
    shared = flow.randn(64, LARGE // 64, device=device)

    def step(n):
        weight = flow.full((64, 1), n + 1.0, device=device, requires_grad=True)
        scaled = shared * weight
        with pytest.raises(IndexError, match=f"index {64 + n} "):
            scaled[flow.full((64,), 64 + n, device=device)]
        loss = scaled.var(n % 2).sum() + scaled.logsumexp(1).amax()
        loss.backward()
        return loss.item(), weight.grad.tolist()

    assert list(busy_threads.map(step, range(16))) == [step(n) for n in range(16)]


def test_threads_that_share_a_retained_graph_lose_no_gradient(device, busy_threads):
    leaf = flow.ones(LARGE, device=device, requires_grad=True)
    loss = (leaf * leaf)[::2].sum()
    list(busy_threads.map(lambda _: loss.backward(retain_graph=True), range(24)))
    assert leaf.grad.view(-1, 2).mean(0).tolist() == [48, 0]


def test_threads_that_race_to_free_a_graph_get_its_gradient_or_an_error(device):
    run_python(f"""
import oneflow as flow
from concurrent.futures import ThreadPoolExecutor
with ThreadPoolExecutor(4) as pool:
    for _ in range(20):
        leaf = flow.ones({LARGE}, device={device!r}, requires_grad=True)
        loss = (leaf * leaf * leaf).sum()
        errors = [each.exception() for each in [pool.submit(loss.backward) for _ in range(4)]]
        assert all(type(error) is RuntimeError for error in errors if error), errors
        assert None in errors, errors
        assert (leaf.grad == 3 * errors.count(None)).all()
""")


def test_a_thread_may_change_a_leaf_that_others_differentiate(device):
    run_python(f"""
import oneflow as flow
from concurrent.futures import ThreadPoolExecutor
leaf = flow.ones({LARGE}, device={device!r}, requires_grad=True)
def train():
    for _ in range(60):
        (leaf * leaf).sum().backward()
with ThreadPoolExecutor(2) as pool:
    runs = [pool.submit(train) for _ in range(2)]
    while not all(run.done() for run in runs):
        handle = leaf.register_hook(lambda grad: grad * 1)
        leaf.grad, leaf.data = None, flow.ones_like(leaf)
        handle.remove()
    for run in runs:
        run.result()
""")


def test_a_thread_may_cut_loose_a_view_that_another_writes_to():
    run_python("""
import threading, time, oneflow as flow
weight = flow.ones(1 << 23, requires_grad=True)
for _ in range(10):
    view = flow.zeros((1 << 23) + 1)[1:]
    cutter = threading.Timer(0.001, view.detach_)
    cutter.start()
    assert view.add_(weight).amin() == 1
    cutter.join()
""")


def test_a_gradient_that_another_thread_clears_does_not_come_back(busy_threads):
    leaf = flow.zeros(1 << 22, requires_grad=True)
    for step in range(40):
        leaf.grad = flow.full_like(leaf, 100)
        run = busy_threads.submit(leaf.sum().backward)
        time.sleep(step * 1e-4)
        leaf.grad = None
        run.result()
        assert leaf.grad is None or leaf.grad[0] == 1


def test_an_index_that_another_thread_changes_gives_elements_or_an_error(busy_threads):
    x, index = flow.ones(2 * LARGE), flow.zeros(2 * LARGE, dtype=flow.int64)

    def spoil_and_mend():
        for value in (1 << 40, 0) * 500:
            index[LARGE] = value
            time.sleep(2e-4)

    run = busy_threads.submit(spoil_and_mend)
    while not run.done():
        flow.full_like(x, 7)  # The result takes its memory.
        with contextlib.suppress(IndexError):
            assert (x[index] == 1).all()


def test_a_child_that_is_forked_in_the_middle_of_products_can_multiply():
    run_python("""
import os, signal, threading, oneflow as flow
flow.set_num_threads(1)
many = flow.ones(20_000, 2, 2, dtype=flow.complex64)
def work():
    while True:
        many @ many
many @ many
for _ in range(2):
    threading.Thread(target=work, daemon=True).start()
for _ in range(100):
    if os.fork() == 0:
        signal.alarm(30)
        os._exit((many[:2] @ many[:2]).sum().item() != 16)
    assert (status := os.wait()[1]) == 0, status
""")


def test_a_child_that_is_forked_while_threads_work_can_do_the_same():
    run_python(f"""
import os, signal, threading, oneflow as flow
flow.set_num_threads(3)
leaf = flow.ones({LARGE}, requires_grad=True)
def step():
    (leaf * leaf).sum().backward()
    (flow.rand(128, 128) @ flow.ones(128, 128)).sort()
    flow.comm.all_reduce(flow.ones({LARGE}))
    return leaf.sum().item()
def work():
    while True:
        step()
step()
for _ in range(2):
    threading.Thread(target=work, daemon=True).start()
for _ in range(30):
    if os.fork() == 0:
        signal.alarm(30)
        os._exit(step() != {LARGE})
    assert (status := os.wait()[1]) == 0, status
""")


def test_a_forked_child_may_fork_and_exit_normally():
    run_python(f"""
import os, signal, oneflow as flow
flow.set_num_threads(3)
leaf = flow.ones({LARGE}, requires_grad=True)
loss = (leaf * leaf).sum()
for generation in range(1, 4):
    signal.alarm(20)
    loss.backward(retain_graph=True)
    assert leaf.grad.mean().item() == 2 * generation
    if os.fork():
        assert os.wait()[1] == 0
        break
""")


def gradient_of_squares(leaf):
    (leaf * leaf).sum().backward()
    return leaf.grad


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning", "ignore:.*fork:RuntimeWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_tensors_and_errors_come_back_from_a_worker_process(method, restore_threads):
    flow.set_num_threads(3)
    leaves = [flow.full((LARGE,), float(n), requires_grad=True) for n in range(4)]
    leaves[0].sum()
    failures = {
        IndexError: (flow.sum, flow.ones(2), 1),
        flow.OutOfMemoryError: (flow.empty, 2**60),
        flow.DivisionByZeroError: (flow.remainder, flow.tensor(1), 0),
    }
    with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
        grads = pool.map(gradient_of_squares, leaves, timeout=60)
        assert [grad.mean().item() for grad in grads] == [0, 2, 4, 6]
        for kind, call in failures.items():
            error = pool.submit(*call).exception(60)
            assert type(error) is kind and error.__notes__, error


PRELUDE = """
import atexit, sys, threading, time, numpy as np, oneflow as flow
x = flow.ones({large}, device={device!r}, requires_grad=True)
class Twice(flow.autograd.Function):
    forward = staticmethod(lambda ctx, x: ctx.save_for_backward(x) or x * 2)
    backward = staticmethod(lambda ctx, grad: time.sleep(0.001) or grad * 2)
class Slow:
    __del__ = __index__ = lambda self, sleep=time.sleep: sleep(0.02) or 0
    __call__ = lambda self, grad: None
def forever(step):
    def work():
        while True:
            step()
    for _ in range(3):
        threading.Thread(target=work, daemon=True).start()
    time.sleep(0.05)
    sys.delay = Slow()  # The threads wake while the interpreter is being taken down.
"""
ENDINGS = {
    "shared memory": """
a = flow.from_numpy(np.ones(3)); b = a.numpy(); c = flow.from_dlpack(b); d = np.from_dlpack(c)
capsules = [c.__dlpack__(), x.detach().__dlpack__(max_version=(1, 0))]
capsules.append(capsules)""",
    "graphs and hooks": """
y = Twice.apply(x); y.register_hook(lambda grad: y); handle = x.register_hook(lambda grad: x)
(y * y).sum().backward(create_graph=True); node = y.grad_fn""",
    "groups and global tensors": """
group = flow.comm.new_group([0]); flow.comm.all_reduce(x.detach(), group=group)
y = x.to_global(flow.placement.all(x.device.type), flow.sbp.split(0)).sum()""",
    "ops in destructors": """
class Last:
    def __del__(self, x=x):
        (x * x).sum().backward()
last = Last(); atexit.register(Last)""",
    "an open block": "block = flow.cuda.deferred_checks(); block.__enter__(); y = x[[0]]",
    "daemons in backward": "forever(lambda: (x * x).sum().backward())",
    "daemons in a hook": """
x.register_hook(lambda grad: time.sleep(0.001)); forever(lambda: x.sum().backward())""",
    "daemons in a Function": "forever(lambda: Twice.apply(x).sum().backward())",
    "daemons in a conversion": "forever(lambda: x.sum(Slow()))",
    "daemons in NumPy": "swapped = np.ones(1 << 18, '>f4'); forever(lambda: flow.tensor(swapped))",
    "daemons that free an item": """
class Lazy:
    __len__, __getitem__ = lambda self: 1, lambda self, at: Item()
class Item(Lazy, Slow):
    __getitem__ = lambda self, at: 1.0
forever(lambda: flow.tensor(Lazy()))""",
    "daemons that free a hook": "forever(lambda: (x[0] * 2).register_hook(Slow()))",
    "daemons in a product": "m = x.view(512, -1); forever(lambda: m @ m)",
    "daemons that look for a library": """
import oneflow._libraries
def find(name, sleep=time.sleep):
    while True:
        sleep(0.001)
oneflow._libraries.find = find; m = x.view(512, -1); forever(lambda: m @ m)""",
    "daemons in a warning": """
import warnings; warnings.simplefilter("always"); warnings.showwarning = lambda *_: Slow()
forever(lambda: (x * 2).grad)""",
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_exit_is_quiet_with(ending, device):
    code = PRELUDE.format(large=LARGE, device=device) + ENDINGS[ending]
    child = subprocess.run(
        [sys.executable, "-X", "dev", "-c", code], capture_output=True, timeout=60, check=False
    )
    assert (child.returncode, child.stderr.decode()) == (0, "")


# A round is about 100 calls, of which 5 fail.
ROUNDS = """
import gc, resource, sys, numpy as np, oneflow as flow
x = flow.ones(2, 3, device=device)
leaf = flow.ones(3, device=device, requires_grad=True)
placement, split = flow.placement.all(x.device.type), flow.sbp.split(0)
spread = x.to_global(placement, split).requires_grad_()
group, array, dims, index = flow.comm.new_group([0]), np.ones(3), [0, 1], x.new_tensor([7]).long()
class Twice(flow.autograd.Function):
    forward = staticmethod(lambda ctx, x: ctx.save_for_backward(x) or x * 2)
    backward = staticmethod(lambda ctx, grad: grad * 2)
class Broken:
    def __index__(self, *grad):
        raise KeyError(dims)
broken = Broken()
def fail_in_a_hook():
    y = leaf.sum()
    y.register_hook(broken.__index__)
    y.backward()
failures = [
    lambda: x.sum("dim"), lambda: x.sum([0, broken]), lambda: x[index], lambda: spread + x,
    lambda: flow.cat([x, leaf]), lambda: flow.tensor([[1], dims]), lambda: flow.empty(2**60),
    lambda: flow.comm.all_reduce(x, "median", group), lambda: leaf.add_(1), fail_in_a_hook,
]
def run(rounds):
    for n in range(rounds):
        for dim in (0, 1) * 5:
            x.sum(dim), leaf.amax(0), spread.mean(dim), x.unsqueeze(dim), x + dim
        x.sum(dims, keepdim=True).item(), x.max(1).values.tolist(), x.T.sort(), x.split(1)
        x[0, 1:].add_(0), x[[0]], x.shape, x.dtype, x.device, x.stride(), flow.cat([x, x]), x > 0
        flow.from_numpy(array).numpy(), flow.from_dlpack(x), x.__dlpack__(), flow.tensor(dims)
        y = x * leaf
        y[0].mul_(2), y.register_hook(abs), y.grad_fn, leaf.register_hook(abs).remove()
        Twice.apply(y).mean().backward()
        (spread * spread).sum(0).to_global(sbp=split).to_local().sum().backward()
        spread.placement, spread.sbp, flow.comm.all_reduce(x, group=group)
        leaf.grad = spread.grad = None
        for failure in failures[n % 2 :: 2]:
            try:
                failure()
            except (TypeError, ValueError, IndexError, RuntimeError, KeyError):
                continue
            raise AssertionError(failures.index(failure))
def measure():
    gc.collect()
    sys._clear_type_cache()  # It keeps up to 4,096 names alive.
    held = x, leaf, spread, placement, split, group, array, dims, index, broken, abs, x.dtype
    types = [*map(type, held), flow.Size, IndexError, KeyError, flow.OutOfMemoryError]
    resident = int(open("/proc/self/statm").read().split()[1]) * resource.getpagesize()
    return [*map(sys.getrefcount, [*held, *types])], sys.getallocatedblocks(), resident
run(rounds // 10)
# A leak grows in every window. Python 3.13's own memory grows in the first two, and then stays.
for _ in range(4):
    counts, blocks, resident = measure()
    run(rounds)
    after = measure()
    if after[2] - resident < 1 << 18:
        break
assert after[0] == counts, (counts, after[0])
assert after[1] - blocks < 200, f"{after[1] - blocks} more Python objects"
assert after[2] - resident < 1 << 18, f"{after[2] - resident} more bytes"
"""


def test_memory_and_reference_counts_stay_flat_over_a_million_calls(device):
    run_python(f"device, rounds = {device!r}, {10_000 if device == 'cpu' else 1000}" + ROUNDS)


def test_a_child_that_was_never_seeded_draws_its_own_numbers():
    code = """
import os, oneflow as flow
def drawn_by_two_children():
    for _ in range(2):
        if (pid := os.fork()) == 0:
            print(flow.rand(2).tolist(), flush=True)
            os._exit(0)
        os.waitpid(pid, 0)
flow.rand(1)
drawn_by_two_children()
flow.manual_seed(1)
drawn_by_two_children()
"""
    a, b, c, d = run_python(code).splitlines()
    assert a != b and c == d


@pytest.mark.parametrize("call", ["m @ m", "repr(m)", "m.numpy()", "flow.no_grad()(len)"])
def test_a_child_forked_during_another_threads_first_call_can_make_it(call):
    code = f"""
import os, signal, sys, threading, oneflow as flow
sys.setswitchinterval(1e-4)
m = flow.ones(256, 256)
def status_of(function):
    if (pid := os.fork()) == 0:
        signal.alarm(30)
        os._exit(function() is True)
    return os.waitpid(pid, 0)[1] != 0
def fork_beside_first_call():
    threading.Thread(target=lambda: {call}).start()
    return status_of(lambda: {call})
print(any(status_of(fork_beside_first_call) for _ in range(5)))
"""
    assert run_python(code) == "False"


def test_exit_beside_threads_in_matmul_is_clean():
    code = """
import threading, oneflow as flow
a, started = flow.ones(1500, 1500), threading.Barrier(4)
def multiply():
    a @ a
    started.wait()
    while True:
        a @ a
for _ in range(3):
    threading.Thread(target=multiply, daemon=True).start()
started.wait()
a.sum()
"""
    for _ in range(5):
        run_python(code)


def test_exit_waits_for_a_thread_that_is_releasing_another_librarys_memory():
    code = """
import threading, time, numpy as np, oneflow as flow
has_begun = threading.Event()
class Owner(np.ndarray):
    def __del__(self):
        has_begun.set()
        time.sleep(0.1)
        print("released")
tensors = [flow.from_dlpack(Owner(3))]
threading.Thread(target=tensors.clear, daemon=True).start()
has_begun.wait()
"""
    assert run_python(code) == "released"
