"""Module's bookkeeping. parity/test_torch_modules.py compares each layer with PyTorch's."""

import copy
import pickle
from collections import OrderedDict

import oneflow as flow
import pytest
from oneflow import nn

from support import run_python


class Tied(nn.Module):
    def __init__(self):
        super().__init__()
        self.embed = nn.Embedding(5, 3)
        self.blocks = nn.ModuleList([nn.Sequential(nn.Linear(3, 3), nn.BatchNorm1d(3))])
        self.head = nn.Linear(3, 5, bias=False)
        self.head.weight = self.embed.weight
        self.register_buffer("scratch", flow.zeros(2), persistent=False)

    def forward(self, tokens):
        return self.head(self.blocks[0](self.embed(tokens)))


def values(module):
    return {name: tensor.tolist() for name, tensor in module.state_dict().items()}


def test_modules_are_imported_at_their_first_use():
    assert (
        run_python("""
import sys, oneflow as flow
before = "oneflow.nn.modules" in sys.modules
from oneflow.nn import *
print(before, Linear is flow.nn.Linear, "Conv2d" in dir(flow.nn), init.__name__)
""")
        == "False True True oneflow.nn.init"
    )


def test_a_tied_weight_is_one_parameter_with_two_names():
    model = Tied()
    assert "head.weight" not in dict(model.named_parameters())
    assert "head.weight" in model.state_dict() and "scratch" not in model.state_dict()
    for other in (copy.deepcopy(model), pickle.loads(pickle.dumps(model))):
        assert other.head.weight is other.embed.weight is not model.embed.weight
        assert values(other) == values(model)


def test_converting_keeps_parameters_ties_gradients_and_integers(device):
    model = Tied()
    weight = model.head.weight
    model(flow.arange(4)).sum().backward()
    model.to(device, flow.float64)
    assert model.embed.weight is weight and weight.dtype == weight.grad.dtype == flow.float64
    counter = model.blocks[0][1].num_batches_tracked
    assert (counter.dtype, counter.device.type, counter.item()) == (flow.int64, device, 1)
    with pytest.raises(TypeError, match="floating-point"):
        model.to(flow.int32)
    with pytest.raises(RuntimeError):
        model.to("cuda:99")
    assert model(flow.arange(4, device=device)).dtype == flow.float64


@pytest.mark.parametrize(
    "change, message",
    [
        (lambda state: state.pop("blocks.0.1.running_var"), "Missing key.*running_var"),
        (lambda state: state.update(extra=flow.ones(1)), "Unexpected key.*extra"),
        (lambda state: state.update({"head.weight": flow.ones(3)}), "size mismatch for head"),
        (lambda state: state.update({"head.weight": 1}), "must be a Tensor"),
    ],
)
def test_a_state_dict_that_does_not_fit_changes_nothing(change, message):
    model, state = Tied(), Tied().state_dict()
    before = values(model)
    change(state)
    with pytest.raises(RuntimeError, match=message):
        model.load_state_dict(state)
    assert values(model) == before


def test_assigning_takes_the_tensors_and_keeps_a_tie():
    model, state = Tied(), Tied().double().state_dict()
    del state["head.weight"]
    assert model.load_state_dict(state, strict=False, assign=True) == (["head.weight"], [])
    assert model.head.weight is model.embed.weight
    assert model.head.weight.data_ptr() == state["embed.weight"].data_ptr()


def test_an_error_names_the_innermost_modules_path_once():
    with pytest.raises(ValueError, match="more than 1 value") as caught:
        Tied()(flow.tensor([1]))
    assert caught.value.__notes__[1:] == ["in module Tied.blocks.0.1 (BatchNorm1d)"]


def test_mistakes_in_a_subclass_are_named():
    class Early(nn.Module):
        def __init__(self):
            self.layer = nn.ReLU()

    class Broken(nn.Module):
        @property
        def width(self):
            return self.no_such_size

    with pytest.raises(AttributeError, match="super"):
        Early()
    with pytest.raises(AttributeError, match="no_such_size"):
        _ = Broken().width
    with pytest.raises(NotImplementedError, match="Broken does not define forward"):
        Broken()()
    with pytest.raises(TypeError, match="'weight' must be a Parameter"):
        nn.Linear(1, 1).weight = flow.ones(1, 1)


def test_forward_hooks_run_in_order_until_they_are_removed():
    layer = nn.Identity()
    layer.register_forward_pre_hook(lambda _, args: args[0] + 1)
    with layer.register_forward_hook(lambda _, args, result: result * 2):
        layer.register_forward_hook(lambda _, args, result: result + 10, prepend=True)
        assert layer(flow.zeros(())) == 22
    assert layer(flow.zeros(())) == 11


def test_backward_hooks_see_and_replace_gradients(x):
    layer, seen = nn.LeakyReLU(0.5), []
    layer.register_full_backward_pre_hook(lambda _, outputs: (outputs[0] * 4,))
    layer.register_full_backward_hook(
        lambda _, inputs, outputs: seen.append(outputs[0].tolist()) or (inputs[0] + 1,)
    )
    layer(-x).sum().backward()
    assert (seen, x.grad.tolist()) == ([[4] * 3], [-3] * 3)


def test_containers_behave_as_lists_and_dicts():
    a, b, c = nn.ReLU(), nn.Tanh(), nn.Linear(1, 1)
    items = nn.ModuleList([a, b])
    items.insert(0, c)
    del items[1]
    assert ([*items], [*items.state_dict()]) == ([c, b], ["0.weight", "0.bias"])
    named = nn.Sequential(OrderedDict(first=a, second=b, third=c))
    assert [name for name, _ in named[1:].named_children()] == ["second", "third"]
    table = nn.ParameterDict({"scale": flow.ones(2)})
    assert "scale" in table and isinstance(table.scale, nn.Parameter)
    with pytest.raises(TypeError, match="cannot hold a function"):
        nn.Sequential(lambda x: x)


def test_initializers_have_their_distributions():
    flow.manual_seed(0)
    weight = nn.Parameter(flow.empty(300, 200))
    assert nn.init.kaiming_normal_(weight).std().item() == pytest.approx(0.1, rel=0.02)
    assert nn.init.xavier_uniform_(weight).std().item() == pytest.approx(250**-0.5, rel=0.02)
    assert flow.allclose(nn.init.orthogonal_(weight).T @ weight, flow.eye(200), atol=1e-5)
    # Far in a normal tail, the mean is about a + 1 / a.
    assert nn.init.trunc_normal_(weight, a=10, b=20).mean().item() == pytest.approx(
        10.098, abs=0.01
    )


def test_clipping_scales_all_gradients_together(x, w):
    x.grad, w.grad = x.new_tensor([3, 0, 0]), w.new_tensor([0, 4, 0])
    assert nn.utils.clip_grad_norm_([x, w], 1) == 5
    assert (x.grad[0].item(), w.grad[1].item()) == pytest.approx((0.6, 0.8))
    w.grad[0] = flow.inf
    with pytest.raises(RuntimeError, match="is inf"):
        nn.utils.clip_grad_norm_([x, w], 1, error_if_nonfinite=True)
    assert x.grad[0].item() == pytest.approx(0.6)


def test_pytorchs_private_methods_can_be_extended():
    class Scaled(nn.Linear):
        extra = None

        def _apply(self, fn):
            self.cache = fn(self.cache)
            return super()._apply(fn)

        def _save_to_state_dict(self, destination, prefix, keep_vars):
            super()._save_to_state_dict(destination, prefix, keep_vars)
            destination[prefix + "gamma"] = destination.pop(prefix + "weight")

        def _load_from_state_dict(self, state, prefix, *rest):
            state[prefix + "weight"] = state.pop(prefix + "gamma")
            super()._load_from_state_dict(state, prefix, *rest)
            self.cache = self.weight.detach() * 2

    source, model = (nn.Sequential(Scaled(1, 1)) for _ in range(2))
    model.load_state_dict(source.state_dict())
    assert model.double()[0].cache.equal(source[0].weight.double() * 2)
    assert model[0].cache.dtype == flow.float64
    model[0].extra = nn.ReLU()
    assert [*model[0].children()] == [model[0].extra]


@pytest.mark.parametrize("loss", [nn.BCELoss(), nn.BCEWithLogitsLoss()], ids=str)
def test_binary_labels_never_broadcast(loss):
    with pytest.raises(ValueError, match="input's shape"):
        loss(flow.rand(3, 3), flow.ones(3))
