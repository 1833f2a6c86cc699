"""Tells of this installation."""

import argparse
import importlib.metadata
import os
import platform
from collections.abc import Callable, Iterator

import oneflow as flow
from oneflow import _C
from oneflow.extension import cmake_dir


def _version_of(distribution: str) -> str:
    try:
        return importlib.metadata.version(distribution)
    except importlib.metadata.PackageNotFoundError:
        return "not installed"


def _try(use: Callable[[], object]) -> str:
    try:
        detail = use()
    except RuntimeError as error:
        return f"not usable: {error}"
    return f"usable ({detail})" if isinstance(detail, str) else "usable"


def _use_cuda() -> str:
    flow.ones(2, device="cuda").sum().item()
    return f"{flow.cuda.device_count()} {'emulated ' * _C._cuda_is_emulated()}devices"


def _multiply(device: str) -> None:
    matrix = flow.ones(2, 2, device=device)
    (matrix @ matrix).tolist()


def _examine() -> Iterator[tuple[str, str]]:
    yield "oneflow-functional", f"{flow.__version__}, in {os.path.dirname(flow.__file__)}"
    yield "Python", f"{platform.python_version()}, on {platform.platform()}"
    yield "NumPy", _version_of("numpy")
    best, *others = _C._simd_targets()
    yield "SIMD target", best + (f" (also {', '.join(others)})" if others else "")
    yield "threads", f"{flow.get_num_threads()}, of {len(os.sched_getaffinity(0))} allowed CPUs"
    yield "OpenBLAS", _try(lambda: _multiply("cpu"))
    yield "CUDA", _try(_use_cuda)
    yield "cuBLAS", _try(lambda: _multiply("cuda")) if flow.cuda.is_available() else "needs CUDA"
    nccl = _try(_C._load_nccl)
    yield (
        "NCCL",
        "found, but needs CUDA" if nccl == "usable" and not flow.cuda.is_available() else nccl,
    )
    yield "job", _try(lambda: f"rank {flow.env.get_rank()} of {flow.env.get_world_size()}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m oneflow", description=__doc__)
    actions = parser.add_mutually_exclusive_group(required=True)
    actions.add_argument("--doctor", action="store_true", help="say what is usable, or why not")
    actions.add_argument("--cmake-dir", action="store_true", help="print CMake's OneFlow_DIR")
    actions.add_argument("--version", action="version", version=flow.__version__)
    if parser.parse_args().cmake_dir:
        print(cmake_dir())
        return
    for subject, finding in _examine():
        print(f"{subject + ':':20}{finding}")


if __name__ == "__main__":
    main()
