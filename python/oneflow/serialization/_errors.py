"""The error of `flow.load`."""

from pickle import UnpicklingError


class LoadError(RuntimeError, UnpicklingError):
    """A file is damaged, is of a newer format, or cannot be loaded without running code."""

    __module__ = "oneflow.serialization"


def require(condition: object, fault: str) -> None:
    if not condition:
        raise LoadError(f"it is damaged: {fault}")
