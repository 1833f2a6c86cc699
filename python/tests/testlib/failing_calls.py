"""Runs every op with each of its allocations, or each of its CUDA calls, failed in turn.

The op must raise or give its result, leak nothing, and work the next time. It is tried on local
tensors, with a backward pass, and on global tensors. test_failing_calls.py starts this script.
Of a long call it tries a seeded slice of the turns, unless ONEFLOW_TEST_ALL_TURNS=1.
"""

import ctypes
import functools
import gc
import os
import random
import sys
import warnings
from dataclasses import replace

import oneflow as flow

from calls import Scope, attempt, backward_pass, names_for, state_of, valid_calls
from rank_support import emulator

FLAVORS = [{}, {"requires_grad": True}, {"sbp": "flow.sbp.split(0)"}]


class HostFaults:
    """Needs failing_malloc.cpp preloaded, and PYTHONMALLOC=malloc to reach Python's own objects."""

    errors = MemoryError

    def __init__(self):
        self.process = process = ctypes.PyDLL(None)
        process.CallFailing.argtypes = [ctypes.c_int64, ctypes.c_void_p, *[ctypes.py_object] * 3]
        process.CallFailing.restype = ctypes.c_void_p

    def run(self, turn, function):
        # As a py_object, the result would keep one reference too many.
        address = self.process.CallFailing(
            turn, self.process.PyObject_Call, function.func, function.args, function.keywords
        )
        result = ctypes.cast(address, ctypes.py_object).value
        self.process.Py_DecRef(ctypes.c_void_p(address))
        return result

    def has_struck(self):
        return self.process.HasStruck()

    def memory_in_use(self):
        sys._clear_type_cache()
        return self.process.LiveBlocks()


class DeviceFaults:
    errors = RuntimeError
    memory_in_use = staticmethod(flow.cuda.memory_allocated)

    def __init__(self):
        self.fail_call, self.left = emulator().EmulatorFailCall, -1

    def run(self, turn, function):
        self.fail_call(turn)
        try:
            return function()
        finally:
            self.left = self.fail_call(-1)

    def has_struck(self):
        return self.left < 0


def outcome_of(scope, result):
    """The values of the results, and of the arguments and their gradients."""
    results = result if isinstance(result, tuple | list) else [result]
    tensors = [*results, *scope.tensors, *map(flow._C._get_grad, scope.tensors)]
    return [state_of(each) for each in tensors if isinstance(each, flow.Tensor)]


def check_written(scope, expected, faults):
    """An op in place may fail after its write. That must be whole, and have no stale history."""
    assert [state_of(each)[0] for each in scope.tensors] == expected, "a write is wrong"
    # On a GPU only the wait fails after the write, and then the whole device is lost.
    if scope.tensors[0].requires_grad and isinstance(faults, HostFaults):
        error = attempt(backward_pass(scope.tensors[0]))[1]
        assert "failed after it had written" in str(error), f"after a write, {error!r}"


def turns_of(call):
    """Ever further apart, since the time of all of them grows with the square of their number."""
    rng, turn = random.Random(str(call)), 0
    while True:
        yield turn
        turn += 1 if os.environ.get("ONEFLOW_TEST_ALL_TURNS") else rng.randint(1, 1 + turn // 2)


def try_each_turn(call, names, faults):
    """Returns how many turns ended in an error."""

    def run(wrap):
        flow.manual_seed(0)
        scope = Scope(call, names)
        before = outcome_of(scope, None)
        result, error = attempt(functools.partial(wrap, scope.ready()))
        if error is not None and call.sample.op.mutates and outcome_of(scope, None) != before:
            return before, check_written(scope, expected_arguments, faults) or before, error
        if error is None and call.requires_grad:
            before = outcome_of(scope, None)
            error = attempt(functools.partial(wrap, backward_pass(result)))[1]
        return before, outcome_of(scope, None if error else result), error

    scope = Scope(call, names)
    flow.manual_seed(0)
    attempt(scope.run)
    expected_arguments = [state_of(each)[0] for each in scope.tensors]
    _, expected, error = run(lambda function: function())
    if error is not None:
        return 0  # The op does not take this flavor.
    failures = 0
    for turn in turns_of(call):
        struck = []

        def wrap(function, turn=turn, struck=struck):
            try:
                return faults.run(turn, function)
            finally:
                struck.append(faults.has_struck())

        before, after, error = run(wrap)
        if error is None:
            assert after == expected or "empty" in call.sample.op.name, f"turn {turn} is wrong"
        else:
            assert any(struck), f"after a failure, {error!r}"
            assert isinstance(error.__cause__ or error, faults.errors), f"turn {turn}: {error!r}"
            assert after == before, f"turn {turn} changed an argument"
            failures += 1
        if not any(struck):
            return failures


def check(call, names, faults):
    # A leak grows with every round, and a cache only with the first few.
    for _ in range(8):
        gc.collect()
        before = faults.memory_in_use()
        failures = try_each_turn(call, names, faults)
        gc.collect()
        # NumPy itself leaks when it cannot make an `__array_struct__`.
        if (growth := faults.memory_in_use() - before) <= 0 or "np." in str(call):
            return failures
    raise AssertionError(f"each round leaks: the last by {growth}")


def main(device):
    warnings.simplefilter("ignore")
    names, faults = names_for(device), HostFaults() if device == "cpu" else DeviceFaults()
    # A group's record is never freed. CPython does not survive every failure in a Python function.
    left_out = "new_group", "_new_group_of_members", "_record_function"
    valid = [call for call in valid_calls(names).values() if call.sample.op.name not in left_out]
    calls = [replace(call, **flavor) for call in valid for flavor in FLAVORS]
    gc.freeze()
    failures = 0
    for call in calls:
        try:
            failures += check(call, names, faults)
        except AssertionError as error:
            print(f"{error}: {call}", file=sys.stderr, flush=True)
    print(failures, "failures in", len(calls), "calls")


if __name__ == "__main__":
    main(*sys.argv[1:])
