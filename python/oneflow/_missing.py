"""Points a missing name to the page that lists our differences from PyTorch and OneFlow."""

import sys

ADVICE = "for what PyTorch and OneFlow have and we lack, see " + (
    __file__.rpartition("/")[0] + "/differences.md"
)


def explain_missing_names(*modules: object) -> None:
    """The hook is set from here, so that type checkers still report such a name."""
    for module in modules:
        vars(module)["__getattr__"] = _hook_for(vars(module)["__name__"])


def _hook_for(module: str) -> object:
    def __getattr__(name: str) -> object:
        raise AttributeError(
            f"module {module!r} has no attribute {name!r}; {ADVICE}",
            name=name,
            obj=sys.modules.get(module),
        )

    return __getattr__
