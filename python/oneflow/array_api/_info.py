"""What the namespace says about itself."""

from typing import Any

import oneflow as flow
from oneflow.array_api import _dtypes


class Info:
    """The result of `__array_namespace_info__()`. Every device has the same dtypes."""

    def capabilities(self) -> dict[str, Any]:
        return {"boolean indexing": True, "data-dependent shapes": True, "max dimensions": 64}

    def default_device(self) -> flow.device:
        return flow.device("cpu")

    def devices(self) -> tuple[flow.device, ...]:
        gpus = (flow.device("cuda", index) for index in range(flow.cuda.device_count()))
        return self.default_device(), *gpus

    def default_dtypes(self, *, device: Any = None) -> dict[str, _dtypes.DType]:
        return {
            "real floating": _dtypes.float64,
            "complex floating": _dtypes.complex128,
            "integral": _dtypes.int64,
            "indexing": _dtypes.int64,
        }

    def dtypes(self, *, device: Any = None, kind: Any = None) -> dict[str, _dtypes.DType]:
        return {
            each.name: each
            for each in _dtypes.STANDARD
            if kind is None or _dtypes.isdtype(each, kind)
        }
