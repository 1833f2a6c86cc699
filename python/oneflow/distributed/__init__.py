"""Starting jobs: `python -m oneflow.distributed.launch`."""

import sys as _sys

from oneflow import _missing

_missing.explain_missing_names(_sys.modules[__name__])
