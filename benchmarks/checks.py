"""Times a CUDA op whose indices are checked at once, and deferred, beside PyTorch's."""

import contextlib
import statistics
import sys
import time
from typing import Any

import oneflow as flow

_CALLS = 500
_ROUNDS = 9


def _microseconds(library: Any, size: int, block: Any) -> float:
    x = library.ones(size, device="cuda")
    index = library.randint(size, (size,), device="cuda")
    samples = []
    for _ in range(_ROUNDS):
        library.cuda.synchronize()
        start = time.perf_counter()
        with block():
            for _ in range(_CALLS):
                x.gather(0, index)
        library.cuda.synchronize()
        samples.append((time.perf_counter() - start) / _CALLS * 1e6)
    return statistics.median(samples)


def main() -> None:
    import torch

    if flow._C._cuda_is_emulated() or not flow.cuda.is_available():
        sys.exit("this benchmark needs a GPU")
    ways = [
        (flow, contextlib.nullcontext),
        (flow, flow.cuda.deferred_checks),
        (torch, contextlib.nullcontext),
    ]
    print("| `gather`, us | checked at once | deferred | torch |\n| --- | --: | --: | --: |")
    for exponent in (8, 16, 24):
        times = [f"{_microseconds(library, 2**exponent, block):.1f}" for library, block in ways]
        print(f"| 2^{exponent} elements | {' | '.join(times)} |")


if __name__ == "__main__":
    main()
