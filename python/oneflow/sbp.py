"""How the ranks' pieces make up a global tensor: split, broadcast or partial sum."""

from oneflow import _C
from oneflow._ops.sbp import *

sbp = _C._sbp
broadcast = _C._broadcast
partial_sum = _C._partial_sum
