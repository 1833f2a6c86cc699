"""For packages of ops that are built outside the library. See docs/guides/extending.md."""

import os

import oneflow

__all__ = ["check_build", "cmake_dir"]

_PACKAGE = os.path.dirname(oneflow.__file__)


def cmake_dir() -> str:
    """The folder in which CMake finds the package OneFlow."""
    return os.path.join(_PACKAGE, "cmake")


def _read_build_id(folder: str) -> list[str]:
    with open(os.path.join(folder, "_build_id"), encoding="ascii", errors="replace") as file:
        return file.read().split()


def check_build(init_file: str) -> None:
    """Raises ImportError unless the package of this `__init__.py` was built for this library.

    Call it before importing the package's `_C`, which could crash with any other.
    """
    folder = os.path.dirname(init_file)
    name, ours = os.path.basename(folder), [oneflow.__version__, *_read_build_id(_PACKAGE)[1:]]
    advice = "pip install --no-build-isolation --force-reinstall --no-deps ITS_SOURCE_FOLDER"
    try:
        theirs = _read_build_id(folder)
    except FileNotFoundError:
        raise ImportError(f"{name} in {folder} has not been built; build it: {advice}") from None
    if theirs != ours:
        raise ImportError(
            f"{name} was built for oneflow-functional {'+'.join(theirs)}, but this is "
            f"{'+'.join(ours)}; rebuild it: {advice}"
        )
