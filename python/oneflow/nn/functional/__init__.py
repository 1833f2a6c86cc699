"""Layers and losses, as functions."""

from oneflow import _C
from oneflow._ops.nn_functional import *
from oneflow.nn.functional._activations import *
from oneflow.nn.functional._channels import *
from oneflow.nn.functional._losses import *
from oneflow.nn.functional._pooling import *
from oneflow.nn.functional._resizing import *

log_softmax = _C.log_softmax
sigmoid = _C.sigmoid
softmax = _C.softmax
tanh = _C.tanh
