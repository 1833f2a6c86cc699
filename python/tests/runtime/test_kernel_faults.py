"""Faults that are found inside kernels: at once, and in flow.cuda.deferred_checks()."""

import inspect
import operator
import re
import threading
import traceback
from pathlib import Path

import oneflow as flow
import pytest

from support import run_python

ROOT = Path(__file__).parents[3]
DIVISIONS = [
    operator.floordiv,
    operator.mod,
    operator.ifloordiv,
    operator.imod,
    flow.fmod,
    lambda x, y: x.div_(y, rounding_mode="trunc"),
]


@pytest.fixture
def gpu(device):
    if device == "cpu":
        pytest.skip("needs --device=cuda")
    return device


def this_line():
    return inspect.currentframe().f_back.f_lineno


def test_a_bad_index_is_raised_at_its_line_and_the_program_goes_on(device):
    x, index = flow.ones(5, 2, device=device), flow.tensor([5], device=device)
    for _ in range(3):
        with pytest.raises(IndexError) as caught:
            x[index]
        assert str(caught.value) == "index 5 is out of bounds for dimension 0 with size 5"
        assert x[index - 1].sum().item() == 2
    frames = traceback.extract_tb(caught.tb)
    assert (frames[0].line, frames[-1].name) == ("x[index]", "Check")
    assert "OF_KERNEL_CHECK" in frames[-1].line


@pytest.mark.parametrize("divide", DIVISIONS)
def test_integer_division_by_zero(divide, device):
    x = flow.tensor([4, 5, 6], device=device)
    for divisor in (0, False, x - 5, flow.tensor(0), (x - 6).to(flow.uint8)):
        with pytest.raises(flow.DivisionByZeroError, match="integer division by zero") as caught:
            divide(x, divisor)
        assert isinstance(caught.value, RuntimeError) and isinstance(
            caught.value, ZeroDivisionError
        )
        assert x.tolist() == [4, 5, 6]
    assert divide(x[:0], 0).shape == (0,)


def test_an_assertion_names_its_place_and_values(device, capfd):
    index = flow.zeros(1000, dtype=flow.int64, device=device)
    index[[900, 300]] = flow.tensor([-1, 7])
    with pytest.raises(flow.KernelAssertionError) as caught:
        flow._C._example_gather(flow.ones(3, device=device), index)
    assert re.fullmatch(
        r"\[ASSERT\] oneflow/user/kernels/example/gather.h:\d+: Read: "
        r"Assertion '0 <= at && at < size' failed. at is 7, and size is 3 \(block 1, thread 44\)",
        str(caught.value),
    )
    assert capfd.readouterr().out == "gathering from 3 elements\n"


def test_the_example(device):
    source = (ROOT / "examples/kernel_assertion.py").read_text()
    lines = run_python(f"import sys; sys.argv[1:] = ['--device={device}']\n{source}").splitlines()
    assert [line[:8] for line in lines] == ["gatherin", "[ASSERT]", "gatherin", "[30.0, 1"]


def test_the_cpu_defers_nothing():
    with flow.cuda.deferred_checks(), pytest.raises(IndexError, match="size 1\n"):
        flow.ones(1)[[1]]


@pytest.mark.parametrize(
    "read",
    [
        flow.Tensor.item,
        flow.Tensor.cpu,
        flow.Tensor.__dlpack__,
        flow.nonzero,
        repr,
        lambda x: flow.cuda.synchronize(),
    ],
)
def test_a_deferred_fault_comes_at_the_next_read_and_names_its_origin(read, gpu):
    x, index = flow.ones(5, device=gpu), flow.tensor([5], device=gpu)
    with flow.cuda.deferred_checks():
        y, line = x.gather(0, index), this_line()
        y = y + x[index + 1]
        with pytest.raises(IndexError) as caught:
            read(y)
        assert x[index - 1].item() == 1
    assert str(caught.value) == (
        "index 5 is out of bounds for dimension 0 with size 5 "
        f"(a deferred check of gather at {__file__}:{line})"
    )


@pytest.mark.parametrize(
    "op, write",
    [
        ("__setitem__", lambda x, i: operator.setitem(x, i, i)),
        ("__setitem__", lambda x, i: operator.setitem(x[None], (i * 0, i), 9)),
        ("scatter_add_", lambda x, i: x.scatter_add_(0, i, i)),
        ("index_add_", lambda x, i: x.view(flow.float64).index_add_(0, i, i.double())),
        ("floor_divide_", lambda x, i: operator.ifloordiv(x, i - 5)),
    ],
)
def test_the_end_of_the_block_raises_and_the_target_is_untouched(op, write, gpu):
    x, index = flow.tensor([7, 8], device=gpu), flow.tensor([1, 5], device=gpu)
    fault = pytest.raises((IndexError, ZeroDivisionError), match=f"deferred check of {op} at ")
    with fault, flow.cuda.deferred_checks():
        write(x, index)
        x[index[:1]] = 3
    assert x.tolist() == [7, 3]
    with pytest.raises(IndexError, match="size 2\n"):
        x[index]


def test_many_deferred_checks(gpu):
    x, index = flow.ones(1, device=gpu), flow.zeros(1, dtype=flow.int64, device=gpu)
    with pytest.raises(IndexError, match="index 1 is"), flow.cuda.deferred_checks():
        for step in range(1200):
            x = x[index + 1 if step == 1100 else index]


def test_deferring_belongs_to_one_thread(gpu):
    x, index = flow.ones(1, device=gpu), flow.ones(1, dtype=flow.int64, device=gpu)
    seen = []

    def other_thread():
        seen.append(x.item())
        seen.append(str(pytest.raises(IndexError, lambda: x[index + 1]).value))

    with pytest.raises(IndexError, match="index 1 is"), flow.cuda.deferred_checks():
        x[index]
        thread = threading.Thread(target=other_thread)
        thread.start()
        thread.join()
    assert seen == [1, "index 2 is out of bounds for dimension 0 with size 1"]


def test_running_out_of_memory_gives_the_size(device):
    x = flow.ones(1, device=device)
    with pytest.raises(flow.OutOfMemoryError, match=f"tried to allocate {2**50} bytes"):
        x.expand(2**48) + 1
    assert (x + 1).item() == 2
