"""This process's place in its job."""

from oneflow import _C
from oneflow._ops.env import *

all_device_placement = _C.placement.all
