"""Modules, optimizers and checkpoints on global tensors, against one process."""

import os

import oneflow as flow
import pytest

from rank_support import device, raises, rank


def training(split_weights):
    import copy

    from oneflow import nn

    flow.manual_seed(0)
    alone = nn.Sequential(
        nn.Conv2d(2, 4, 3, padding=1, padding_mode="reflect"), nn.BatchNorm2d(4), nn.PReLU(4),
        nn.MaxPool2d(2), nn.Upsample(scale_factor=2, mode="bilinear"), nn.AvgPool2d(2),
        nn.Flatten(2), nn.TransformerEncoderLayer(4, 2, 6, 0.0, nn.SiLU(), batch_first=True),
        nn.Flatten(), nn.RMSNorm(16), nn.Linear(16, 3), nn.LogSoftmax(1),
    ).to(device, flow.float64)  # fmt: skip
    x, labels = (
        flow.randn(5, 2, 4, 4, dtype=flow.float64, device=device),
        flow.arange(5, device=device) % 3,
    )
    everywhere, rows = flow.placement.all(device), flow.sbp.split(0)
    spread = copy.deepcopy(alone).to_global(
        everywhere, rows if split_weights else flow.sbp.broadcast
    )

    def split(tensor):
        return tensor.to_global(everywhere, flow.sbp.broadcast, copy=True).to_global(sbp=rows)

    def train(model, optimizer, x, labels):
        optimizer.zero_grad()
        nn.functional.nll_loss(model(x), labels).backward()
        nn.utils.clip_grad_norm_(model.parameters(), 0.5)
        optimizer.step()

    own, shared = (flow.optim.AdamW(each.parameters(), eps=1e-3) for each in (alone, spread))
    train(alone, own, x, labels)
    train(alone, own, x, labels)
    train(spread, shared, split(x), split(labels))
    path = os.path.join(os.environ["TMPDIR"], "checkpoint")
    with raises(TypeError, "global_dst_rank"):
        flow.save(spread.state_dict(), path)
    flow.save([spread.state_dict(), shared.state_dict()], path, global_dst_rank=0)
    flow.comm.barrier()
    for parameter in spread.parameters():
        nn.init.normal_(parameter)
    shared = flow.optim.AdamW(spread.parameters())
    for owner, state in zip((spread, shared), flow.load(path), strict=True):
        owner.load_state_dict(state)
    with flow.detect_nans():
        train(spread, shared, split(x), split(labels))
    expected = alone.state_dict()
    for name, value in copy.deepcopy(spread).to_local().state_dict().items():
        assert flow.allclose(value, expected[name], 1e-8, 1e-10), name

    # A rank with a rate of its own is found out, and so is a NaN in one rank's piece.
    shared.param_groups[0]["lr"] = 1 + rank
    shared.step()
    with raises(flow.comm.MismatchError, "adam_step_"):
        spread(split(x)).sum().item()
    with raises(FloatingPointError, "log made"), flow.detect_nans():
        split(flow.tensor([1.0, 1.0, -1.0], device=device)).log()
    gaps = split(flow.tensor([1.0, 1.0, flow.nan], device=device))
    with flow.detect_nans():
        gaps.to_local(copy=True)
        assert gaps.nansum().item() == 2


@pytest.mark.parametrize("split_weights", [False, True])
def test_training_on_three_ranks_is_training_on_one(split_weights, plain_job, device):
    plain_job.device = device
    plain_job.run(training, 3, split_weights)
