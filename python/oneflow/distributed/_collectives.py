"""The collectives with the parameters of `torch.distributed`. `flow.comm` documents each.

A root or a peer can be given by its rank in the job, or by its index in the group. A rank outside
the group gets a warning, and its call does nothing.
"""

import warnings
from collections.abc import Sequence
from datetime import timedelta
from enum import StrEnum
from typing import Any

from oneflow import Tensor, comm, env
from oneflow.comm import Work
from oneflow.comm._batch import P2POp, batch_isend_irecv
from oneflow.comm._support import declining, members
from oneflow.distributed._groups import AnyGroup, get_global_rank, is_outside

__all__ = [
    "P2POp", "ReduceOp", "Work", "all_gather", "all_gather_into_tensor", "all_gather_object",
    "all_reduce", "all_to_all", "all_to_all_single", "barrier", "batch_isend_irecv", "broadcast",
    "broadcast_object_list", "gather", "gather_object", "irecv", "isend", "monitored_barrier",
    "recv", "recv_object_list", "reduce", "reduce_scatter", "reduce_scatter_tensor", "scatter",
    "scatter_object_list", "send", "send_object_list",
]  # fmt: skip


class ReduceOp(StrEnum):
    SUM = "sum"
    PRODUCT = "prod"
    MIN = "min"
    MAX = "max"
    AVG = "avg"


def _skips(group: AnyGroup) -> bool:
    if group is None or not is_outside(group):
        return False
    warnings.warn(
        f"rank {env.get_rank()} is not a member of the group, so its call does nothing",
        stacklevel=3,
    )
    return True


def _rank(name: str, rank: int | None, index: int | None, group: AnyGroup) -> int:
    if (rank is None) == (index is None):
        raise ValueError(f"give exactly one of {name} and group_{name}")
    return get_global_rank(group, index) if index is not None else rank  # type: ignore[return-value]


def _root(
    name: str, rank: int | None, index: int | None, group: AnyGroup, default: int | None = None
) -> int:
    if index is None and rank is not None:
        return rank
    with declining("a collective", group):
        return _rank(name, default if rank is None and index is None else rank, index, group)


def _source(rank: int | None, index: int | None, group: AnyGroup) -> int:
    if rank is not None or index is not None:
        return _rank("src", rank, index, group)
    others = [each for each in members(group) if each != env.get_rank()]
    if len(others) != 1:
        raise NotImplementedError("receiving from any rank is not supported; give src")
    return others[0]


def all_reduce(
    tensor: Tensor, op: str = ReduceOp.SUM, group: AnyGroup = None, async_op: bool = False
) -> Work | None:
    return None if _skips(group) else comm.all_reduce(tensor, op, group, async_op=async_op)


def reduce(
    tensor: Tensor,
    dst: int | None = None,
    op: str = ReduceOp.SUM,
    group: AnyGroup = None,
    async_op: bool = False,
    group_dst: int | None = None,
) -> Work | None:
    if _skips(group):
        return None
    return comm.reduce(tensor, _root("dst", dst, group_dst, group), op, group, async_op=async_op)


def broadcast(
    tensor: Tensor,
    src: int | None = None,
    group: AnyGroup = None,
    async_op: bool = False,
    group_src: int | None = None,
) -> Work | None:
    if _skips(group):
        return None
    return comm.broadcast(tensor, _root("src", src, group_src, group), group, async_op=async_op)


def all_gather(
    tensor_list: list[Tensor], tensor: Tensor, group: AnyGroup = None, async_op: bool = False
) -> Work | None:
    return None if _skips(group) else comm.all_gather(tensor_list, tensor, group, async_op=async_op)


def all_gather_into_tensor(
    output_tensor: Tensor, input_tensor: Tensor, group: AnyGroup = None, async_op: bool = False
) -> Work | None:
    if _skips(group):
        return None
    return comm.all_gather_into_tensor(output_tensor, input_tensor, group, async_op=async_op)


def reduce_scatter(
    output: Tensor,
    input_list: list[Tensor],
    op: str = ReduceOp.SUM,
    group: AnyGroup = None,
    async_op: bool = False,
) -> Work | None:
    if _skips(group):
        return None
    return comm.reduce_scatter(output, input_list, op, group, async_op=async_op)


def reduce_scatter_tensor(
    output: Tensor,
    input: Tensor,
    op: str = ReduceOp.SUM,
    group: AnyGroup = None,
    async_op: bool = False,
) -> Work | None:
    if _skips(group):
        return None
    return comm.reduce_scatter_tensor(output, input, op, group, async_op=async_op)


def all_to_all(
    output_tensor_list: list[Tensor],
    input_tensor_list: list[Tensor],
    group: AnyGroup = None,
    async_op: bool = False,
) -> Work | None:
    if _skips(group):
        return None
    return comm.all_to_all(output_tensor_list, input_tensor_list, group, async_op=async_op)


def all_to_all_single(
    output: Tensor,
    input: Tensor,
    output_split_sizes: Sequence[int] | None = None,
    input_split_sizes: Sequence[int] | None = None,
    group: AnyGroup = None,
    async_op: bool = False,
) -> Work | None:
    if _skips(group):
        return None
    sizes = output_split_sizes, input_split_sizes
    return comm.all_to_all_single(output, input, *sizes, group, async_op)


def gather(
    tensor: Tensor,
    gather_list: list[Tensor] | None = None,
    dst: int | None = None,
    group: AnyGroup = None,
    async_op: bool = False,
    group_dst: int | None = None,
) -> Work | None:
    if _skips(group):
        return None
    root = _root("dst", dst, group_dst, group, default=0)
    return comm.gather(tensor, gather_list, root, group, async_op=async_op)


def scatter(
    tensor: Tensor,
    scatter_list: list[Tensor] | None = None,
    src: int | None = None,
    group: AnyGroup = None,
    async_op: bool = False,
    group_src: int | None = None,
) -> Work | None:
    if _skips(group):
        return None
    root = _root("src", src, group_src, group, default=0)
    return comm.scatter(tensor, scatter_list, root, group, async_op=async_op)


def barrier(
    group: AnyGroup = None, async_op: bool = False, device_ids: object = None
) -> Work | None:
    return None if _skips(group) else comm.barrier(group, async_op=async_op)


def monitored_barrier(
    group: AnyGroup = None, timeout: timedelta | float | None = None, wait_all_ranks: bool = False
) -> None:
    """A barrier with a timeout of its own."""
    if not _skips(group) and (work := comm.barrier(group, async_op=True)) is not None:
        work.wait(timeout)


def isend(
    tensor: Tensor,
    dst: int | None = None,
    group: AnyGroup = None,
    tag: int = 0,
    group_dst: int | None = None,
) -> Work | None:
    if _skips(group):
        return None
    return comm.isend(tensor, _rank("dst", dst, group_dst, group), group, tag)


def irecv(
    tensor: Tensor,
    src: int | None = None,
    group: AnyGroup = None,
    tag: int = 0,
    group_src: int | None = None,
) -> Work | None:
    return None if _skips(group) else comm.irecv(tensor, _source(src, group_src, group), group, tag)


def send(
    tensor: Tensor,
    dst: int | None = None,
    group: AnyGroup = None,
    tag: int = 0,
    group_dst: int | None = None,
) -> None:
    if not _skips(group):
        comm.isend(tensor, _rank("dst", dst, group_dst, group), group, tag).wait()


def recv(
    tensor: Tensor,
    src: int | None = None,
    group: AnyGroup = None,
    tag: int = 0,
    group_src: int | None = None,
) -> int:
    """Returns the sender's rank."""
    if _skips(group):
        return -1
    source = _source(src, group_src, group)
    comm.irecv(tensor, source, group, tag).wait()
    return source


def all_gather_object(object_list: list[Any], obj: Any, group: AnyGroup = None) -> None:
    if not _skips(group):
        comm.all_gather_object(object_list, obj, group)


def gather_object(
    obj: Any,
    object_gather_list: list[Any] | None = None,
    dst: int | None = None,
    group: AnyGroup = None,
    group_dst: int | None = None,
) -> None:
    if not _skips(group):
        root = _root("dst", dst, group_dst, group, default=0)
        comm.gather_object(obj, object_gather_list, root, group)


def broadcast_object_list(
    object_list: list[Any],
    src: int | None = None,
    group: AnyGroup = None,
    device: object = None,
    group_src: int | None = None,
) -> None:
    if not _skips(group):
        root = _root("src", src, group_src, group, default=0)
        comm.broadcast_object_list(object_list, root, group)


def scatter_object_list(
    scatter_object_output_list: list[Any],
    scatter_object_input_list: Sequence[Any] | None = None,
    src: int | None = None,
    group: AnyGroup = None,
    group_src: int | None = None,
) -> None:
    if not _skips(group):
        root = _root("src", src, group_src, group, default=0)
        comm.scatter_object_list(scatter_object_output_list, scatter_object_input_list, root, group)


def send_object_list(
    object_list: Sequence[Any],
    dst: int | None = None,
    group: AnyGroup = None,
    device: object = None,
    group_dst: int | None = None,
) -> None:
    if not _skips(group):
        comm.send_object_list(object_list, _rank("dst", dst, group_dst, group), group)


def recv_object_list(
    object_list: list[Any],
    src: int | None = None,
    group: AnyGroup = None,
    device: object = None,
    group_src: int | None = None,
) -> int:
    if _skips(group):
        return -1
    return comm.recv_object_list(object_list, _source(src, group_src, group), group)
