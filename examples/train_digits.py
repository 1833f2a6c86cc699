"""Trains a two-layer classifier on scikit-learn's handwritten digits. The ranks share each batch.

python -m oneflow.distributed.launch --nproc_per_node 3 examples/train_digits.py --mode global
"""

import argparse
import contextlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import oneflow as flow
import oneflow.nn.functional as F
from sklearn.datasets import load_digits

HIDDEN, BATCH, LEARNING_RATE, HELD_OUT = 64, 128, 0.5, 360


def load_data() -> tuple[Any, Any, Any, Any]:
    """The images and the labels to train on, and those to test on."""
    images, labels = load_digits(return_X_y=True)
    order = np.random.default_rng(0).permutation(len(labels))
    images, labels = (images[order] / 16).astype(np.float32), labels[order]
    return images[HELD_OUT:], labels[HELD_OUT:], images[:HELD_OUT], labels[:HELD_OUT]


def initial_weights() -> list[Any]:
    rng = np.random.default_rng(1)
    shapes = [(HIDDEN, 64), (HIDDEN,), (10, HIDDEN), (10,)]
    return [rng.uniform(-1 / 8, 1 / 8, shape).astype(np.float32) for shape in shapes]


def batches(count: int, steps: int) -> Iterator[Any]:
    rng = np.random.default_rng(2)
    return (rng.choice(count, BATCH, replace=False) for _ in range(steps))


def predict(weights: list[flow.Tensor], images: flow.Tensor) -> flow.Tensor:
    w1, b1, w2, b2 = weights
    return F.linear(F.relu(F.linear(images, w1, b1)), w2, b2)


class WithAllReduce:
    """Each rank has its own copy of the weights, and the program adds up their gradients."""

    def __init__(self, device: str) -> None:
        self.device = device

    def whole(self, array: Any) -> flow.Tensor:
        return flow.tensor(array, device=self.device)

    def share(self, array: Any) -> flow.Tensor:
        return self.whole(np.array_split(array, flow.env.get_world_size())[flow.env.get_rank()])

    def backward(self, weights: list[flow.Tensor], images: Any, labels: Any) -> flow.Tensor:
        scores = predict(weights, self.share(images))
        loss = F.cross_entropy(scores, self.share(labels), reduction="sum") / len(labels)
        loss.backward()
        total = loss.detach()
        for tensor in [total, *(weight.grad for weight in weights)]:
            flow.comm.all_reduce(tensor)
        return total


class WithGlobalTensors:
    """The weights are broadcast and the batch is split. The rest is the code for one process."""

    def __init__(self, device: str) -> None:
        self.placement = flow.placement.all(flow.device(device).type)

    def whole(self, array: Any) -> flow.Tensor:
        return flow.tensor(array, placement=self.placement, sbp=flow.sbp.broadcast)

    def share(self, array: Any) -> flow.Tensor:
        return flow.tensor(array, placement=self.placement, sbp=flow.sbp.split(0))

    def backward(self, weights: list[flow.Tensor], images: Any, labels: Any) -> flow.Tensor:
        loss = F.cross_entropy(predict(weights, self.share(images)), self.share(labels))
        loss.backward()
        return loss.detach()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mode", choices=["all_reduce", "global"], default="global")
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--steps", type=int, default=400)
    parser.add_argument("--losses", type=Path, help="a JSON file to write each step's loss to")
    options = parser.parse_args()

    on_gpu = options.device == "cuda"
    gpu = flow.env.get_local_rank() % max(flow.cuda.device_count(), 1)
    ranks = (WithGlobalTensors if options.mode == "global" else WithAllReduce)(
        f"cuda:{gpu}" if on_gpu else "cpu"
    )
    images, labels, test_images, test_labels = load_data()
    weights = [ranks.whole(array).requires_grad_() for array in initial_weights()]

    losses = []
    for batch in batches(len(labels), options.steps):
        # A GPU would be waited for at each check of the labels. In this block a bad one is raised
        # by the end of the step instead, and still names the line that used it. (Ranks that split
        # a global tensor still wait, so that all of them raise it.)
        with flow.cuda.deferred_checks() if on_gpu else contextlib.nullcontext():
            losses.append(ranks.backward(weights, images[batch], labels[batch]))
        with flow.no_grad():
            for weight in weights:
                weight.sub_(weight.grad, alpha=LEARNING_RATE)
                weight.grad = None

    with flow.no_grad():
        guesses = predict(weights, ranks.whole(test_images)).argmax(1)
        accuracy = (guesses == ranks.whole(test_labels)).float().mean().item()
    curve = [loss.item() for loss in losses]
    if flow.env.get_rank() == 0:
        for step in range(0, len(curve), 50):
            print(f"step {step:3}: loss {curve[step]:.4f}")
        print(f"accuracy on {HELD_OUT} held-out images: {accuracy:.1%}")
        if options.losses:
            options.losses.write_text(json.dumps(curve))


if __name__ == "__main__":
    main()
