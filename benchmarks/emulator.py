"""The test build that interprets nvcc's PTX: its counts, and other code to run on it."""

import ctypes
import dataclasses
import json
import shlex
import subprocess
from collections.abc import Callable
from pathlib import Path

import oneflow as flow

_PACKAGE = Path(flow.__file__).parent
LIBRARY = _PACKAGE / "liboneflow_functional.so"


@dataclasses.dataclass(frozen=True)
class Counts:
    """ci/emulator/ptx/block.h says what each is."""

    launches: int
    blocks: int
    instructions: int
    float64_operations: int
    longest_warp: int
    bytes_loaded: int
    sectors_requested: int
    sectors_fetched: int
    bytes_used: int

    @property
    def share_used(self) -> float:
        """Of the bytes that are fetched."""
        return self.bytes_used / (32 * self.sectors_fetched)


def interprets_ptx() -> bool:
    return hasattr(ctypes.CDLL(str(LIBRARY)), "EmulatorTakeCounts")


def count(call: Callable[[], object]) -> Counts:
    """What the kernels of the call do."""
    values = (ctypes.c_int64 * len(dataclasses.fields(Counts)))()
    take = ctypes.CDLL(str(LIBRARY)).EmulatorTakeCounts
    take(values)
    call()
    take(values)
    flow.cuda.synchronize()  # It raises if a kernel has failed.
    return Counts(*values)


def run_nvcc(*arguments: str | Path) -> None:
    """With the flags that this build's reductions were compiled with, after the arguments."""
    build = _PACKAGE.parents[1]
    entries = json.loads((build / "compile_commands.json").read_text())
    command = next(e["command"] for e in entries if e["file"].endswith("reduce/cuda/sum.cu"))
    nvcc, *flags = shlex.split(command.partition(" -x cu ")[0])
    flags = [flag for flag in flags if not flag.startswith("--generate-code")]
    subprocess.run([nvcc, *arguments, "-arch=sm_90", *flags], cwd=build, check=True)


def build_library(source: Path, library: Path) -> None:
    """Compiles a .cu file into a library whose kernels the emulator runs."""
    run_nvcc("-ptx", source, "-o", f"{library}.ptx")
    run_nvcc("-shared", "-cudart=none", source, "-o", library, "-Xlinker", LIBRARY)
