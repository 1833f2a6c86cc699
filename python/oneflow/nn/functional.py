"""Layers and losses."""

from oneflow import _C
from oneflow._ops.nn_functional import *

log_softmax = _C.log_softmax
softmax = _C.softmax
