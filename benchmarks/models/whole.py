"""Times the pretrained examples beside the same code on PyTorch, and the cost of detect_nans.

The weights are random, since the time does not depend on them. So nothing is downloaded.
"""

import argparse
import functools
import statistics
import sys
import timeit
import types
from pathlib import Path
from typing import Any

import numpy as np
import oneflow as flow

from benchmarks.libraries import Runner
from benchmarks.models.timing import LIBRARIES, as_array, library_named, median_seconds
from benchmarks.suite import start_workers

# The sizes of SmolLM2-135M.
_CONFIG = {
    "hidden_size": 576, "intermediate_size": 1536, "num_attention_heads": 9,
    "num_hidden_layers": 30, "num_key_value_heads": 3, "rms_norm_eps": 1e-5, "rope_theta": 1e5,
    "vocab_size": 49152, "tie_word_embeddings": True,
}  # fmt: skip
_PROMPT = 128


def example_on(name: str, file: str) -> Any:
    """An example as a module, with its imports changed to the library `name`."""
    source = (Path(__file__).parents[2] / "examples" / file).read_text()
    module = sys.modules[file] = types.ModuleType(file)
    source = source.replace("import oneflow", f"import {name}")
    exec(source.replace("from oneflow", f"from {name}"), vars(module))  # noqa: S102
    return module


def _with_random_weights(model: Any, library: Any) -> Any:
    rng = np.random.default_rng(0)
    for parameter in model.parameters():
        if parameter.ndim > 1:
            values = rng.random(tuple(parameter.shape), np.float32) - 0.5
            parameter.data = library.tensor(values * (parameter.numel() / len(parameter)) ** -0.5)
        elif parameter.std() > 0:
            parameter.data = library.zeros_like(parameter)
    return model.eval()


@functools.lru_cache(1)
def _language_model(name: str, dtype: str) -> Any:
    library = sys.modules[name]
    model = _with_random_weights(example_on(name, "chat.py").LanguageModel(_CONFIG), library)
    return model.to(getattr(library, dtype))


def make_runner(case: str, dtype: str, name: str, device: str, threads: int) -> Runner:
    library = library_named(name, threads)
    library.set_grad_enabled(False)
    if case.startswith("ResNet"):
        network = _with_random_weights(example_on(name, "classify_image.py").ResNet18(), library)
        picture = library.tensor(np.random.default_rng(0).random((1, 3, 224, 224), np.float32))
        return Runner(lambda: network(picture), as_array)
    model, tokens = _language_model(name, dtype), library.arange(_PROMPT + 1)[None]
    cache = model.new_cache(_PROMPT + 1)
    prefill = functools.partial(model, tokens[:, :_PROMPT], cache, 0)
    prefill()
    return Runner(
        prefill if "prompt" in case else lambda: model(tokens[:, _PROMPT:], cache, _PROMPT),
        as_array,
    )


def _detection_cost(model: Any, batch: Any) -> tuple[float, float]:
    """The seconds of a training step, and the factor that detect_nans adds."""
    optimizer = flow.optim.AdamW(model.parameters())

    def step(detects: bool) -> None:
        with flow.detect_nans(detects):
            optimizer.zero_grad()
            model(batch).square().mean().backward()
            optimizer.step()

    rounds = [
        [
            min(timeit.repeat(functools.partial(step, each), number=1, repeat=3))
            for each in (False, True)
        ]
        for _ in range(5)
    ]
    return statistics.median(off for off, _ in rounds), statistics.median(
        on / off for off, on in rounds
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    rounds = parser.parse_args().rounds
    steps = ["SmolLM2, one token", f"SmolLM2, a prompt of {_PROMPT} tokens"]
    cases = [(step, dtype) for dtype in ("float32", "bfloat16") for step in steps]
    print("| case | dtype | oneflow, ms | torch, ms | speedup |\n| --- | --- | --: | --: | --: |")
    with start_workers(LIBRARIES, "cpu", flow.get_num_threads()) as workers:
        for case, dtype in [*cases, ("ResNet-18, one picture", "float32")]:
            runner = functools.partial(make_runner, case, dtype)
            ours, theirs = median_seconds(
                runner, workers, rounds, 1e-3 if dtype == "float32" else 0.1
            )
            print(
                f"| {case} | {dtype} | {ours * 1e3:.1f} | {theirs * 1e3:.1f} | "
                f"{theirs / ours:.2f}x |"
            )

    print("\n| training step | ms | time with `detect_nans` |\n| --- | --: | --: |")
    nn = flow.nn
    layer = nn.TransformerEncoderLayer(256, 4, 1024, batch_first=True)
    for label, model, shape in [
        (
            "ResNet-18, 8 pictures of 112 x 112",
            example_on("oneflow", "classify_image.py").ResNet18(),
            (8, 3, 112, 112),
        ),
        (
            "4 transformer layers of width 256, 8 x 128 tokens",
            nn.TransformerEncoder(layer, 4),
            (8, 128, 256),
        ),
        (
            "2 linear layers of width 128, 128 samples",
            nn.Sequential(nn.Linear(64, 128), nn.ReLU(), nn.Linear(128, 10)),
            (128, 64),
        ),
    ]:
        seconds, factor = _detection_cost(model, flow.randn(shape))
        print(f"| {label} | {seconds * 1e3:.2f} | {factor:.2f}x |")


if __name__ == "__main__":
    main()
