"""How the ranks' pieces make up a global tensor: split, broadcast or partial sum."""

from oneflow import _C

sbp = _C._sbp
broadcast = _C._broadcast
partial_sum = _C._partial_sum


def split(dim: int) -> sbp:
    """Each rank has some of the slices along `dim`, as evenly as can be, with the longer first."""
    return _C._split(dim)
