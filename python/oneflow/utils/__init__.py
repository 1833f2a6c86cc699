"""What a training program needs beside its model."""

from oneflow.utils import data

__all__ = ["data"]
