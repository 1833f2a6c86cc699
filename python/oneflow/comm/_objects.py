"""Collectives on Python objects, which travel as pickles in tensors on the CPU."""

import pickle
from collections.abc import Callable, MutableSequence, Sequence
from typing import Any

import numpy as np
import oneflow as flow
from oneflow import Tensor, comm, env
from oneflow.comm import Group, MismatchError
from oneflow.comm._support import declining, members, name_ranks

__all__ = [
    "all_gather_object", "broadcast_object_list", "gather_object", "recv_object_list",
    "scatter_object_list", "send_object_list",
]  # fmt: skip

# How a mismatch shows each call. The two fields are the root and the number of objects.
_CALLS = {
    "all_gather_object": "()",
    "broadcast_object_list": "({1} objects, src={0})",
    "gather_object": "(dst={0})",
    "scatter_object_list": "(src={0})",
}


def _padded(data: bytes, size: int) -> Tensor:
    tensor = flow.zeros(size, dtype=flow.uint8)
    tensor.numpy()[: len(data)] = np.frombuffer(data, np.uint8)
    return tensor


def _loads(tensor: Tensor) -> Any:
    """Pickle ignores the padding."""
    return pickle.loads(tensor.numpy().data)


def _check_list(value: object, name: str, length: int | None = None) -> None:
    if not isinstance(value, MutableSequence):
        raise TypeError(f"{name} must be a list, but got {type(value).__name__}")
    if length is not None and len(value) != length:
        raise ValueError(
            f"{name} must have an item for each of the {length} ranks, but has {len(value)}"
        )


def _is_root(root: int, name: str, group: Group | None) -> bool:
    if not hasattr(root, "__index__") or root not in members(group):
        raise ValueError(
            f"{name} must be in the group, which has {name_ranks(members(group))}, but got {root!r}"
        )
    return bool(root == env.get_rank())


def _agree(
    name: str, group: Group | None, prepare: Callable[[], tuple[int, int, list[bytes]]]
) -> tuple[list[bytes], int]:
    """Runs `prepare`, which returns the root, the number of objects and this rank's pickles.

    Returns those pickles, and the length of the longest on any rank.
    """
    with declining(name, group):
        root, count, pickles = prepare()
        own = flow.tensor([[*_CALLS].index(name), root, count, max(map(len, pickles), default=0)])
        headers = own.new_empty(len(members(group)), len(own))
    comm.all_gather_into_tensor(headers, own, group)
    callers: dict[str, list[int]] = {}
    for rank, (code, *fields, _) in zip(members(group), headers.tolist(), strict=True):
        call, arguments = [*_CALLS.items()][code % len(_CALLS)]
        callers.setdefault(call + arguments.format(*fields), []).append(rank)
    if len(callers) > 1:
        lines = (f"\n  {name_ranks(ranks)}: {call}" for call, ranks in callers.items())
        raise MismatchError("the ranks disagree on the call:" + "".join(lines))
    return pickles, int(headers[:, -1].max())


def all_gather_object(object_list: list[Any], obj: Any, group: Group | None = None) -> None:
    """Fills `object_list` with every rank's `obj`, in ascending order of rank."""

    def prepare() -> tuple[int, int, list[bytes]]:
        _check_list(object_list, "object_list", len(members(group)))
        return 0, 1, [pickle.dumps(obj)]

    (data,), size = _agree("all_gather_object", group, prepare)
    with declining("all_gather_object", group):
        own, rows = _padded(data, size), flow.empty(len(object_list), size, dtype=flow.uint8)
    comm.all_gather_into_tensor(rows, own, group)
    object_list[:] = [_loads(row) for row in rows]


def gather_object(
    obj: Any,
    object_gather_list: list[Any] | None = None,
    dst: int = 0,
    group: Group | None = None,
) -> None:
    """Fills `object_gather_list` on rank `dst` with every rank's `obj`. Others ignore the list."""

    def prepare() -> tuple[int, int, list[bytes]]:
        if _is_root(dst, "dst", group):
            _check_list(object_gather_list, "object_gather_list", len(members(group)))
        return dst, 1, [pickle.dumps(obj)]

    (data,), size = _agree("gather_object", group, prepare)
    outputs = object_gather_list if dst == env.get_rank() else None
    with declining("gather_object", group):
        own = _padded(data, size)
        rows = [flow.empty_like(own) for _ in outputs or ()]
    comm.gather(own, rows, dst, group)
    if outputs is not None:
        outputs[:] = [_loads(row) for row in rows]


def broadcast_object_list(object_list: list[Any], src: int = 0, group: Group | None = None) -> None:
    """Replaces the items of `object_list` with those of rank `src`. The lengths must be equal."""

    def prepare() -> tuple[int, int, list[bytes]]:
        _check_list(object_list, "object_list")
        data = pickle.dumps([*object_list]) if _is_root(src, "src", group) else b""
        return src, len(object_list), [data]

    (data,), size = _agree("broadcast_object_list", group, prepare)
    with declining("broadcast_object_list", group):
        message = _padded(data, size)
    comm.broadcast(message, src, group)
    if src != env.get_rank():
        object_list[:] = _loads(message)


def scatter_object_list(
    scatter_object_output_list: list[Any],
    scatter_object_input_list: Sequence[Any] | None = None,
    src: int = 0,
    group: Group | None = None,
) -> None:
    """Sets the output list's first item to this rank's item in the input list of rank `src`."""

    def prepare() -> tuple[int, int, list[bytes]]:
        _check_list(scatter_object_output_list, "scatter_object_output_list")
        if not scatter_object_output_list:
            raise ValueError("scatter_object_output_list must have at least one item")
        if not _is_root(src, "src", group):
            return src, 1, []
        inputs = [*(scatter_object_input_list or ())]
        _check_list(inputs, "scatter_object_input_list", len(members(group)))
        return src, 1, [*map(pickle.dumps, inputs)]

    pickles, size = _agree("scatter_object_list", group, prepare)
    with declining("scatter_object_list", group):
        own, rows = _padded(b"", size), [_padded(data, size) for data in pickles]
    comm.scatter(own, rows, src, group)
    scatter_object_output_list[0] = _loads(own)


def send_object_list(object_list: Sequence[Any], dst: int, group: Group | None = None) -> None:
    """Sends objects to rank `dst`, which must receive them with `recv_object_list`."""
    with declining("send_object_list", dst=dst):
        data = pickle.dumps([*object_list])
        # The receiver expects this shape, so the call fails on both ranks if the lengths differ.
        count, message = flow.empty(len(object_list), 0), _padded(data, len(data))
    comm.send(count, dst, group=group)
    comm.send(message, dst, group=group)


def recv_object_list(object_list: list[Any], src: int, group: Group | None = None) -> int:
    """Replaces the items of `object_list` with as many that rank `src` sends. Returns `src`."""
    with declining("recv_object_list", src=src):
        _check_list(object_list, "object_list")
    comm.recv(src, (len(object_list), 0), group=group)
    object_list[:] = _loads(comm.recv(src, dtype=flow.uint8, group=group))
    return src
