"""Gradient clipping."""

from collections.abc import Iterable

import oneflow as flow
from oneflow import Tensor

__all__ = ["clip_grad_norm_", "clip_grad_value_"]


def _gradients(parameters: Tensor | Iterable[Tensor]) -> list[Tensor]:
    tensors = [parameters] if isinstance(parameters, Tensor) else parameters
    return [each.grad.detach() for each in tensors if each.grad is not None]


def _beside(value: Tensor, model: Tensor) -> Tensor:
    """`value`, where an op can combine it with `model`."""
    return value.to_global(model.placement) if model.is_global else value.to(model.device)


def clip_grad_norm_(
    parameters: Tensor | Iterable[Tensor],
    max_norm: float,
    norm_type: float = 2.0,
    error_if_nonfinite: bool = False,
    foreach: bool | None = None,
) -> Tensor:
    """Scales the gradients down to a joint norm of at most `max_norm`, and returns their old norm.

    With `error_if_nonfinite`, an infinite or NaN norm raises RuntimeError and changes nothing.
    `foreach` has no effect.
    """
    gradients, order = _gradients(parameters), float(norm_type)
    if not max_norm >= 0:
        raise ValueError(f"max_norm must not be negative, but got {max_norm}")
    if not gradients:
        return flow.tensor(0.0)
    # A norm of 16-bit gradients may not fit their dtype.
    norms = [
        flow.linalg.vector_norm(each, order, dtype=flow.float32 if each.itemsize == 2 else None)
        for each in gradients
        if each.numel()
    ] or [gradients[0].new_zeros(())]
    total = flow.linalg.vector_norm(flow.stack([_beside(each, norms[0]) for each in norms]), order)
    if error_if_nonfinite and not total.isfinite():
        raise RuntimeError(
            f"the norm of the gradients is {total.item()}, so they cannot be clipped"
        )
    factor = (max_norm / (total + 1e-6)).clamp_max(1)
    # On the CPU, looking at the factor costs nothing, and often saves a pass.
    if factor.is_cuda or factor != 1:
        for gradient in gradients:
            gradient.mul_(_beside(factor, gradient))
    return total


def clip_grad_value_(
    parameters: Tensor | Iterable[Tensor], clip_value: float, foreach: bool | None = None
) -> None:
    """Clamps each element of the gradients to the range from `-clip_value` to `clip_value`."""
    if not clip_value >= 0:
        raise ValueError(f"clip_value must not be negative, but got {clip_value}")
    for gradient in _gradients(parameters):
        gradient.clamp_(-clip_value, clip_value)
