"""Optimizers, and schedules for their learning rates."""

import sys

from oneflow import _missing
from oneflow.optim import lr_scheduler
from oneflow.optim._algorithms import SGD, Adadelta, Adam, AdamW, RMSprop
from oneflow.optim.optimizer import Optimizer

__all__ = ["SGD", "Adadelta", "Adam", "AdamW", "Optimizer", "RMSprop", "lr_scheduler"]

_missing.explain_missing_names(sys.modules[__name__])
