"""Streams, events and pinned memory."""

import copy
import gc
import pickle
import threading

import numpy as np
import oneflow as flow
import pytest
from oneflow import cuda

from cuda_driver import STREAM_ZERO, delay, held
from ranks import clean_environment
from support import assert_same, needs_cuda, needs_two_gpus, run_python


def late_ones(stream, size=4):
    """A tensor that holds zeros until the stream, which is slow, has come to it."""
    x = flow.zeros(size, device="cuda")
    cuda.synchronize()
    delay(stream)
    with cuda.stream(stream):
        return x.fill_(1)


@pytest.mark.parametrize("handle", [0, 1, 5, 2**40])
def test_a_positional_int_is_a_handle(handle):
    for stream in (cuda.Stream(handle), cuda.Stream(cuda_stream=handle)):
        assert stream.cuda_stream == copy.copy(stream).cuda_stream == handle
        assert pickle.loads(pickle.dumps(stream)).cuda_stream == handle


@pytest.mark.parametrize("kind", [cuda.Stream, cuda.Event])
def test_an_object_is_refused_before_its_init(kind):
    with pytest.raises(TypeError, match="__init__"):
        kind.__new__(kind).synchronize()


@needs_cuda
def test_a_handle_that_is_no_stream_is_refused_when_it_is_used():
    for use in (cuda.Stream(5).synchronize, lambda: cuda.stream(cuda.Stream(5))):
        with pytest.raises(ValueError, match=r"Stream\(device=n\)"):
            use()
    with pytest.warns(UserWarning, match=r"Stream\(device=n\)"):
        cuda.stream(cuda.Stream(1))
    with pytest.raises(ValueError, match="no CUDA stream"):
        cuda.ExternalStream(2**62)


@needs_cuda
def test_blocks_nest_and_belong_to_their_thread():
    default, a, b = cuda.default_stream(), cuda.Stream(), cuda.Stream(device=0, priority=-5)
    assert len({default, a, b, cuda.current_stream()}) == 3
    assert (a.device, a.priority, b.priority) == (flow.device("cuda:0"), 0, -1)
    with cuda.stream(a):
        with pytest.raises(IndexError), b, cuda.stream(None):
            assert cuda.current_stream() == b == cuda.ExternalStream(b.cuda_stream)
            flow.ones(1).sum(1)
        seen = []
        thread = threading.Thread(target=lambda: seen.append(cuda.current_stream()))
        thread.start()
        thread.join()
        assert (cuda.current_stream(), seen) == (a, [default])
    assert cuda.current_stream() == default
    cuda.set_stream(a)
    assert cuda.current_stream() == a
    cuda.set_stream(default)
    flow._C._cuda_choose_device(None)


@needs_two_gpus
def test_a_streams_block_sets_its_gpu_too():
    with cuda.Stream(device=1) as stream:
        assert (cuda.current_device(), cuda.current_stream()) == (1, stream)
        assert cuda.current_stream(0) == cuda.default_stream(0)
        event = stream.record_event()
    assert cuda.current_device() == 0 and cuda.current_stream(1) == cuda.default_stream(1)
    event.wait()
    with pytest.raises(RuntimeError, match="belongs to cuda:1"):
        event.record()


@needs_cuda
def test_a_side_stream_and_the_default_one_do_not_wait_for_each_other():
    def work():
        x = flow.ones(3, 3, device="cuda")
        return (x @ x)[x.new_tensor([0], dtype=flow.int64)].sum().item()

    side = cuda.Stream()
    for slow, quick in ((side, cuda.default_stream()), (cuda.default_stream(), side)):
        with quick:
            work()
        with held(slow), quick:
            assert work() == 9
            assert quick.query() and not slow.query()


@needs_cuda
@pytest.mark.parametrize(
    "order",
    [
        lambda side: cuda.current_stream().wait_stream(side),
        lambda side: cuda.current_stream().wait_event(side.record_event()),
        lambda side: side.record_event(cuda.Event(blocking=True)).synchronize(),
        lambda side: side.record_event().wait(),
        lambda side: side.synchronize(),
        lambda side: cuda.synchronize(),
    ],
)
def test_each_way_to_wait_for_a_stream(order):
    side = cuda.Stream()
    x = late_ones(side)
    order(side)
    assert x.sum().item() == 4


@needs_cuda
def test_events():
    start, end = cuda.Event(enable_timing=True), cuda.Event(enable_timing=True)
    assert start.query() and start.device is None and start.cuda_event == 0
    start.synchronize()
    start.wait()
    with pytest.raises(ValueError, match="recorded"):
        start.elapsed_time(end)
    start.record()
    delay(cuda.current_stream(), 0.03)
    with held(cuda.current_stream()):
        end.record()
        assert not end.query()
        with pytest.raises(RuntimeError, match="must be done"):
            start.elapsed_time(end)
    end.synchronize()
    assert end.query() and start.elapsed_time(end) >= 29
    with pytest.raises(ValueError, match="enable_timing"):
        start.elapsed_time(cuda.current_stream().record_event())


@needs_cuda
@pytest.mark.parametrize(
    "call, error",
    [
        (lambda: cuda.Stream("cpu"), ValueError),
        (lambda: cuda.Stream(device=99), RuntimeError),
        (lambda: cuda.Stream(1.5), TypeError),
        (lambda: cuda.Stream(0, device=0), TypeError),
        (lambda: cuda.Stream(priority="high"), TypeError),
        (lambda: cuda.stream(0), TypeError),
        (lambda: cuda.Stream().wait_stream(None), TypeError),
        (lambda: cuda.Stream().wait_event(cuda.Stream()), TypeError),
        (lambda: cuda.Event().record("cuda"), TypeError),
        (lambda: cuda.Event().elapsed_time(None), TypeError),
        (lambda: cuda.Event(interprocess=True), NotImplementedError),
        (lambda: flow.ones(1).record_stream(cuda.Stream()), RuntimeError),
        (lambda: flow.ones(1).cuda().record_stream(None), TypeError),
        (lambda: flow.ones(1).cuda().pin_memory(), RuntimeError),
        (lambda: flow.ones(1, device="cuda", pin_memory=True), RuntimeError),
        (lambda: flow.ones(1).expand(2**57).pin_memory(), flow.OutOfMemoryError),
    ],
)
def test_refusals(call, error):
    with pytest.raises(error):
        call()
    assert cuda.current_stream() == cuda.default_stream()


@needs_cuda
@pytest.mark.parametrize("how", ["record_stream", "dropped in the block"])
def test_memory_is_not_reused_while_another_stream_reads_it(how):
    side, total = cuda.Stream(), flow.zeros((), device="cuda")
    inputs = [flow.ones(1000, device="cuda")]
    total.copy_(inputs[0].sum() * 0)
    cuda.synchronize()
    with held(side):
        with side:
            total.copy_(inputs[0].sum())
            if how == "record_stream":
                inputs[0].record_stream(side)
            else:
                inputs.clear()
        inputs.clear()
        assert flow.full((1000,), 7.0, device="cuda").sum().item() == 7000
    side.synchronize()
    assert total.item() == 1000


@needs_cuda
def test_memory_that_is_held_back_is_bounded_and_comes_back():
    gc.collect()
    cuda.synchronize()
    side, before = cuda.Stream(), cuda.memory_allocated()
    delay(side, 2)
    for _ in range(6):
        flow.empty(100 << 20, dtype=flow.uint8, device="cuda").record_stream(side)
        assert cuda.memory_allocated() - before <= (256 + 100) << 20
    cuda.synchronize()
    assert cuda.memory_allocated() == before


@needs_cuda
def test_backward_waits_for_the_stream_of_its_forward_pass():
    side, w = cuda.Stream(), flow.ones(4, device="cuda", requires_grad=True)
    x = late_ones(side)
    with side:
        loss = (w * x).sum()
    loss.backward()
    assert w.grad.tolist() == [1] * 4


@needs_cuda
def test_the_stream_of_a_forward_pass_waits_for_backward():
    side, w = cuda.Stream(), flow.ones(4, device="cuda", requires_grad=True)
    x = late_ones(side)
    with side:
        loss = (w * x).sum()
    delay(cuda.current_stream())
    loss.backward()
    with side:
        x.fill_(5)
    side.synchronize()
    assert w.grad.tolist() == [1] * 4


@needs_cuda
def test_a_deferred_check_is_collected_from_its_own_stream():
    side, x = cuda.Stream(), flow.ones(2, device="cuda")
    index = flow.tensor([2], device="cuda")
    cuda.synchronize()
    with pytest.raises(IndexError, match="out of bounds"), cuda.deferred_checks(), side:
        delay(side)
        x[index]
    with pytest.raises(IndexError, match="out of bounds"), cuda.deferred_checks(), side:
        delay(side)
        x[index]


@needs_cuda
def test_stream_zero_can_be_current():
    with cuda.ExternalStream(STREAM_ZERO):
        x = flow.from_dlpack(flow.ones(3, device="cuda")) + 1
    assert x.tolist() == [2, 2, 2]


@needs_cuda
def test_pinning():
    array = np.arange(6.0).reshape(2, 3).T
    x = flow.from_numpy(array)
    pinned = x.pin_memory()
    assert_same(pinned, array)
    assert pinned.is_pinned() and pinned[1:].is_pinned() and pinned.pin_memory() is pinned
    assert not any(t.is_pinned() for t in (x, pinned.clone(), pinned.cuda()))
    for made in (
        flow.empty(2, pin_memory=True), flow.tensor([1, 2], pin_memory=True),
        flow.ones_like(x, pin_memory=True), x.new_tensor([1], pin_memory=True),
        flow.rand(2, pin_memory=True, requires_grad=True),
    ):  # fmt: skip
        assert made.is_pinned() and made.is_leaf
    del pinned, made
    cuda.empty_cache()


@needs_cuda
def test_copies_with_pinned_memory_are_only_queued():
    source, target = flow.arange(1000).pin_memory(), flow.zeros(1000, dtype=flow.int64).pin_memory()
    source.cuda() * 2
    with held(cuda.current_stream()):
        target.copy_(source.cuda(non_blocking=True) * 2, non_blocking=True)
        assert not target.any()
    cuda.current_stream().synchronize()
    assert_same(target, np.arange(1000) * 2)


@needs_cuda
def test_pinned_memory_is_not_reused_before_its_copy():
    flow.ones(1000, pin_memory=True).cuda()
    delay(cuda.current_stream())
    x = flow.ones(1000, pin_memory=True).to("cuda", non_blocking=True)
    other = flow.zeros(1000, pin_memory=True)
    assert (x.sum().item(), other.sum().item()) == (1000, 0)


@needs_cuda
def test_many_queued_copies_are_released_on_a_small_stack():
    code = """
import threading, oneflow as flow, cuda_driver
def work():
    sources, x = [flow.ones(1, pin_memory=True) for _ in range(300)], flow.zeros(1, device="cuda")
    with cuda_driver.held(flow.cuda.current_stream()):
        while sources:
            x.copy_(sources.pop(), non_blocking=True)
    print(x.item())
threading.stack_size(64 << 10)
threading.Thread(target=work).start()
"""
    assert run_python(code, env=clean_environment()) == "1.0"


@needs_cuda
def test_copies_with_other_memory_wait_even_if_non_blocking():
    source = flow.ones(4)
    delay(cuda.current_stream())
    x = source.cuda(non_blocking=True)
    source.zero_()
    assert x.tolist() == [1] * 4
    assert late_ones(cuda.current_stream()).to("cpu", non_blocking=True).tolist() == [1] * 4
