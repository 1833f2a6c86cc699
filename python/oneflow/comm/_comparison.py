"""Checks that the ranks hold the same things, such as the same model."""

from itertools import zip_longest
from typing import Any

from oneflow import Tensor, _dtypes, env
from oneflow.comm import Group, MismatchError
from oneflow.comm._objects import all_gather_object, broadcast_object_list
from oneflow.comm._support import members, name_ranks


def describe_tensor(tensor: Tensor) -> str:
    place = f"{tensor.placement}, {tensor.sbp[0]}" if tensor.is_global else tensor.device.type
    return f"{_dtypes.name_of(tensor.dtype)}{[*tensor.shape]} on {place}"


def check_same(subject: str, lines: list[str], group: Group | None = None) -> None:
    """Raises MismatchError on every rank, with the first line that is not the first rank's."""
    ranks = members(group)
    first = [lines if env.get_rank() == ranks[0] else []]
    broadcast_object_list(first, ranks[0], group)
    pairs = zip_longest(first[0], lines, fillvalue="nothing more")
    faults: list[Any] = [None] * len(ranks)
    all_gather_object(faults, next((pair for pair in pairs if pair[0] != pair[1]), None), group)
    if fault := next(filter(None, faults), None):
        others = [rank for rank, each in zip(ranks, faults, strict=True) if each == fault]
        raise MismatchError(
            f"the ranks disagree on {subject}:\n  rank {ranks[0]}: {fault[0]}\n"
            f"  {name_ranks(others)}: {fault[1]}"
        )
