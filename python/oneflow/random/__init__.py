"""Seeds, saves and restores `default_generator`, which serves the CPU and all GPUs."""

from __future__ import annotations

from oneflow import _C
from oneflow._C import default_generator as default_generator

TYPE_CHECKING = False  # Importing typing would double the time that `import oneflow` takes.
if TYPE_CHECKING:
    from typing import SupportsIndex

__all__ = [
    "default_generator",
    "get_rng_state",
    "initial_seed",
    "manual_seed",
    "seed",
    "set_rng_state",
]


def manual_seed(seed: SupportsIndex) -> _C.Generator:
    """Seeds the default generator, and returns it.

    After the same seed, the same sequence of calls gives the same values, with any number of
    threads. The values differ from PyTorch's for the same seed. Until you set a seed, each process
    starts from an unpredictable one.

    `seed` is an int from `-2**63` to `2**64 - 1`. A negative seed is taken modulo `2**64`.
    """
    _C._manual_seed(seed)
    return default_generator


def seed() -> int:
    """Gives the default generator an unpredictable seed, and returns that seed."""
    return default_generator.seed()


def initial_seed() -> int:
    """Returns the seed of the default generator."""
    return default_generator.initial_seed()


def get_rng_state() -> _C.Tensor:
    """Returns the state of the default generator, as a tensor of uint8 on the CPU."""
    return default_generator.get_state()


def set_rng_state(new_state: _C.Tensor) -> None:
    """Restores a state from `get_rng_state`. A damaged state raises RuntimeError."""
    default_generator.set_state(new_state)
