"""Makes the error for a name that PyTorch has, and we lack, point to the page that lists it."""

import sys

from oneflow._C import Tensor
from oneflow._missing_names import NAMES

_FOLDER = __file__.rpartition("/")[0]
_LISTED = f"PyTorch has it, but this library does not; see {_FOLDER}/missing.md"
_UNLISTED = f"for the differences from PyTorch and OneFlow, see {_FOLDER}/differences.md"


def _is_listed(module: str, name: str) -> bool:
    return name in NAMES.get(module, "").split()


def explain_missing_names(*modules: object) -> None:
    """The hook is set from here, so that type checkers still report such a name.

    It first calls the module's `_load_on_demand(name)`, if there is one, which may define the name.
    """
    for module in modules:
        vars(module)["__getattr__"] = _hook_for(vars(module)["__name__"])


def _hook_for(module: str) -> object:
    def __getattr__(name: str) -> object:
        names = vars(sys.modules[module])
        names.get("_load_on_demand", bool)(name)
        if name in names:
            return names[name]
        advice = _LISTED if _is_listed(module, name) else _UNLISTED
        raise AttributeError(
            f"module {module!r} has no attribute {name!r}; {advice}",
            name=name,
            obj=sys.modules.get(module),
        )

    return __getattr__


class _LastFinder:
    """It is the last of `sys.meta_path`, so it sees only modules that no other finder has."""

    @staticmethod
    def find_spec(fullname: str, path: object = None, target: object = None) -> None:
        package, _, name = fullname.rpartition(".")
        if not _is_listed(package, name):
            return
        steps = _import_steps()
        # A `from` import would discard a ModuleNotFoundError, and raise an error of its own.
        if "_handle_fromlist" in steps:
            raise ImportError(
                f"cannot import name {name!r} from {package!r}; {_LISTED}", name=package
            )
        # A caller such as importlib.util.find_spec, which only asks, must get None.
        if "_find_and_load" in steps:
            raise ModuleNotFoundError(f"No module named {fullname!r}; {_LISTED}", name=fullname)


def _import_steps() -> list[str]:
    """The names of the functions of Python's import system that have led to the finder."""
    steps = []
    frame = sys._getframe(1).f_back
    while frame is not None and frame.f_code.co_filename == "<frozen importlib._bootstrap>":
        steps.append(frame.f_code.co_name)
        frame = frame.f_back
    return steps


def explain_missing_modules() -> None:
    sys.meta_path.append(_LastFinder)


class _Lacking:
    """Stands in for one attribute. A hook for all names would add 65 ns to each method call."""

    __slots__ = ("_name",)

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, tensor: object, owner: object) -> object:
        raise AttributeError(f"'Tensor' object has no attribute {self._name!r}; {_LISTED}")


def explain_missing_methods() -> None:
    """They go in Tensor's base class, so that a method which is added later takes precedence."""
    base = Tensor.__mro__[1]
    for name in NAMES["oneflow.Tensor"].split():
        setattr(base, name, _Lacking(name))

    def is_real(cls: type, name: str) -> bool:
        return not isinstance(next(vars(c)[name] for c in cls.__mro__ if name in vars(c)), _Lacking)

    def names_of_class(cls: type) -> list[str]:
        return [name for name in type.__dir__(cls) if is_real(cls, name)]

    def names_of_tensor(tensor: object) -> list[str]:
        return list({*names_of_class(type(tensor)), *getattr(tensor, "__dict__", ())})

    type.__setattr__(type(Tensor), "__dir__", names_of_class)
    type.__setattr__(base, "__dir__", names_of_tensor)
