"""Times a tiny call and the import, beside NumPy and PyTorch, and prints a table in Markdown."""

import statistics
import subprocess
import sys

_LIBRARIES = ["oneflow", "numpy", "torch"]
_ROUNDS = 7
_PROGRAM = """
import time
start = time.perf_counter()
import {library} as m
print(time.perf_counter() - start)
import timeit
x, y = (m.ones((3, 4), dtype=m.float32) for _ in range(2))
for call in {calls}:
    print(min(timeit.repeat(call, number=5000, repeat=9, globals=globals())) / 5000)
"""
_CALLS = ["m.sum(x, 1)", "x.sum(1)", "x + y", "x * 2.5", "x[1]"]
_ROWS = [("import, ms", 1e3), *((f"`{c.removeprefix('m.')}` on 3 x 4, us", 1e6) for c in _CALLS)]


def main() -> None:
    samples: dict[str, list[list[float]]] = {library: [] for library in _LIBRARIES}
    for _ in range(_ROUNDS):
        for library in _LIBRARIES:
            output = subprocess.check_output(
                [sys.executable, "-c", _PROGRAM.format(library=library, calls=_CALLS)]
            )
            samples[library].append([float(word) for word in output.split()])
    print(f"| | {' | '.join(_LIBRARIES)} | oneflow / numpy |\n| --- |{' --: |' * 4}")
    for row, (label, scale) in enumerate(_ROWS):
        times = [
            statistics.median(s[row] for s in samples[library]) * scale for library in _LIBRARIES
        ]
        print(f"| {label} | {' | '.join(f'{t:.2f}' for t in times)} | {times[0] / times[1]:.2f} |")


if __name__ == "__main__":
    main()
