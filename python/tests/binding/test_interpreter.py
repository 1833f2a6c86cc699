"""The binding among finalizers, signals, the collector and imports. Any of these could crash."""

import gc
import os
import weakref

import oneflow as flow
import pytest

from support import run_python

PRELUDE = """
import gc, signal, sys, oneflow as flow
def collect_at_the_next_allocation(finalizer):
    gc.collect()
    garbage = type("Garbage", (), {"__del__": lambda self: finalizer()})()
    garbage.itself = garbage
    del garbage
    gc.set_threshold(1)
def expect(error, call):
    try:
        call()
    except error as caught:
        return caught
    raise AssertionError(f"no {error}")
"""
PROGRAMS = {
    "an op runs after the modules are gone": """
import contextvars
class Last:
    def __del__(self, x=flow.ones(2)):
        x * 2
contextvars.ContextVar("last").set(Last())""",
    "a long chain of imports is freed": """
x = flow.ones(3)
for _ in range(100_000):
    x = flow.from_dlpack(x)
del x""",
    "a finalizer rebinds the tensor whose shape is being read": """
x, kept = flow.ones([1] * 29 + [5]), []
def rebind():
    x.data = flow.zeros(2)
    kept.append(flow.ones([1] * 29 + [9]))
x.shape
collect_at_the_next_allocation(rebind)
assert x.shape[-1] in (5, 2)""",
    "a finalizer asks for the tensor that is being returned": """
x, seen = flow.ones(2, requires_grad=True), []
x.sum().backward()
without_spare_objects = [flow.ones(1) for _ in range(40)]
collect_at_the_next_allocation(lambda: seen.append(x.grad))
grad = x.grad
gc.collect()
assert grad is seen[0]""",
    "a repr empties the list that is being described": """
import numpy as np
class Meddler(np.float32):
    __repr__ = lambda self: outer.clear() or "meddler"
outer = [[Meddler(1), 2, 3]]
expect(TypeError, lambda: flow.sum(outer))""",
    "a signal handler looks at the lists that tolist is filling": """
def look(*_):
    [each[-1] for each in gc.get_objects() if type(each) is list and len(each) == 500_000]
x = flow.ones(500_000, 1)
signal.signal(signal.SIGALRM, look)
signal.setitimer(signal.ITIMER_REAL, 0.003)
assert x.tolist()[-1] == [1]""",
    "Ctrl-C comes while an index is read": """
class Interrupted:
    def __index__(self):
        raise KeyboardInterrupt
expect(KeyboardInterrupt, lambda: flow.ones(3)[Interrupted()])""",
    "Ctrl-C comes while OpenBLAS is looked for": """
from oneflow import _libraries
find, _libraries.find = _libraries.find, lambda name: signal.default_int_handler(2, None)
x = flow.ones(2, 2)
expect(KeyboardInterrupt, lambda: x @ x)
_libraries.find = find
assert (x @ x).sum() == 8""",
    "a deleter in Python runs while an exception is on its way": """
import ctypes, struct
freed, value = [], ctypes.c_float(1)
deleter = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(freed.append)
fields = ctypes.addressof(value), 1, 0, 0, 2, 32, 1, 0, 0, 0, 0
managed = struct.pack("PiiibbhPPqPP", *fields, ctypes.cast(deleter, ctypes.c_void_p).value)
wrap = ctypes.pythonapi.PyCapsule_New
wrap.restype = ctypes.py_object
expect(IndexError, lambda: flow.from_dlpack(wrap(managed, b"dltensor", None)).sum(5))
assert len(freed) == 1""",
    "the package is imported again by another path": """
import importlib
x = flow.ones(3)
for name in [name for name in sys.modules if name.startswith("oneflow")]:
    del sys.modules[name]
sys.path.insert(0, flow.__path__[0] + "/..")
assert "only once" in str(expect(ImportError, lambda: importlib.import_module("oneflow")))
assert x.sum().item() == 3""",
    "the package is imported again by the same path": """
for name in [name for name in sys.modules if name.startswith("oneflow")]:
    del sys.modules[name]
import oneflow
assert oneflow.Tensor is flow.Tensor and oneflow.ones(3).sum().item() == 3""",
}


@pytest.mark.parametrize("program", PROGRAMS)
def test_all_is_well_when(program):
    run_python(PRELUDE + PROGRAMS[program], env=os.environ | {"PYTHONMALLOC": "debug"})


@pytest.mark.parametrize("before", ["", "import oneflow"])
def test_a_subinterpreter_is_refused(before):
    pytest.importorskip("_testcapi")
    run_python(f"""
import _testcapi
{before}
assert _testcapi.run_in_subinterp('''
try:
    import oneflow
except ImportError as error:
    assert "main interpreter" in str(error) or "subinterpreters" in str(error)
else:
    raise AssertionError
''') == 0
import oneflow
assert oneflow.ones(3).sum().item() == 3""")


def test_a_cycle_through_a_named_result_is_collected():
    def make():
        result = flow.ones(2, 2, requires_grad=True).max(0)
        result.values.register_hook(lambda grad: result and None)
        return weakref.ref(result.values)

    values = make()
    gc.collect()
    assert values() is None


def test_a_hooks_exception_keeps_its_own_context():
    def hook(grad):
        try:
            raise KeyError
        except KeyError:
            raise ValueError  # noqa: B904

    x = flow.ones(1, requires_grad=True)
    x.register_hook(hook)
    try:
        raise ZeroDivisionError
    except ZeroDivisionError:
        with pytest.raises(ValueError) as caught:
            x.backward()
    assert type(caught.value.__context__) is KeyError
