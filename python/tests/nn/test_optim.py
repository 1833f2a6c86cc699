"""What optimizers promise beyond PyTorch's numbers, which parity/test_torch_optim.py compares."""

import oneflow as flow
import pytest
from oneflow import nn, optim


@pytest.mark.parametrize("dtype", [flow.float16, flow.bfloat16, flow.float64], ids=str)
def test_a_strided_parameter_of_any_dtype_is_updated(dtype, device):
    start = (flow.arange(3000, device=device) % 50).to(dtype).view(30, 100).T
    param = nn.Parameter(start.clone())
    optimizer = optim.SGD([param], lr=2, momentum=0.5)
    for _ in range(2):
        param.grad = flow.ones_like(param)
        optimizer.step()
    assert not param.is_contiguous() and param.equal(start - 2 - 3)


def test_a_step_invalidates_the_graphs_that_saved_its_parameter(x):
    loss = x.square().sum()
    loss.backward(retain_graph=True)
    optim.Adam([x]).step()
    with pytest.raises(RuntimeError, match="modified by an inplace"):
        loss.backward()


def test_a_bad_option_in_one_group_stops_the_step_of_all(x, w):
    optimizer = optim.AdamW([{"params": x}, {"params": w}])
    (x * w).sum().backward()
    optimizer.param_groups[1]["lr"] = float("nan")
    with pytest.raises(ValueError, match="lr must not be negative, but got nan"):
        optimizer.step()
    assert x.tolist() == [1, 2, 3] and not any(optimizer.state.values())


def test_the_state_of_another_model_is_refused(x):
    other = flow.ones(2, requires_grad=True)
    other.grad, optimizer = flow.ones(2), optim.RMSprop([other])
    optimizer.step()
    with pytest.raises(ValueError, match=r"square_avg of parameter 0 has shape \[2\]"):
        optim.RMSprop([x]).load_state_dict(optimizer.state_dict())


def test_the_state_follows_a_module_that_is_converted(device):
    layer = nn.Linear(2, 2)
    optimizer = optim.Adam(layer.parameters())
    for where, dtype in ("cpu", flow.float32), (device, flow.float64):
        layer.to(where, dtype)(flow.ones(2, device=where, dtype=dtype)).sum().backward()
        optimizer.step()
    state = optimizer.state[layer.bias]
    assert (state["step"], state["exp_avg"].dtype) == (2, flow.float64)


@pytest.mark.parametrize(
    "params, message",
    [(lambda x: [], "empty"), (lambda x: [x, x], "twice"), (lambda x: [x * 2], "leaf")],
)
def test_wrong_parameters_are_refused(params, message, x):
    with pytest.raises(ValueError, match=message):
        optim.SGD(params(x))


def test_a_state_dict_stays_consistent_and_fits_only_its_algorithm(x):
    group, x.grad = {"params": [x]}, flow.ones_like(x)
    adam, adamw = optim.Adam([group]), optim.AdamW([x])
    adam.step()
    state, before, group["lr"] = adam.state_dict(), x.tolist(), 0
    adam.step()
    assert (state["state"][0]["step"], x.tolist()) == (2, before)
    adamw.load_state_dict(state)
    assert adamw.param_groups[0]["decoupled_weight_decay"]
    with pytest.raises(ValueError, match="not of a RMSprop"):
        optim.RMSprop([x]).load_state_dict(state)


def test_a_scheduler_can_jump_to_an_epoch(x):
    scheduler = optim.lr_scheduler.StepLR(optim.SGD([x], 1), 2, 0.5)
    for epoch, rate in (7, 0.125), (2, 0.5):
        scheduler.step(epoch)
        assert scheduler.get_last_lr() == [rate]
