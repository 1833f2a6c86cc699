"""Attributes on tensors, and subclasses of Tensor."""

import copy
import gc
import pickle
import sys
import weakref
from pathlib import Path

import numpy as np
import oneflow as flow
import pytest


class Parameter(flow.Tensor):
    def __new__(cls, data, requires_grad=True):
        return flow.Tensor._make_subclass(cls, data, requires_grad)


class Tagged(flow.Tensor):
    __slots__ = ("tag",)


class Stateful(flow.Tensor):
    def __getstate__(self):
        return [self.count + 1]

    def __setstate__(self, state):
        (self.count,) = state


COPIERS = {
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
    "pickle": lambda x: pickle.loads(pickle.dumps(x)),
    "pickle 0": lambda x: pickle.loads(pickle.dumps(x, 0)),
}


def test_a_tensor_takes_attributes_and_passes_them_to_no_other():
    x = flow.ones(2)
    x.name = "x"
    assert vars(x) == {"name": "x"} and "name" in dir(x) and vars(x + 1) == {}
    del x.name
    assert not hasattr(x, "name")
    object.__setattr__(x, "name", "again")
    assert x.name == "again"
    del x
    assert vars(flow.ones(2)) == {}
    with pytest.raises(AttributeError):
        flow.ones(2).shape = (2,)


@pytest.mark.parametrize("dicts_of", [lambda x: [vars(x)], gc.get_referents])
def test_a_dict_that_outlives_its_tensor_belongs_to_no_other(dicts_of):
    for each in dicts_of(flow.ones(2)):
        if isinstance(each, dict):
            each["name"] = "stale"
    assert not any(hasattr(x, "name") for x in flow.ones(40))


def test_the_collector_ignores_a_tensor_without_attributes():
    x = flow.ones(2)
    x.grad = None
    pickle.dumps(x)
    assert not gc.is_tracked(x)


def test_a_parameter_is_a_leaf_that_shares_memory_and_trains(x):
    data = x * 1
    p = Parameter(data)
    assert (type(p), p.is_leaf, p.requires_grad) == (Parameter, True, True)
    assert p.data_ptr() == data.data_ptr() and not Parameter(data, False).requires_grad
    (p * flow.stack([p, p])).sum().backward()
    with flow.no_grad():
        p -= p.grad
    assert type(p) is Parameter and p.tolist() == [-3, -6, -9] and x.grad is None


def test_gradients_flow_through_as_subclass(x):
    y = x.as_subclass(Tagged)
    assert type(y) is Tagged and type(y.as_subclass(flow.Tensor)) is flow.Tensor
    (y * y).sum().backward()
    assert x.grad.tolist() == [2, 4, 6]
    assert flow.tensor(3).as_subclass(Tagged).item() == 3


@pytest.mark.parametrize("cls", [int, object, None, flow.FloatTensor, flow.Tensor.__base__])
def test_only_a_subclass_can_hold_a_tensor(cls):
    with pytest.raises(TypeError, match="subclass"):
        flow.ones(1).as_subclass(cls)
    with pytest.raises(TypeError, match="subclass"):
        flow.Tensor._make_subclass(cls, flow.ones(1))


@pytest.mark.parametrize("cls", [flow.Tensor, Tagged])
def test_no_instance_lacks_a_tensor(cls):
    with pytest.raises(TypeError):
        object.__new__(cls)


def test_an_instance_is_accepted_wherever_a_tensor_is():
    x, index = Tagged([1, 2, 3]), flow.tensor(1).as_subclass(Tagged)
    assert type(x) is Tagged and flow.is_tensor(x) and isinstance(x, flow.FloatTensor)
    results = [1 + x, flow.ones(3) < x, x[index], flow.cat([x, x]), x.data, flow.tensor([x, x]), *x]
    assert {type(each) for each in results} == {flow.Tensor}
    assert np.asarray(x).tolist() == [1, 2, 3] and x.sum(index - 1).item() == 6


def test_the_same_object_comes_back(w):
    x = Tagged([1, 2, 3])
    x.name = "x"
    assert all(y is x for y in (x.cpu(), x.add_(1), x.contiguous(), flow.neg(x, out=x), x.t_()))
    x.data = flow.zeros(3, 1, device=w.device)
    w.grad = x.squeeze_()
    assert w.grad is x and (type(x), x.name) == (Tagged, "x")


def test_a_dying_object_does_not_come_back():
    owner, seen = flow.ones(1), []

    class Spy:
        def __del__(self):
            seen.append(owner.grad)

    owner.grad = grad = Tagged([5])
    grad.tag = Spy()
    del grad
    assert type(seen[0]) is flow.Tensor and seen[0].item() == 5 and owner.grad is seen[0]


@pytest.mark.parametrize(
    "link",
    [
        lambda x: setattr(x, "me", x),
        lambda x: vars(x).update(me=x),
        lambda x: setattr(x, "__dict__", {"me": x}),
        lambda x: setattr(x, "__class__", type("Holder", (flow.Tensor,), {"me": x})),
    ],
)
@pytest.mark.parametrize("cls", [flow.Tensor, Stateful])
def test_a_cycle_is_collected(cls, link):
    x = cls(2)
    link(x)
    alive = weakref.ref(x)
    del x
    gc.collect()
    assert alive() is None


def test_instances_leak_no_reference_to_their_class():
    gc.collect()
    before = sys.getrefcount(Tagged)
    for _ in range(100):
        Tagged(1)
    after = sys.getrefcount(Tagged)
    assert after == before


def test_a_long_chain_is_freed_without_recursion():
    head = None
    for cls in [flow.Tensor, Tagged] * 50_000:
        link, head = head, cls()
        head.tag = link
    del head, link


@pytest.mark.parametrize("copier", COPIERS.values(), ids=COPIERS)
def test_a_copy_keeps_the_class_and_the_state(copier, x):
    p, tagged, stateful = Parameter(x), Tagged([1]), Stateful([1])
    p.names, x.names, tagged.tag, tagged.more, stateful.count = ["p"], ["x"], 1, 2, 3
    for original in (p, x):
        made = copier(original)
        assert (type(made), vars(made)) == (type(original), vars(original))
        assert (made.tolist(), made.requires_grad, made.is_leaf) == ([1, 2, 3], True, True)
        assert (made.names is original.names) == (copier is copy.copy)
    assert (copier(tagged).tag, copier(tagged).more, copier(stateful).count) == (1, 2, 4)


@pytest.mark.parametrize("name", ["deepcopy", "pickle"])
def test_a_copy_of_a_cycle_is_a_cycle(name):
    x = Tagged([1])
    x.me = x.tag = x
    made = COPIERS[name](x)
    assert made.me is made and made.tag is made and made is not x


def test_only_a_class_or_an_attribute_needs_version_3():
    x = flow.ones(1)
    assert vars(x) == {} and x.__reduce__()[1][0] == 1
    x.name = "x"
    assert x.__reduce__()[1][0] == Tagged().__reduce__()[1][0] == 3


def test_the_stored_sample_of_version_3():
    """Never write this file again: it stands for what users have stored."""

    class Unpickler(pickle.Unpickler):
        def find_class(self, module, name):
            return Parameter if module == "__main__" else super().find_class(module, name)

    with (Path(__file__).parents[1] / "data/tensors_v3.pickle").open("rb") as file:
        p, x = Unpickler(file).load()
    assert (type(p), p.tolist(), p.requires_grad, p.me is p) == (Parameter, [1.5, -2], True, True)
    assert (type(x), x.tolist(), vars(x)) == (flow.Tensor, [7], {"name": "steps"})


@pytest.mark.parametrize(
    "fields", [(), (Tagged,), (int, flow.ones(1)), (1, flow.ones(1)), (Tagged, 1)]
)
def test_a_damaged_field_of_version_3_is_refused(fields):
    with pytest.raises(pickle.UnpicklingError, match="damaged"):
        Tagged().__reduce__()[0](3, *fields)
