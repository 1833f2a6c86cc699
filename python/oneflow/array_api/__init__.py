"""The Array API standard on tensors, with NumPy's statistics. See docs/guides/array-api.md."""

import math as _math

from oneflow.array_api import _numpy_protocols as _numpy_protocols
from oneflow.array_api import lib as lib
from oneflow.array_api import linalg as linalg
from oneflow.array_api._array import API_VERSIONS as _API_VERSIONS
from oneflow.array_api._array import Array as Array
from oneflow.array_api._creation import *
from oneflow.array_api._dtypes import *
from oneflow.array_api._elementwise import *
from oneflow.array_api._info import Info as _Info
from oneflow.array_api._manipulation import *
from oneflow.array_api._products import *
from oneflow.array_api._reductions import *
from oneflow.array_api._searching import *
from oneflow.array_api._statistics import *

__array_api_version__ = _API_VERSIONS[-1]

e = _math.e
pi = _math.pi
inf = _math.inf
nan = _math.nan
newaxis = None


def __array_namespace_info__() -> _Info:
    """Returns an object that lists the devices, the dtypes and the capabilities."""
    return _Info()
