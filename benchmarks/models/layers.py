"""Times layers, forward and backward, beside PyTorch's, and prints a page in Markdown."""

import argparse
import functools
import re
import statistics
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import oneflow as flow

from benchmarks.libraries import Runner, event_timer
from benchmarks.models.timing import LIBRARIES, as_array, library_named, median_seconds
from benchmarks.suite import describe_run, start_workers

_INTRODUCTION = """\
# Layer benchmarks

These tables compare this library (`oneflow`) with PyTorch's eager mode. A time covers a module's
forward pass and the gradients of its input and its parameters. The thin products are only the
forward pass, and an optimizer's time is one step for one parameter. The **speedup** is PyTorch's
time divided by oneflow's.
"""


@dataclass(frozen=True)
class Layer:
    code: str
    shape: tuple[int, ...]
    target: str = ""  # For a loss: "labels" or "values".
    dtype: str = "float32"
    has_backward: bool = True

    def __str__(self) -> str:
        return f"`{self.code}` {self.dtype} {'x'.join(map(str, self.shape))}"


_EARLY, _MIDDLE, _LATE, _TOKENS = (
    (16, 64, 56, 56),
    (16, 256, 14, 14),
    (16, 512, 7, 7),
    (8, 256, 768),
)
GROUPS = {
    "Convolutions": [
        Layer("Conv2d(3, 64, 7, 2, 3)", (8, 3, 224, 224)),
        Layer("Conv2d(64, 64, 3, 1, 1)", _EARLY),
        Layer("Conv2d(64, 128, 3, 2, 1)", _EARLY),
        Layer("Conv2d(256, 256, 3, 1, 1)", _MIDDLE),
        Layer("Conv2d(512, 512, 3, 1, 1)", _LATE),
        Layer("Conv2d(64, 256, 1)", _EARLY),
        Layer("Conv2d(64, 64, 3, 1, 1, groups=64)", _EARLY),
        Layer("Conv2d(1, 32, 3)", (64, 1, 28, 28)),
        Layer("Conv1d(128, 128, 5, 1, 2)", (8, 128, 1000)),
        Layer("ConvTranspose2d(256, 128, 4, 2, 1)", _MIDDLE),
    ],
    "Norms": [
        Layer("BatchNorm2d(64)", _EARLY),
        Layer("BatchNorm2d(512)", _LATE),
        Layer("BatchNorm2d(64).eval()", _EARLY),
        Layer("BatchNorm1d(1024)", (1024, 1024)),
        Layer("GroupNorm(32, 64)", _EARLY),
        Layer("InstanceNorm2d(64)", _EARLY),
        Layer("LayerNorm(768)", _TOKENS),
        Layer("RMSNorm(768)", _TOKENS),
    ],
    "Losses": [
        Layer("CrossEntropyLoss()", (256, 32000), "labels"),
        Layer("NLLLoss()", (256, 32000), "labels"),
        *(
            Layer(f"{name}Loss()", (1024, 1024), "values")
            for name in ("MSE", "L1", "SmoothL1", "BCEWithLogits", "BCE", "KLDiv")
        ),
    ],
    "Attention and linear layers": [
        Layer("Linear(768, 3072)", _TOKENS),
        Layer("scaled_dot_product_attention", (4, 8, 512, 64)),
        Layer("scaled_dot_product_attention, causal", (1, 8, 2048, 64)),
        Layer("TransformerEncoderLayer(256, 4, 1024, 0.0, batch_first=True)", (8, 128, 256)),
    ],
    "Pooling, resizing and activations": [
        *(
            Layer(code, _EARLY)
            for code in (
                "MaxPool2d(3, 2, 1)",
                "AvgPool2d(2)",
                "AdaptiveAvgPool2d(1)",
                "ReflectionPad2d(1)",
            )
        ),
        *(Layer(f"Upsample(None, 2, {mode!r})", _MIDDLE) for mode in ("nearest", "bilinear")),
        *(
            Layer(f"{name}()", _TOKENS)
            for name in (
                "ReLU",
                "GELU",
                "SiLU",
                "LeakyReLU",
                "ELU",
                "Softplus",
                "Mish",
                "Hardswish",
                "Dropout",
            )
        ),
    ],
    "Thin products": [
        Layer("Linear(4096, 16384, False)", (rows, 4096), dtype=dtype, has_backward=False)
        for dtype in ("float32", "bfloat16", "float16")
        for rows in (1, 4, 8)
    ],
    "Optimizers": [
        Layer(code, (2048, 1024)) for code in ("SGD(p, momentum=0.9)", "AdamW(p)", "RMSprop(p)")
    ],
}
# The others are not layers, or are not timed backward.
_IN_THE_MEAN = [*GROUPS][:5]


def _call_of(layer: Layer, library: Any, device: str) -> Any:
    rng, dtype = np.random.default_rng(0), getattr(library, layer.dtype)

    def random(shape: Any, low: float = -1) -> Any:
        values = rng.random(shape, np.float32) * (0.98 - low) + low + 0.01
        return library.tensor(values).to(device, dtype)

    x = random(layer.shape, 0 if layer.code == "BCELoss()" else -1).requires_grad_(
        layer.has_backward
    )
    if "(p" in layer.code:
        x.grad = random(layer.shape)
        optimizer = eval(f"optim.{layer.code}", {"optim": library.optim, "p": [x]})
        return lambda: optimizer.step() or x
    if layer.code.startswith("scaled_dot"):
        leaves = [x, random(layer.shape).requires_grad_(), random(layer.shape).requires_grad_()]
        attend = library.nn.functional.scaled_dot_product_attention
        forward = functools.partial(attend, *leaves, is_causal="causal" in layer.code)
    else:
        module = eval(f"nn.{layer.code}", {"nn": library.nn}).to(device, dtype)
        for parameter in module.parameters():
            parameter.data = random(tuple(parameter.shape)) * 0.1
        leaves, targets = [x, *module.parameters()], []
        if layer.target == "labels":
            targets = [library.tensor(rng.integers(0, layer.shape[1], layer.shape[0])).to(device)]
        elif layer.target:
            targets = [random(layer.shape, 0)]
        forward = functools.partial(module, x, *targets)
    if not layer.has_backward:
        return library.no_grad()(forward)
    upstream = random((1, *forward().shape))[0]
    return lambda: library.autograd.grad(forward(), leaves, upstream)[0]


def make_runner(layer: Layer, name: str, device: str, threads: int) -> Runner:
    library = library_named(name, threads)
    if name == "torch":  # By default its convolutions round float32 inputs to 10 bits on a GPU.
        library.backends.cudnn.allow_tf32 = False
    call = _call_of(layer, library, device)
    return Runner(call, as_array, event_timer(call, library) if device == "cuda" else None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "pattern", nargs="?", default="", help="runs the cases that have this regex"
    )
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--output", type=Path, metavar="FILE", help="writes the page there too")
    options = parser.parse_args()
    threads = flow.get_num_threads()
    sections: list[str] = []
    speedups: dict[str, list[float]] = {}
    with start_workers(LIBRARIES, options.device, threads) as workers:
        for title, layers in GROUPS.items():
            rows = ["| case | oneflow, ms | torch, ms | speedup |", "| --- | --: | --: | --: |"]
            for layer in (each for each in layers if re.search(options.pattern, f"{title} {each}")):
                tolerance = (
                    None if "Dropout" in layer.code else 1e-3 if layer.dtype == "float32" else 2e-2
                )
                ours, theirs = median_seconds(
                    functools.partial(make_runner, layer), workers, options.rounds, tolerance
                )
                speedups.setdefault(title, []).append(theirs / ours)
                rows.append(
                    f"| {layer} | {ours * 1e3:.3f} | {theirs * 1e3:.3f} | {theirs / ours:.2f}x |"
                )
                print(rows[-1], file=sys.stderr)
            if title in speedups:
                mean = statistics.geometric_mean(speedups[title])
                sections += [
                    f"## {title}",
                    f"The geometric mean of the speedups is {mean:.2f}x.",
                    "\n".join(rows),
                ]
    if counted := [each for title in _IN_THE_MEAN for each in speedups.get(title, [])]:
        sections.insert(
            0,
            f"Over the {len(counted)} layers that are timed forward and backward, the geometric "
            f"mean of the speedups is {statistics.geometric_mean(counted):.2f}x, and the lowest "
            f"is {min(counted):.2f}x.",
        )
    run = describe_run("models/layers", options.device, threads, ["torch"])
    page = "\n\n".join([_INTRODUCTION.rstrip(), run, *sections]) + "\n"
    print(page)
    if options.output:
        options.output.write_text(page)


if __name__ == "__main__":
    main()
