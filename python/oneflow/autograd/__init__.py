"""Gradients."""

from __future__ import annotations

from oneflow import _C
from oneflow._C import Tensor
from oneflow.autograd._function import Function, FunctionCtx
from oneflow.autograd._gradcheck import GradcheckError, gradcheck, gradgradcheck
from oneflow.autograd._modes import enable_grad, inference_mode, no_grad, set_grad_enabled
from oneflow.autograd._nans import detect_anomaly, detect_nans, set_detect_anomaly

TYPE_CHECKING = False  # Importing typing would double the time that `import oneflow` takes.
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

__all__ = [
    "Function", "FunctionCtx", "GradcheckError", "Node", "backward", "detect_anomaly",
    "detect_nans", "enable_grad", "grad", "gradcheck", "gradgradcheck", "inference_mode", "no_grad",
    "set_detect_anomaly", "set_grad_enabled",
]  # fmt: skip

Node = _C._Node


def _as_tuple(value: Any, name: str) -> tuple[Any, ...]:
    if isinstance(value, Tensor):
        return (value,)
    if not hasattr(value, "__iter__"):
        raise TypeError(f"{name} must be a Tensor or several, but got {type(value).__name__}")
    return tuple(value)


def _starts(outputs: Any, gradients: Any) -> tuple[tuple[Tensor, ...], tuple[Tensor, ...]]:
    """The outputs, and a gradient for each."""
    outputs = _as_tuple(outputs, "the outputs")
    if strays := [type(y).__name__ for y in outputs if not isinstance(y, Tensor)]:
        raise TypeError(f"the outputs must be Tensors, but one is of type {strays[0]}")
    given = (None,) * len(outputs) if gradients is None else _as_tuple(gradients, "the gradients")
    if len(given) != len(outputs):
        raise RuntimeError(
            f"expected a gradient for each of the {len(outputs)} outputs, but got {len(given)}"
        )
    pairs = zip(outputs, given, strict=True)
    return outputs, tuple(_C._implicit_gradient(y) if g is None else g for y, g in pairs)


def backward(
    tensors: Tensor | Iterable[Tensor],
    grad_tensors: Tensor | Iterable[Tensor | None] | None = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    *,
    inputs: Tensor | Iterable[Tensor] | None = None,
) -> None:
    """`Tensor.backward`, from several tensors in one pass."""
    wanted = None if inputs is None else _as_tuple(inputs, "inputs")
    _C._backward(*_starts(tensors, grad_tensors), retain_graph, create_graph, wanted)


def grad(
    outputs: Tensor | Iterable[Tensor],
    inputs: Tensor | Iterable[Tensor],
    grad_outputs: Tensor | Iterable[Tensor | None] | None = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    *,
    only_inputs: bool = True,
    allow_unused: bool = False,
) -> tuple[Any, ...]:
    """The gradient of the outputs for each input. No `grad` changes.

    An input that the outputs do not depend on is an error, or with `allow_unused` gives None.
    As in PyTorch, `only_inputs` has no effect.
    """
    starts, gradients = _starts(outputs, grad_outputs)
    wanted = _as_tuple(inputs, "inputs")
    return _C._grad(starts, wanted, gradients, retain_graph, create_graph, allow_unused)
