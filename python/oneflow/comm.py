"""Collectives among the processes of a job. No call is needed to start them."""

from oneflow import _C
from oneflow._ops.comm import *

Group = _C._Group
MismatchError = _C._MismatchError
PeerError = _C._PeerError
TimeoutError = _C._TimeoutError
