"""Checks that nvcc made device code for every kernel that the host code of some objects can launch.

nvcc and the host compiler each instantiate templates. Where they disagree, the build still links,
and the launch fails only on a GPU.
"""

import re
import subprocess
import sys


def _count(pattern: str, *command: str) -> int:
    return len(re.findall(pattern, subprocess.check_output(command, text=True)))


def main() -> None:
    for path in sys.argv[1:]:
        launched = _count(
            r" [tTwW] (void )?oneflow::[\w:]*(\(anonymous namespace\)::)?\w*Kernel[<(](?!.*cold)",
            "nm",
            "-C",
            path,
        )
        registered = _count("__cudaRegisterFunction", "readelf", "-rW", path)
        if registered < max(launched, 1):
            sys.exit(f"{path} launches {launched} kernels, but has device code for {registered}")


if __name__ == "__main__":
    main()
