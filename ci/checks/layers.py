"""Checks that includes point one way, and that only python/ knows Python."""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# Each may include from itself and from those before it.
LAYERS = [
    "oneflow/core/common/",
    "oneflow/core/",
    "oneflow/user/kernels/",
    "functional/",
    "python/",
]


def layer_of(path: str) -> int | None:
    if path == "Python.h":
        return len(LAYERS) - 1
    return next((number for number, folder in enumerate(LAYERS) if path.startswith(folder)), None)


def main() -> None:
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard"]
    patterns = ["*.h", "*.cpp", "*.cu", "*.cuh"]
    faults = []
    for path in subprocess.check_output(listing + patterns, cwd=ROOT, text=True).splitlines():
        own = layer_of(path)
        for included in re.findall(
            r'^#include ["<](.+)[">]', (ROOT / path).read_text(), re.MULTILINE
        ):
            other = layer_of(included)
            if own is not None and other is not None and other > own:
                faults.append(f"{path}: error: {LAYERS[own]} may not include {included}")
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
