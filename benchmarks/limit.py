"""The most that the hardware gives: a read loop or a copy on the CPU, and CUB's sum on a GPU."""

import atexit
import ctypes
import functools
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks import emulator

_COMMANDS = {
    "cpu": ["c++", "-O3", "-march=native", "-fopenmp", "-shared", "-fPIC", "read_loop.cpp"],
    "cuda": ["nvcc", "-O3", "-arch=native", "-shared", "-Xcompiler=-fPIC", "cub_sum.cu"],
}


@functools.cache
def _compile(device: str) -> Any:
    # The emulator reads the PTX beside the library later, so the folder lasts until exit.
    directory = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, directory)
    library = f"{directory}/limit.so"
    here = Path(__file__).parent / "native"
    if device == "cuda" and emulator.interprets_ptx():
        emulator.build_library(here / "cub_sum.cu", Path(library))
    else:
        subprocess.run([*_COMMANDS[device], "-o", library], cwd=here, check=True)
    return ctypes.CDLL(library)


def limit_timer(
    array: Any, size: int, device: str, threads: int, copies: bool = False
) -> Callable[[int], float]:
    """Times a read of `size` bytes of an array or a GPU tensor. Only the CPU can copy instead."""
    function = getattr(_compile(device), "SecondsToCopy" if copies else "SecondsToRead")
    function.argtypes = [ctypes.c_void_p, ctypes.c_int64, ctypes.c_int, ctypes.c_int]
    function.restype = ctypes.c_double

    def timer(calls: int) -> float:
        address = array.ctypes.data if device == "cpu" else array.data_ptr()
        seconds = float(function(address, size, threads, calls))
        if seconds < 0:
            raise RuntimeError("a CUDA call failed")
        return seconds

    return timer
