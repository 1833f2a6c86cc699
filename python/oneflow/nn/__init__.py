"""Neural networks. All but `functional` is imported at its first use."""

from oneflow import _imports
from oneflow.nn import functional as functional

TYPE_CHECKING = False  # Importing typing would double the time that `import oneflow` takes.
if TYPE_CHECKING:
    from oneflow.nn import init as init
    from oneflow.nn import modules as modules
    from oneflow.nn import parallel as parallel
    from oneflow.nn import parameter as parameter
    from oneflow.nn import utils as utils
    from oneflow.nn.modules import *
    from oneflow.nn.parameter import Parameter as Parameter


def _load_on_demand(name: str) -> None:
    if name.startswith("_") and name != "__all__":
        return
    if name in ("parallel", "__all__"):
        _imports.load("oneflow.nn.parallel")
    layers, _ = _imports.load("oneflow.nn.modules"), _imports.load("oneflow.nn.utils")
    found = {each: getattr(layers, each) for each in layers.__all__}
    found["Parameter"] = _imports.load("oneflow.nn.parameter").Parameter
    globals().update(found, __all__=[*found, "functional", "init", "parallel", "utils"])


def __dir__() -> list[str]:
    _load_on_demand("__all__")
    return [*globals()]
