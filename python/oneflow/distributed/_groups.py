"""Process groups, as `torch.distributed` presents them."""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import Any, TypeAlias

from oneflow import _C, comm, env
from oneflow.comm._support import members

__all__ = [
    "GroupMember", "ProcessGroup", "get_global_rank", "get_group_rank", "get_process_group_ranks",
    "get_rank", "get_world_size", "group", "new_group", "new_subgroups",
    "new_subgroups_by_enumeration",
]  # fmt: skip

ProcessGroup = comm.Group
# A group, None for all the ranks, or GroupMember.NON_GROUP_MEMBER.
AnyGroup: TypeAlias = Any

# What `destroy_process_group()` has to free.
created: list[comm.Group] = []


class group:
    WORLD = None


class GroupMember:
    WORLD = None
    NON_GROUP_MEMBER = -100


def is_outside(group: AnyGroup) -> bool:
    return bool(group == GroupMember.NON_GROUP_MEMBER)


def get_process_group_ranks(group: AnyGroup = None) -> list[int]:
    """The members, by their numbers in the whole job."""
    if is_outside(group):
        raise ValueError(f"rank {env.get_rank()} is not a member of the group")
    return [*members(group)]


def get_rank(group: AnyGroup = None) -> int:
    """This process's index among the members, or -1 if it is not one."""
    if group is None:
        return env.get_rank()
    is_member = not is_outside(group) and env.get_rank() in members(group)
    return group.rank() if is_member else -1


def get_world_size(group: AnyGroup = None) -> int:
    """The number of members, or -1 if this process is not one."""
    return -1 if is_outside(group) else len(members(group))


def get_group_rank(group: AnyGroup, global_rank: int) -> int:
    """The index among the members of a rank of the job."""
    ranks = get_process_group_ranks(group)
    if global_rank not in ranks:
        raise ValueError(f"global_rank must be one of {ranks}, but got {global_rank}")
    return ranks.index(global_rank)


def get_global_rank(group: AnyGroup, group_rank: int) -> int:
    """The rank in the job of the member with an index."""
    ranks = get_process_group_ranks(group)
    if group_rank not in range(len(ranks)):
        raise ValueError(f"group_rank must be in [0, {len(ranks) - 1}], but got {group_rank}")
    return ranks[group_rank]


def new_group(
    ranks: Iterable[int] | None = None,
    timeout: timedelta | None = None,
    backend: str | None = None,
    pg_options: object = None,
    use_local_synchronization: bool = False,
    group_desc: str | None = None,
    device_id: object = None,
) -> AnyGroup:
    """Returns a group of `ranks` to its members, and `GroupMember.NON_GROUP_MEMBER` to the others.

    Every rank must make the call, or with `use_local_synchronization` only the members. The other
    parameters have no effect.
    """
    create = _C._new_group_of_members if use_local_synchronization else comm.new_group
    made = create([*(members(None) if ranks is None else ranks)])
    if made.rank() < 0:
        return GroupMember.NON_GROUP_MEMBER
    created.append(made)
    return made


def new_subgroups_by_enumeration(
    ranks_per_subgroup_list: Sequence[Sequence[int]], *options: Any, **named_options: Any
) -> tuple[AnyGroup, list[AnyGroup]]:
    """Creates a group for each list. Returns this rank's group, or None, and all the groups."""
    listed = [rank for ranks in ranks_per_subgroup_list for rank in ranks]
    if not listed or len(set(listed)) < len(listed):
        raise ValueError("ranks_per_subgroup_list must hold lists that have no rank in common")
    groups = [new_group(ranks, *options, **named_options) for ranks in ranks_per_subgroup_list]
    return next((each for each in groups if not is_outside(each)), None), groups


def new_subgroups(
    group_size: int | None = None, group: AnyGroup = None, *options: Any, **named_options: Any
) -> tuple[AnyGroup, list[AnyGroup]]:
    """Divides a group into runs of `group_size` members, by default as many as a host has."""
    ranks = get_process_group_ranks(group)
    size = env.get_world_size() // env.get_node_size() if group_size is None else group_size
    if size <= 0 or len(ranks) % size:
        raise ValueError(f"group_size must divide the {len(ranks)} ranks, but got {size}")
    runs = [ranks[start : start + size] for start in range(0, len(ranks), size)]
    return new_subgroups_by_enumeration(runs, *options, **named_options)
