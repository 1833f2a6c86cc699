"""How the ranks' pieces make up a global tensor: split, broadcast or partial sum."""

from oneflow import _C
from oneflow._ops.sbp import *

sbp = _C._sbp
broadcast = _C._broadcast
partial_sum = _C._partial_sum

# Stored pickles of a split name this function as `oneflow._C._split`.
vars(_C)["_split"] = _C._sbp_ops.split
