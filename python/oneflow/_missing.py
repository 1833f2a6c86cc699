"""Points a missing name to the page that lists our differences from PyTorch and OneFlow."""

import sys

from oneflow._C import Tensor

_ADVICE = "for what PyTorch and OneFlow have and we lack, see " + (
    __file__.rpartition("/")[0] + "/differences.md"
)


def explain_missing_names(*modules: object) -> None:
    """The hook is set from here, so that type checkers still report such a name."""
    for module in modules:
        vars(module)["__getattr__"] = _hook_for(vars(module)["__name__"])


def _hook_for(module: str) -> object:
    def __getattr__(name: str) -> object:
        raise AttributeError(
            f"module {module!r} has no attribute {name!r}; {_ADVICE}",
            name=name,
            obj=sys.modules.get(module),
        )

    return __getattr__


# A hook for every name would add 65 ns to each method call, so these stand in. They are the ones
# that programs for PyTorch use most.
_TENSOR_NAMES = """
    addbmm as_strided bernoulli bernoulli_ cholesky corrcoef cov cross cummax cummin det digamma
    dist erfinv exponential_ fill_diagonal_ histc index_reduce inverse kthvalue layout lgamma
    logcumsumexp logit matrix_power median mode multinomial names nanmedian put_ qr quantile random_
    renorm register_post_accumulate_grad_hook scatter_reduce scatter_reduce_ share_memory_ sinc
    storage svd to_dense to_sparse unique unique_consecutive untyped_storage
"""


class _Lacking:
    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, tensor: object, owner: object) -> object:
        raise AttributeError(f"'Tensor' object has no attribute {self._name!r}; {_ADVICE}")


def explain_missing_methods() -> None:
    """They go in Tensor's base class, so that a method which is added later takes precedence."""
    base, names = Tensor.__mro__[1], _TENSOR_NAMES.split()
    for name in names:
        setattr(base, name, _Lacking(name))

    def is_real(cls: type, name: str) -> bool:
        return not isinstance(next(vars(c)[name] for c in cls.__mro__ if name in vars(c)), _Lacking)

    def names_of_class(cls: type) -> list[str]:
        return [name for name in type.__dir__(cls) if is_real(cls, name)]

    type.__setattr__(type(Tensor), "__dir__", names_of_class)
    type.__setattr__(base, "__dir__", lambda self: names_of_class(type(self)))
