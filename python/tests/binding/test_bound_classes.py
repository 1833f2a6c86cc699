"""The classes that pybind11 binds: groups, placements, SBPs, nodes, streams and events."""

import copy
import gc
import inspect
import os
import pickle
import traceback
import weakref
from unittest import mock

import oneflow as flow
import pytest

from support import run_python

VALUES = {
    "oneflow.comm.Group": lambda: flow.comm.new_group([0]),
    "oneflow.comm.Work": lambda: flow.comm.barrier(async_op=True),
    "oneflow.placement": lambda: flow.placement("cpu", [0]),
    "oneflow.sbp.sbp": lambda: flow.sbp.split(0),
    "oneflow.autograd.Node": lambda: (flow.ones(2, requires_grad=True) * 2).grad_fn,
}


@pytest.fixture(params=VALUES)
def value(request):
    return VALUES[request.param]()


def run_checked(program):
    run_python("import oneflow as flow\n" + program, env=os.environ | {"PYTHONMALLOC": "debug"})


@pytest.mark.parametrize("name", VALUES)
def test_a_class_has_its_public_name(name):
    cls = type(VALUES[name]())
    assert f"{cls.__module__}.{cls.__qualname__}" == name
    assert pickle.loads(pickle.dumps(cls)) is cls
    assert (type(cls), cls.__bases__) == (type, (object,))


def test_a_class_is_final_and_immutable(value):
    with pytest.raises(TypeError, match="not an acceptable base type"):
        type("Derived", (type(value),), {})
    with pytest.raises(TypeError, match="immutable type"):
        type(value).extra = 1
    with pytest.raises(AttributeError, match="no attribute 'extra'"):
        value.extra = 1
    for other in VALUES.values():
        with pytest.raises(TypeError, match="__class__ assignment"):
            value.__class__ = type(other())


def test_a_property_is_read_only():
    with pytest.raises(AttributeError, match=r"'type' of 'oneflow\.placement' .* not writable"):
        flow.placement("cpu", [0]).type = "cuda"


def test_an_empty_instance_cannot_be_created(value):
    cls = type(value)
    for create in (cls, lambda: cls.__new__(cls), lambda: object.__new__(cls)):
        with pytest.raises(TypeError):
            create()


def test_a_second_init_changes_nothing(value):
    before = repr(value)
    value.__init__("cuda", [0])
    assert repr(value) == before


def test_comparison_with_another_type_is_left_to_that_type(value):
    assert value == mock.ANY
    assert value not in (None, 0, mock.Mock(spec=type(value)))
    with pytest.raises(TypeError, match="not supported"):
        sorted([value, value])


@pytest.mark.parametrize("protocol", range(2, pickle.HIGHEST_PROTOCOL + 1))
def test_only_placements_and_sbps_can_be_pickled(value, protocol):
    if isinstance(value, flow.placement | flow.sbp.sbp):
        assert pickle.loads(pickle.dumps(value, protocol)) == copy.copy(value) == value
    else:
        with pytest.raises(TypeError, match="cannot pickle"):
            pickle.dumps(value, protocol)


def test_the_constructors_of_a_placement_behave_as_python_functions():
    assert str(inspect.signature(flow.placement)) == "(type, ranks)"
    assert pickle.loads(pickle.dumps(flow.placement.all))("cpu") == flow.placement("cpu", [0])
    with pytest.raises(TypeError, match="missing required argument 'ranks'"):
        flow.placement("cpu")


def test_an_error_has_its_cpp_frames():
    for call, file in [
        (lambda: flow.placement("tpu", [0]), "placement.cpp"),
        (lambda: flow.cuda.Event(interprocess=True), "event.cpp"),
    ]:
        with pytest.raises(RuntimeError) as caught:
            call()
        assert any(frame.filename.endswith(file) for frame in traceback.extract_tb(caught.tb))


def test_a_node_prints_its_name():
    y = flow.ones(2, requires_grad=True) * 2
    assert repr(y.grad_fn) == str(y.grad_fn) == "<MulBackward>"
    assert repr(y.grad_fn.next_functions[0]) == "(<AccumulateGrad>, 0)"
    assert repr(y).endswith("grad_fn=<MulBackward>)")


def test_nodes_are_equal_when_they_are_the_same_op():
    x = flow.ones(2, requires_grad=True)
    y, z = x * 2, x * 2
    assert len({y.grad_fn, y.grad_fn, z.grad_fn, (y + 1).grad_fn.next_functions[0][0]}) == 2


def test_a_released_node_frees_its_graph():
    def hook(grad):
        return None

    y = flow.ones(2, requires_grad=True) * 2
    y.register_hook(hook)
    node, alive = y.grad_fn, weakref.ref(hook)
    del y, hook
    gc.collect()
    assert alive() is not None
    del node
    assert alive() is None


def test_a_finalizer_may_ask_for_a_node_while_one_is_freed():
    run_checked("""
x, seen = flow.ones(2, requires_grad=True), []
class Hook:
    __call__ = __del__ = lambda self: seen.append((x + 1).grad_fn)
y = x * 2
y.register_hook(Hook())
node = y.grad_fn
del y, node
assert repr([*seen, (x * 2).grad_fn]) == "[<AddBackward>, <MulBackward>]", seen""")


def test_streams_and_events_cannot_be_mistaken_for_each_other():
    run_checked("""
import contextlib, pickle, sys
from unittest import mock
stream, event = flow._C._Stream(0), flow.cuda.Event()
for misuse in (
    lambda: setattr(stream, "__class__", flow._C._Event),
    lambda: type("Both", (flow.cuda.Stream, flow.cuda.Event), {}),
    lambda: flow.cuda.Event.__new__(flow.cuda.Event).query(),
    lambda: event.elapsed_time(mock.Mock(spec=flow.cuda.Event)),
    lambda: pickle.dumps(event, 0),
):
    with contextlib.suppress(TypeError):
        misuse()
        sys.exit(f"line {misuse.__code__.co_firstlineno} raised nothing")""")


def test_the_classes_work_while_the_interpreter_exits():
    run_checked("""
import contextvars, os
g = flow.ones(2, placement=flow.placement("cpu", [0]), sbp=flow.sbp.split(0))
class Last:
    def __del__(self, g=g, y=flow.ones(2, requires_grad=True) * 2, exit=os._exit, repr=repr):
        works = repr([y.grad_fn, y.grad_fn]) and g.sbp == g.sbp and g.placement.type == "cpu"
        exit(0 if works else 1)
contextvars.ContextVar("last").set(Last())
raise SystemExit(1)""")


@pytest.mark.parametrize(
    "cls", [*(type(make()) for make in VALUES.values()), flow._C._Stream, flow._C._Event]
)
def test_none_as_self_is_an_error(cls):
    needs_no_value = ("__new__", "__call__", "all")
    members = {name: each for name, each in vars(cls).items() if name not in needs_no_value}
    calls = [getattr(each, "fget", each) for each in members.values()]
    assert any(map(callable, calls))
    for call in filter(callable, calls):
        with pytest.raises((TypeError, RuntimeError)):
            call(None)
