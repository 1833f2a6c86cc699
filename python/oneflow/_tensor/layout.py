"""Moves stored values to where a model's tensors live, which may be on several ranks."""

from oneflow import sbp
from oneflow._C import Tensor, placement


def gathered(tensor: Tensor) -> Tensor:
    """All of a global tensor as a local one, on every rank. A local one is returned as it is."""
    if not tensor.is_global:
        return tensor
    return tensor.to_global(placement.all(tensor.placement.type), sbp.broadcast).to_local()


def laid_out_like(value: Tensor, model: Tensor) -> Tensor:
    """`value` on the device of `model`, or with its placement and SBP. It may be `value` itself."""
    if not model.is_global:
        return gathered(value).to(model.device)
    if not value.is_global:
        value = value.to_global(model.placement, sbp.broadcast, copy=True)
    return value.to_global(model.placement, model.sbp)
