"""Importing this module lets `torch.distributed.init_process_group("oneflow")` use our collectives.

It is the only module that needs PyTorch.
"""

from typing import Any

import torch.distributed as dist
from oneflow import _C, comm
from oneflow.distributed.torch_backend._job import join_job
from oneflow.distributed.torch_backend._process_group import NAME, ProcessGroup

__all__: list[str] = []

_has_joined = False


def _create(options: Any, backend_options: object) -> ProcessGroup:
    """PyTorch calls this on the members of each new group."""
    global _has_joined
    is_default = not options.global_ranks_in_group
    ranks = [*(range(options.group_size) if is_default else options.global_ranks_in_group)]
    if ranks != sorted(ranks):
        raise NotImplementedError(f"a group's ranks must be in ascending order, but got {ranks}")
    if is_default or not _has_joined:
        comm.set_timeout(options.timeout.total_seconds())
    is_first = not _has_joined
    if is_first and is_default:
        join_job(options.store, options.group_rank, options.group_size)
    elif is_first:
        store = dist.distributed_c10d._get_default_store()
        join_job(store, dist.get_rank(), dist.get_world_size())
    _has_joined = True
    group = _C._new_group_of_members(ranks)
    if is_default:
        comm.barrier(group)  # After this, the ranks no longer need the rendezvous server.
    return ProcessGroup(group)


dist.Backend.register_backend(NAME, _create, extended_api=True, devices=["cpu", "cuda"])
