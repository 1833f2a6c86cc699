"""Collectives among the processes of a job. No call is needed to start them."""

from oneflow import _C, _imports
from oneflow._ops.comm import *

Group = _C._Group
MismatchError = _C._MismatchError
PeerError = _C._PeerError
TimeoutError = _C._TimeoutError
Work = _C._Work

TYPE_CHECKING = False  # Importing typing would double the time that `import oneflow` takes.
if TYPE_CHECKING:
    from oneflow.comm._batch import *
    from oneflow.comm._checkpoint import *
    from oneflow.comm._objects import *
del TYPE_CHECKING

_ON_DEMAND = {
    "_batch": ("P2POp", "batch_isend_irecv"),
    "_checkpoint": ("load_checkpoint", "save_checkpoint"),
    "_objects": (
        "all_gather_object", "broadcast_object_list", "gather_object", "recv_object_list",
        "scatter_object_list", "send_object_list",
    ),
}  # fmt: skip


def _load_on_demand(name: str) -> None:
    for module, names in _ON_DEMAND.items():
        if name in names:
            globals()[name] = getattr(_imports.load(f"oneflow.comm.{module}"), name)


def __dir__() -> list[str]:
    return list({*globals(), *(name for names in _ON_DEMAND.values() for name in names)})
