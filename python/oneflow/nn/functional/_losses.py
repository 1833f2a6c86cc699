"""The losses other than `cross_entropy` and `mse_loss`."""

from __future__ import annotations

from oneflow import _C
from oneflow._C import Tensor
from oneflow.nn.functional._arguments import checked_tensor, widened

TYPE_CHECKING = False  # Importing typing would double the time that `import oneflow` takes.
if TYPE_CHECKING:
    from oneflow._C import dtype as DType

__all__ = [
    "binary_cross_entropy",
    "binary_cross_entropy_with_logits",
    "huber_loss",
    "kl_div",
    "l1_loss",
    "nll_loss",
    "smooth_l1_loss",
]


# binary_cross_entropy keeps its logarithms above this, as PyTorch does.
_LEAST_LOG = -100.0


def _reduced(losses: Tensor, reduction: str, dtype: DType) -> Tensor:
    if reduction not in ("mean", "sum", "none"):
        raise ValueError(f"reduction must be 'mean', 'sum' or 'none', but got {reduction!r}")
    if reduction != "none":
        losses = losses.mean() if reduction == "mean" else losses.sum()
    return losses.to(dtype)


def _fitting(tensor: Tensor, name: str, input: Tensor) -> Tensor:
    """A shape of (n,) against (n, 1) would silently compare every pair."""
    pairs = zip(checked_tensor(tensor, name).shape[::-1], input.shape[::-1], strict=False)
    if tensor.ndim > input.ndim or any(own not in (1, size) for own, size in pairs):
        raise ValueError(
            f"{name} must have the input's shape, {list(input.shape)}, but got {list(tensor.shape)}"
        )
    return tensor


def _matching(target: Tensor, input: Tensor) -> Tensor:
    if checked_tensor(target, "target").shape != input.shape:
        raise ValueError(
            f"target must have the input's shape, {list(input.shape)}, but got {list(target.shape)}"
        )
    return target


def _promoted(input: Tensor, target: Tensor) -> tuple[Tensor, DType]:
    """Returns the input in the dtype to compute in, and the dtype of the loss."""
    x = widened(input)
    if _fitting(target, "target", x).dtype is input.dtype or not target.is_floating_point():
        return x, input.dtype
    x = x.double() if target.itemsize == 8 else x
    return x, x.dtype


def l1_loss(input: Tensor, target: Tensor, *, reduction: str = "mean") -> Tensor:
    """Returns the mean of `abs(input - target)`."""
    if checked_tensor(input, "input").is_complex() or checked_tensor(target, "target").is_complex():
        distances = (input - _fitting(target, "target", input)).abs()
        return _reduced(distances, reduction, distances.dtype)
    x, dtype = _promoted(input, target)
    return _reduced((x - target).abs(), reduction, dtype)


def huber_loss(
    input: Tensor, target: Tensor, reduction: str = "mean", delta: float = 1.0
) -> Tensor:
    """Returns the mean of half the squared errors, which continue linearly beyond `delta`."""
    x, dtype = _promoted(input, target)
    return _reduced(_C._huber(x, target, delta), reduction, dtype)


def smooth_l1_loss(
    input: Tensor, target: Tensor, *, reduction: str = "mean", beta: float = 1.0
) -> Tensor:
    """Returns `huber_loss` with `delta=beta`, divided by `beta`. For 0, that is `l1_loss`."""
    if not beta >= 0:
        raise RuntimeError(f"beta must not be negative, but got {beta}")
    if beta == 0:
        return l1_loss(input, target, reduction=reduction)
    x, dtype = _promoted(input, target)
    return (_reduced(_C._huber(x, target, beta), reduction, x.dtype) / beta).to(dtype)


def binary_cross_entropy_with_logits(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    *,
    reduction: str = "mean",
    pos_weight: Tensor | None = None,
) -> Tensor:
    """Returns the cross entropy of `sigmoid(input)` against the probabilities in `target`.

    `weight` scales each loss, and `pos_weight` its part for a positive target.
    """
    x = widened(input)
    losses = _C._logistic_loss(x, _matching(target, x))
    if pos_weight is not None:
        extra = (_fitting(pos_weight, "pos_weight", x) - 1.0) * target
        losses = losses + extra * _C._softplus(-x, 1.0, float("inf"))
    if weight is not None:
        losses = losses * _fitting(weight, "weight", x)
    return _reduced(losses, reduction, input.dtype)


def _bounded_log(probabilities: Tensor) -> Tensor:
    """At 0, the gradient is that of PyTorch's loss, which divides by at least 1e-12."""
    is_zero = probabilities == 0
    logs = probabilities.detach().masked_fill(is_zero, 1).log().masked_fill_(is_zero, _LEAST_LOG)
    logs.clamp_min_(_LEAST_LOG)
    if not probabilities.requires_grad:
        return logs
    is_tiny = probabilities < 1e-12
    tiny = logs + (probabilities - probabilities.detach()) * 1e12
    return _C.where(is_tiny, tiny, probabilities.masked_fill(is_tiny, 1).log())


def binary_cross_entropy(
    input: Tensor, target: Tensor, weight: Tensor | None = None, *, reduction: str = "mean"
) -> Tensor:
    """Returns the cross entropy of the probabilities in `input` against those in `target`."""
    x = widened(input)
    for name, tensor in ("input", x), ("target", _matching(target, x)):
        if tensor.numel() and not all(
            0 <= end.item().real <= 1 for end in tensor.detach().aminmax()
        ):
            raise RuntimeError(f"all elements of {name} must be probabilities from 0 to 1")
    target = target.to(x.dtype)
    losses = (target - 1) * _bounded_log(1 - x) - target * _bounded_log(x)
    if weight is not None:
        losses = losses * _fitting(weight, "weight", x)
    return _reduced(losses, reduction, input.dtype)


def nll_loss(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    *,
    ignore_index: int = -100,
    reduction: str = "mean",
) -> Tensor:
    """`cross_entropy` against class labels, for an `input` that holds log-probabilities."""
    x = widened(input)
    dim = min(x.ndim - 1, 1)
    shape = (*x.shape[:dim], *x.shape[dim + 1 :])
    if checked_tensor(target, "target").is_floating_point() or target.is_complex():
        raise RuntimeError(f"target must hold integer labels, but got {target.dtype}")
    if x.ndim == 0 or target.shape != shape:
        raise ValueError(
            f"for an input of shape {list(x.shape)}, target must have shape {list(shape)}, "
            f"but got {list(target.shape)}"
        )
    if weight is not None and checked_tensor(weight, "weight").shape != (x.shape[dim],):
        raise RuntimeError(
            f"weight must have an element for each of the {x.shape[dim]} classes, "
            f"but has shape {list(weight.shape)}"
        )
    counts = target != ignore_index
    labels = _C.where(counts, target.long(), 0)
    losses = -x.gather(dim, labels.unsqueeze(dim)).squeeze(dim)
    weights = counts if weight is None else widened(weight, "weight")[labels] * counts
    losses = _C.where(counts, losses, 0)
    losses = losses if weight is None else losses * weights
    if reduction == "mean":
        return (losses.sum() / weights.sum()).to(input.dtype)
    return _reduced(losses, reduction, input.dtype)


def kl_div(
    input: Tensor, target: Tensor, *, reduction: str = "mean", log_target: bool = False
) -> Tensor:
    """Returns the mean of `target * (log(target) - input)`, where `input` holds log-probabilities.

    The reduction 'batchmean' divides the sum by the batch size, which gives the KL divergence.
    """
    x, y = widened(input), widened(target, "target")
    _fitting(y, "target", x)
    losses = y.exp() * (y - x) if log_target else _C.xlogy(y, y) - y * x.masked_fill(y == 0, 0)
    dtype = input.dtype if target.dtype is input.dtype else losses.dtype
    if reduction == "batchmean":
        return (losses.sum() / (len(x) if x.ndim else 1)).to(dtype)
    return _reduced(losses, reduction, dtype)
