"""Finds the shared libraries that pip has installed, without importing their packages."""

import os
import sys

_FOLDERS = ("scipy_openblas32/lib", "nvidia/cu13/lib", "nvidia/cublas/lib", "nvidia/nccl/lib")


def find(name: str) -> list[str]:
    """The files of that name, in the order of `sys.path`."""
    roots = [root for root in sys.path if isinstance(root, str) and root]
    files = (os.path.join(root, folder, name) for root in roots for folder in _FOLDERS)
    return [file for file in files if os.path.isfile(file)]
