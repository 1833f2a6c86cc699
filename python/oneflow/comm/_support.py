"""What the collectives that are written in Python share."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from oneflow import _C, env
from oneflow.comm import Group

_MAX_RANKS_SHOWN = 8


def members(group: Group | None) -> Sequence[int]:
    if group is None:
        return range(env.get_world_size())
    if not isinstance(group, Group):
        raise TypeError(f"group must be a flow.comm.Group or None, but got {type(group).__name__}")
    return group.ranks


def name_ranks(ranks: Sequence[int]) -> str:
    more = len(ranks) - _MAX_RANKS_SHOWN
    listed = ", ".join(map(str, ranks[:_MAX_RANKS_SHOWN])) + f" and {more} more" * (more > 0)
    return f"rank {listed}" if len(ranks) == 1 else f"ranks {listed}"


def decline(
    name: str,
    error: BaseException | str,
    group: object = None,
    dst: object = None,
    src: object = None,
) -> None:
    """Takes the place of this rank's next call, so that the ranks that wait for it raise an error.

    They are those of `group`, or the one that `dst` or `src` names.
    """
    reason = error if isinstance(error, str) else f"{type(error).__name__}: {error}"
    peers = [each if each in range(env.get_world_size()) else None for each in (dst, src)]
    if peers == [None, None] and (dst, src) != (None, None):
        return
    _C._decline(
        name,
        reason.encode(errors="replace").decode(),
        group if isinstance(group, Group) else None,
        *peers,  # type: ignore[arg-type]
    )


@contextmanager
def declining(
    name: str, group: object = None, dst: object = None, src: object = None
) -> Iterator[None]:
    """For the work that precedes a call. If that fails, the call is declined."""
    try:
        yield
    except BaseException as error:
        decline(name, error, group, dst, src)
        raise
