"""Tensor operators with fast, reproducible reductions, and errors that point at their cause."""

import builtins as _builtins
import sys as _sys

# To a type checker, `name as name` makes an import public.
from oneflow import _C as _C
from oneflow import _imports, _missing, _tensor
from oneflow import _libraries as _libraries
from oneflow import autograd as autograd
from oneflow import comm as comm
from oneflow import cuda as cuda
from oneflow import env as env
from oneflow import linalg as linalg
from oneflow import nn as nn
from oneflow import random as random
from oneflow import return_types as return_types
from oneflow import sbp as sbp
from oneflow import special as special
from oneflow._C import *
from oneflow._dtypes import *
from oneflow._modes import exact_reductions as exact_reductions
from oneflow._size import Size as Size
from oneflow._size import broadcast_shapes as broadcast_shapes
from oneflow._tensor import is_tensor as is_tensor
from oneflow._tensor.legacy_types import *
from oneflow.autograd import detect_nans as detect_nans
from oneflow.autograd import enable_grad as enable_grad
from oneflow.autograd import inference_mode as inference_mode
from oneflow.autograd import no_grad as no_grad
from oneflow.autograd import set_grad_enabled as set_grad_enabled
from oneflow.random import get_rng_state as get_rng_state
from oneflow.random import initial_seed as initial_seed
from oneflow.random import manual_seed as manual_seed
from oneflow.random import seed as seed
from oneflow.random import set_rng_state as set_rng_state

__version__ = "0.1.0"

e = 2.718281828459045
pi = 3.141592653589793
inf = _builtins.float("inf")
nan = _builtins.float("nan")
newaxis = None

TYPE_CHECKING = False  # Importing typing would double the time that `import oneflow` takes.
if TYPE_CHECKING:
    from oneflow import array_api as array_api
    from oneflow import backends as backends
    from oneflow import distributed as distributed
    from oneflow import optim as optim
    from oneflow import serialization as serialization
    from oneflow import utils as utils
    from oneflow.serialization import load as load
    from oneflow.serialization import save as save
del TYPE_CHECKING


def _load_on_demand(name: str) -> None:
    if name in ("array_api", "backends", "distributed", "optim", "serialization", "utils"):
        _imports.load(f"oneflow.{name}")
    elif name in ("load", "save"):
        globals()[name] = getattr(_imports.load("oneflow.serialization"), name)


_tensor.add_methods()
_missing.explain_missing_names(
    _sys.modules[__name__],
    autograd,
    comm,
    cuda,
    env,
    linalg,
    nn,
    nn.functional,
    random,
    return_types,
    sbp,
    special,
)
_missing.explain_missing_methods()
_missing.explain_missing_modules()
