"""Optimizers and schedulers against PyTorch's, and the files that the two exchange."""

import argparse
import collections
import io
from pathlib import Path

import numpy as np
import oneflow as flow
import pytest
import safetensors.torch
import torch

from checkpoints import DTYPES

pytestmark = pytest.mark.filterwarnings("ignore")

OPTIMIZERS = """
    SGD(p,0.1) SGD(p,0.1,0.9,0.3,0.2) SGD(p,0.1,0.9,nesterov=True,maximize=True) Adam(p,0.1)
    Adam(p,0.1,(0.5,0.6),1e-2,0.2,True) AdamW(p,0.1,weight_decay=0.3,maximize=True) RMSprop(p)
    RMSprop(p,momentum=0.5,weight_decay=0.1) RMSprop(p,centered=True)
    RMSprop(p,0.1,0.8,0.1,0,0.5,True)
    Adadelta(p,0.5,0.7,weight_decay=0.1)
"""
SCHEDULERS = """
    StepLR(o,3,0.5) MultiStepLR(o,[0,2,2,7]) ExponentialLR(o,0.9) ConstantLR(o,0.5,8)
    LinearLR(o,0.1,0.7,9) PolynomialLR(o,9,2) LambdaLR(o,[abs,float]) MultiplicativeLR(o,float)
    CosineAnnealingLR(o,5,0.01) CosineAnnealingWarmRestarts(o,2,2)
    CosineAnnealingWarmRestarts(o,5,1,0.01) OneCycleLR(o,[1,2],14)
    OneCycleLR(o,1,None,2,7,anneal_strategy='linear',three_phase=True)
    SequentialLR(o,[LinearLR(o,0.1,1,4),CosineAnnealingLR(o,6),StepLR(o,2)],[4,9])
    ChainedScheduler([ConstantLR(o),ExponentialLR(o,0.9)])
    ReduceLROnPlateau(o,patience=1,cooldown=1,min_lr=1e-3)
"""


def saved(library, value):
    library.save(value, file := io.BytesIO())
    return io.BytesIO(file.getvalue())


@pytest.mark.parametrize("dtype", ["float32", "complex128"])
@pytest.mark.parametrize("code", OPTIMIZERS.split())
def test_an_optimizer_takes_pytorchs_steps_and_its_state(code, dtype, device):
    parts = np.random.default_rng(0).normal(size=(2, 7, 5, 9))
    start, *grads = (parts[0] + 1j * parts[1] if "complex" in dtype else parts[0]).astype(dtype)

    def create(library, values, device="cpu"):
        params = [library.tensor(values, device=device, requires_grad=True)]
        return params[0], eval(f"optim.{code}", {"optim": library.optim, "p": params})

    def step(param, optimizer, grads):
        for grad in grads:
            param.grad = param.new_tensor(grad)
            optimizer.step()

    ours, theirs = create(flow, start, device), create(torch, start)
    step(*theirs, grads[:3])
    resumed = create(flow, theirs[0].detach().numpy(), device)
    resumed[1].load_state_dict(flow.load(saved(torch, theirs[1].state_dict())))
    step(*theirs, grads[3:])
    step(*resumed, grads[3:])
    step(*ours, grads)
    expected = theirs[1].state_dict()["state"].get(0, {}) | {"param": theirs[0].detach()}
    for param, optimizer in (ours, resumed):
        found = optimizer.state_dict()["state"].get(0, {}) | {"param": param}
        assert found.keys() == expected.keys()
        for name, value in expected.items():
            tolerance = 2e-6 if dtype == "float32" else 1e-12
            np.testing.assert_allclose(
                found[name].numpy(force=True), value, tolerance, tolerance, strict=True
            )


@pytest.mark.parametrize("code", SCHEDULERS.split())
def test_a_scheduler_gives_pytorchs_rates_across_a_checkpoint(code):
    def create(library):
        groups = [{"params": [library.ones(1)], "lr": rate} for rate in (0.1, 0.3)]
        optimizer = library.optim.Adam(groups)
        return optimizer, eval(code, {**vars(library.optim.lr_scheduler), "o": optimizer})

    ours, theirs = create(flow), create(torch)
    for epoch in range(13):
        rates, expected = (
            [(g["lr"], g["betas"][0]) for g in each[0].param_groups] for each in (ours, theirs)
        )
        np.testing.assert_allclose(rates, expected, 1e-12, 1e-15, err_msg=f"epoch {epoch}")
        assert ours[1].get_last_lr() == [rate for rate, _ in rates]
        if epoch == 6:
            states, ours = (
                flow.load(saved(flow, [each.state_dict() for each in ours])),
                create(flow),
            )
            for owner, state in zip(ours, states, strict=True):
                owner.load_state_dict(state)
        for _, scheduler in (ours, theirs):
            scheduler.step(*[abs(epoch - 2)] * ("Plateau" in code))


def test_safetensors_own_library_reads_our_files_and_we_read_its(tmp_path):
    names = [name for name in DTYPES if name != "complex128"]
    theirs = {name: torch.arange(6).reshape(2, 3).to(getattr(torch, name)) for name in names}
    safetensors.torch.save_file(theirs, tmp_path / "theirs")
    ours = flow.load(tmp_path / "theirs")
    assert all(ours[name].dtype == getattr(flow, name) for name in names)
    flow.save(ours, tmp_path / "ours")
    torch.testing.assert_close(
        safetensors.torch.load_file(tmp_path / "ours"), theirs, rtol=0, atol=0
    )


def test_pytorchs_state_dict_loads_into_the_same_model():
    theirs, ours = (
        each.nn.Sequential(each.nn.Conv1d(2, 3, 1), each.nn.BatchNorm1d(3))
        for each in (torch, flow)
    )
    x = torch.randn(4, 2, 5)
    theirs(x)
    ours.load_state_dict(flow.load(saved(torch, theirs.state_dict())))
    torch.testing.assert_close(
        torch.from_dlpack(ours.eval()(flow.from_dlpack(x)).detach()), theirs.eval()(x)
    )
    with pytest.raises(flow.serialization.LoadError, match="Sequential.*state_dict"):
        flow.load(saved(torch, theirs))


@pytest.mark.parametrize("library", [flow, torch], ids=["flow", "torch"])
def test_the_usual_extras_of_a_checkpoint_load(library):
    tensors = [library.ones(1), library.nn.Parameter(library.ones(1))]
    for tensor in tensors:
        tensor.note = "dropped"
    extras = {
        "version": torch.__version__,
        "args": argparse.Namespace(rate=0.1, folder=Path("/data")),
        "history": collections.defaultdict(list, loss=[1.0]),
        "pairs": tuple((number, 0.5) for number in range(6000)),
    }
    arrays = [np.random.RandomState(0).get_state(), np.arange(6.0).reshape(2, 3).T]
    loaded = flow.load(saved(library, [extras, arrays, tensors]))
    assert loaded[0] == extras and [each.tolist() for each in loaded[2]] == [[1], [1]]
    np.testing.assert_equal(loaded[1], arrays)
