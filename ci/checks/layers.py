"""Checks the shape of the source tree.

Includes point from higher layers to lower ones, the headers of two folders never include each other
in a cycle, and no folder grows too large to take in at a glance.
"""

import graphlib
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

ROOT = Path(__file__).resolve().parents[2]
# Each may include from itself and from those before it.
LAYERS = [
    "oneflow/core/common/",
    "oneflow/core/",
    "oneflow/user/kernels/",
    "functional/",
    "python/",
]
# A header, its source files and its test count as one module.
MAX_MODULES = 20
# These have one module for each family of ops.
FAMILY_FOLDERS = {"docs/reference/ops", "functional/ops", "yaml"}


def layer_of(path: str) -> int | None:
    if path == "Python.h" or path.startswith("pybind11/"):
        return len(LAYERS) - 1
    return next((number for number, folder in enumerate(LAYERS) if path.startswith(folder)), None)


def includes_of(path: str) -> list[str]:
    return re.findall(r'^#include ["<](.+)[">]', (ROOT / path).read_text(), re.MULTILINE)


def folder_of(path: str) -> str:
    return str(PurePosixPath(path).parent)


def upward_includes(files: list[str]) -> Iterator[str]:
    for path in (path for path in files if path.endswith((".h", ".cpp", ".cu", ".cuh"))):
        own = layer_of(path)
        for included in includes_of(path):
            other = layer_of(included)
            if own is not None and other is not None and other > own:
                yield f"{path}: error: {LAYERS[own]} may not include {included}"


def include_cycles(files: list[str]) -> Iterator[str]:
    headers = {path for path in files if path.endswith((".h", ".cuh"))}
    uses: dict[str, set[str]] = defaultdict(set)
    for path in headers:
        folders = {folder_of(included) for included in includes_of(path) if included in headers}
        # A subfolder is part of its parent, so it may use the parent's headers.
        uses[folder_of(path)] |= {each for each in folders if not path.startswith(each + "/")}
    try:
        graphlib.TopologicalSorter(uses).prepare()
    except graphlib.CycleError as error:
        yield "error: these folders' headers include each other: " + " <- ".join(error.args[1])


def crowded_folders(files: list[str]) -> Iterator[str]:
    modules: dict[str, set[str]] = defaultdict(set)
    for path in files:
        stem = PurePosixPath(path).name.lstrip(".").partition(".")[0]
        modules[folder_of(path)].add(stem.removesuffix("_test"))
    for folder, names in modules.items():
        if len(names) > MAX_MODULES and folder not in FAMILY_FOLDERS:
            yield f"{folder}: error: it has {len(names)} modules; group them into folders"


def main() -> None:
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard"]
    files = subprocess.check_output(listing, cwd=ROOT, text=True).splitlines()
    if faults := [*upward_includes(files), *include_cycles(files), *crowded_folders(files)]:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
