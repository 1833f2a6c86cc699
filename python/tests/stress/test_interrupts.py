"""Ctrl-C stops a long op that makes a new tensor, and never leaves a write half done."""

import signal

import oneflow as flow
import pytest


class Interrupted(Exception):
    pass


@pytest.fixture
def interrupt_soon():
    """The signal comes after some of the processor's time, so it lands inside the op."""

    def handler(*_):
        raise Interrupted

    before = signal.signal(signal.SIGPROF, handler)
    yield lambda seconds=0.02: signal.setitimer(signal.ITIMER_PROF, seconds)
    signal.setitimer(signal.ITIMER_PROF, 0)
    signal.signal(signal.SIGPROF, before)


def frames_of(error):
    return [str(entry.path) for entry in error.traceback]


# Each would take from a second to hours. Operands that are slow to make are made before the timer
# starts, or the signal could arrive between two ops.
@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize(
    "call",
    [
        "ones(2**44).sum()",
        "ones(2**22, 2**22).var(1)",
        "ones(2**22, 2**22).amax(0)",
        "ones(2**30).sin()",
        "ones(2**30).double()",
        "ones(2**30).cumsum(0)",
        "ones(2**18, 2**12).softmax(1)",
        "flow.nn.functional.layer_norm(ones(2**18, 2**12), [2**12])",
        "flow.randn(2**30)",
        "flow.moving_reduce(ones(2**30), 100, 'var', 0)",
        "flow.group_reduce(ones(2**20, 2**20), flow.arange(2**20) % 3, 'var', 0)",
        "ones(2**20, 2**16, dtype=flow.int32).median(1)",
        "ones(2**44).histc(3, 0, 1)",
        "flow.nn.functional.conv1d(ones(1, 2**19), ones(1, 1, 2**17))",
        "flow.nn.functional.max_pool1d(ones(1, 2**19), 2**17, 1)",
        "flow.nn.functional.conv1d(ones(1, 2**20), ones(2, 1, 2**12))",
        "flow.nn.functional.scaled_dot_product_attention(*[ones(2**16, 1)] * 3)",
        "square @ square",
        "integers @ integers",
        "shuffled.sort()",
        "ones(2**40, dtype=flow.uint8).bincount()",
        "ones(2).long().scatter_add(0, *[ones(2**36, dtype=flow.int64)] * 2)",
    ],
)
def test_a_long_op_is_interrupted(call, threads, interrupt_soon, restore_threads):
    flow.set_num_threads(threads)
    names = {"flow": flow, "ones": lambda *size, **options: flow.ones((), **options).expand(size)}
    if "square" in call:
        names["square"] = flow.ones(5000, 5000)
    if "integers" in call:
        names["integers"] = flow.ones(5000, 5000, dtype=flow.int32)
    if "shuffled" in call:
        names["shuffled"] = flow.arange(2**25).mul_(2654435761 << 20)
    interrupt_soon()
    with pytest.raises(Interrupted) as caught:
        eval(call, names)
    assert any(name.endswith(".cpp") for name in frames_of(caught))
    assert flow.ones(2**20).sum() == 2**20


def test_a_write_in_place_runs_to_its_end(interrupt_soon):
    x = flow.full((2**25,), 1e300, dtype=flow.float64)
    interrupt_soon(0.005)
    with pytest.raises(Interrupted):
        x.fmod_(3e290)
        while True:
            pass
    assert x.amax() < 3e290
