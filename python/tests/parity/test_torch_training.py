"""The digits example follows PyTorch, from the same weights and on the same batches."""

import json
import runpy

import numpy as np
import pytest
import torch
import torch.nn.functional as F

from ranks import EXAMPLES, run_example

STEPS = 200


@pytest.fixture(scope="module")
def expected_losses():
    example = runpy.run_path(EXAMPLES / "train_digits.py")
    images, labels = map(torch.from_numpy, example["load_data"]()[:2])
    w1, b1, w2, b2 = weights = [
        torch.tensor(array, requires_grad=True) for array in example["initial_weights"]()
    ]
    optimizer, losses = torch.optim.SGD(weights, lr=example["LEARNING_RATE"]), []
    for batch in example["batches"](len(labels), STEPS):
        scores = F.linear(F.relu(F.linear(images[batch], w1, b1)), w2, b2)
        losses.append(F.cross_entropy(scores, labels[batch]))
        optimizer.zero_grad()
        losses[-1].backward()
        optimizer.step()
    return [loss.item() for loss in losses]


@pytest.mark.parametrize("ranks", [1, 2, 3])
@pytest.mark.parametrize("mode", ["all_reduce", "global"])
def test_the_loss_curve_is_pytorchs(mode, ranks, expected_losses, tmp_path):
    file = tmp_path / "losses.json"
    run_example("train_digits.py", ranks, "--mode", mode, "--steps", str(STEPS), "--losses", file)
    # A unit that is within rounding of 0 may pass its gradient in one run and not in the other.
    np.testing.assert_allclose(json.loads(file.read_text()), expected_losses, rtol=1e-2)
    np.testing.assert_allclose(json.loads(file.read_text())[:10], expected_losses[:10], rtol=1e-5)
