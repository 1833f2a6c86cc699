"""Starts several sends and receives at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from oneflow import Tensor, comm
from oneflow.comm import Group, Work
from oneflow.comm._support import decline, members

__all__ = ["P2POp", "batch_isend_irecv"]


@dataclass
class P2POp:
    """One send or receive for `batch_isend_irecv`. `op` is the function `isend` or `irecv`.

    The other rank is `peer` in the whole job, or `group_peer` among the members of `group`.
    """

    op: Callable[..., Work | None]
    tensor: Tensor
    peer: int | None = None
    group: Group | None = None
    tag: int = 0
    group_peer: int | None = None

    def __post_init__(self) -> None:
        if getattr(self.op, "__name__", None) not in ("isend", "irecv"):
            raise ValueError(f"op must be the function isend or irecv, but got {self.op!r}")
        if (self.peer is None) == (self.group_peer is None):
            raise ValueError("give exactly one of peer and group_peer")
        if self.group_peer is not None:
            ranks = members(self.group)
            if self.group_peer not in range(len(ranks)):
                raise ValueError(
                    f"group_peer must be in [0, {len(ranks) - 1}], but got {self.group_peer}"
                )
            self.peer = ranks[self.group_peer]


def batch_isend_irecv(p2p_op_list: Sequence[P2POp]) -> list[Work]:
    """Starts each send and receive in turn, and returns a `Work` for each.

    If one cannot start, the later ones are not started either, and their peers raise an error.
    """
    if not p2p_op_list or not all(isinstance(each, P2POp) for each in p2p_op_list):
        raise ValueError("p2p_op_list must be a list of at least one P2POp")
    works: list[Work] = []
    try:
        for each in p2p_op_list:
            start = comm.isend if each.op.__name__ == "isend" else comm.irecv
            works.append(start(each.tensor, each.peer, each.group, each.tag))  # type: ignore[arg-type]
    except Exception as error:
        for each in p2p_op_list[len(works) + 1 :]:
            peers = (each.peer, None) if each.op.__name__ == "isend" else (None, each.peer)
            decline("batch_isend_irecv", error, None, *peers)
        raise
    return works
