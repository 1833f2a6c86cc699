"""The collectives of `flow.comm` under the names and parameters of `torch.distributed`.

`python -m oneflow.distributed.launch` starts a job.
"""

import sys as _sys

from oneflow import _missing
from oneflow.distributed._collectives import *
from oneflow.distributed._groups import *
from oneflow.distributed._startup import *

_missing.explain_missing_names(_sys.modules[__name__])
