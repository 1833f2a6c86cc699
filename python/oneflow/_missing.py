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
    H acos acosh addbmm addcdiv addcdiv_ addcmul addcmul_ addmm addmm_ addmv adjoint angle argwhere
    as_strided asin asinh atan atan2 atanh baddbmm bernoulli bernoulli_ cholesky copysign corrcoef
    cosh cov cross cummax cummin deg2rad det diag_embed diff digamma dist dsplit erfinv exp2
    exponential_ fill_diagonal_ fliplr flipud fmax fmin frac gcd get_device histc hypot index_copy
    index_copy_ index_fill index_fill_ index_reduce inner inverse is_sparse itemsize kron
    kthvalue layout lerp lerp_ lgamma log10 logaddexp logcumsumexp logit mH mT masked_scatter
    masked_scatter_ matrix_power median mode multinomial mv names nan_to_num nan_to_num_ nanmedian
    nbytes new outer put_ qr quantile rad2deg random_ ravel renorm
    register_post_accumulate_grad_hook repeat_interleave resize_ resize_as_ roll rot90
    scatter_reduce scatter_reduce_ set_ sgn share_memory_ signbit sinc sinh squeeze_ storage
    storage_offset sum_to_size svd swapaxes swapdims t_ take tan tile to_dense to_sparse trace
    transpose_ type unflatten unfold unique unique_consecutive unsqueeze_ untyped_storage vdot xlogy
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
