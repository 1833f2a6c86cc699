"""Ops for oneflow-functional."""

from oneflow.extension import check_build

check_build(__file__)

from ._C import *  # noqa: E402, F403
