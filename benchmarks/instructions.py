"""Counts what the PTX of the CUDA reductions does for sm_90, and prints a table in Markdown.

It needs no GPU, but the build that interprets PTX. `ci/instructions` makes that, and runs this.
"""

import argparse
import re
import sys
from pathlib import Path

import oneflow as flow

from benchmarks import emulator
from benchmarks.cases import CASES, VIEWS, Case, N
from benchmarks.libraries import tensor_call
from benchmarks.limit import limit_timer

_MORE_CASES = [
    Case("sum", "float32", (N,), None, "x[1:]"),
    *(Case(op, "float32", (N, 4097), dim) for op in ("sum", "amax") for dim in (1, 0)),
    *(Case(op, "float32", (N, 3), 1) for op in ("amax", "argmax", "var", "prod", "logsumexp")),
    *(Case(op, "float32", (N, 17), 1) for op in ("argmax", "var", "prod", "logsumexp")),
]
_HEADS = ["instructions", "float64", "bytes loaded", "blocks", "requested, used", "fetched, used"]


def count_case(case: Case, exponent: int) -> tuple[emulator.Counts, flow.Tensor]:
    x = VIEWS[case.view](flow.tensor(case.make_input(exponent), device="cuda"))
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
    array = case.make_input(exponent)
    # With no timed call, there is only the one that warms up.
    counts = emulator.count(lambda: limit_timer(array, array.nbytes, "cuda", 1)(0))
    return _row(f"CUB's {case.label(exponent)}", counts, array.size)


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
        arguments.output.write_text(
            "# Instruction counts on CUDA\n\n"
            "Written by `ci/instructions`, for sm_90. The first three figures are per element.\n"
            f"[What they mean](cuda.md#what-the-kernels-cost).\n\n{table}"
        )


if __name__ == "__main__":
    main()
