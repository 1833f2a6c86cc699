"""Counts what the PTX of the CUDA reductions does for sm_90, and prints a table in Markdown.

It needs no GPU, but the build that interprets PTX. `ci/instructions` makes that, and runs this.
"""

import argparse
import re
import sys
from pathlib import Path

import oneflow as flow

from benchmarks import emulator
from benchmarks.cases import CASES, Case, N
from benchmarks.libraries import tensor_call
from benchmarks.limit import limit_timer

_MORE_CASES = [
    Case("sum", "float32", (N,), None, "x[1:]"),
    *(Case(op, "float32", (N, 4097), dim) for op in ("sum", "amax") for dim in (1, 0)),
    *(Case(op, "float32", (N, 3), 1) for op in ("amax", "argmax", "var", "prod", "logsumexp")),
    *(Case(op, "float32", (N, 17), 1) for op in ("argmax", "var", "prod", "logsumexp")),
]
_HEADS = ["instructions", "float64", "bytes loaded", "blocks", "used per load", "used per block"]
_INTRODUCTION = """\
# CUDA instruction counts

This page counts the instructions and memory loads of the CUDA reduction kernels. **These are
counts, not timings.** `ci/instructions` generates the page by compiling the kernels to PTX
(NVIDIA's portable assembly language) for `sm_90`, and running that PTX in an interpreter. For
comparison, the first row counts `DeviceReduce::Sum` from NVIDIA's CUB library in the same way.

For scale: in the time that it takes to read one float32 element from memory, an H100 can run about
40 instructions, and an RTX 4090 can run about 2.6 float64 operations.
[Performance](index.md#cuda-kernels) lists the bounds that CI enforces on these counts.

- **case** gives the op, the dtype, the shape of the input `x`, the view of `x` that is reduced
  (if any), and the dimensions to reduce.
- **instructions** is the number of PTX instructions per input element. One instruction of a warp
  (a group of 32 threads) counts as 32, even if some of its threads are idle. The final machine code
  has fewer moves and parameter loads than PTX, and more instructions for 64-bit arithmetic.
- **float64** is the number of float64 operations, conversions and comparisons per element, counted
  in the same way. A division or a square root counts as one.
- **bytes loaded** is the number of bytes loaded from global memory per element.
- **blocks** is the number of thread blocks in the op's largest kernel launch.
- **used per load** is the share of the requested bytes that a load instruction uses. A GPU reads
  memory in 32-byte sectors, and the L1 cache serves the rest of a sector to later loads.
- **used per block** is the same share for all the distinct sectors that a thread block reads. The
  cache must fetch these sectors, so a low value means wasted memory bandwidth.
"""


def count_case(case: Case, exponent: int) -> tuple[emulator.Counts, flow.Tensor]:
    x = case.view_of(flow.tensor(case.make_input(exponent), device="cuda"))
    return emulator.count(tensor_call(flow, case, x)), x


def _row(label: str, counts: emulator.Counts, elements: int) -> list[str]:
    return [
        label,
        f"{counts.instructions / elements:.1f}",
        f"{counts.float64_operations / elements:.2f}",
        f"{counts.bytes_loaded / elements:.2f}",
        str(counts.blocks),
        f"{min(counts.bytes_loaded / (32 * counts.sectors_requested), 1):.0%}",
        f"{counts.share_used:.0%}",
    ]


def _row_of_cub(exponent: int) -> list[str]:
    case = Case("sum", "float32", (N,), None)
    x = flow.tensor(case.make_input(exponent), device="cuda")
    # With no timed call, there is only the one that warms up.
    counts = emulator.count(lambda: limit_timer(x, x.nbytes, "cuda", 1)(0))
    return _row(f"CUB's {case.label(exponent)}", counts, x.numel())


def main() -> None:
    parser = argparse.ArgumentParser(prog="ci/instructions", description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="a regex for the cases' labels")
    parser.add_argument("--exponent", type=int, default=22, help="2^EXPONENT elements")
    parser.add_argument("--output", type=Path, metavar="FILE", help="writes the table there too")
    arguments = parser.parse_args()
    if not emulator.interprets_ptx():
        sys.exit("this needs the build that interprets PTX: run ci/instructions")

    rows = [["case", *_HEADS], ["---"] + ["--:"] * len(_HEADS), _row_of_cub(arguments.exponent)]
    for case in [*CASES, *_MORE_CASES]:
        label = case.label(arguments.exponent)
        if "cum" not in case.op and re.search(arguments.pattern, label):
            counts, x = count_case(case, arguments.exponent)
            rows.append(_row(label, counts, x.numel()))
    table = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    print(table, end="")
    if arguments.output:
        arguments.output.write_text(f"{_INTRODUCTION}\n{table}")


if __name__ == "__main__":
    main()
