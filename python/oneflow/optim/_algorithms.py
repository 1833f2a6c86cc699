"""The optimizers. All but Adadelta update a parameter and its state in one kernel.

They have PyTorch's options. `foreach` and `fused` have no effect.
"""

from collections.abc import Callable
from typing import Any

import oneflow as flow
from oneflow import _C, Tensor
from oneflow._tensor.layout import laid_out_like
from oneflow.optim.optimizer import Optimizer, Params

_Group = dict[str, Any]
# The parameter, its gradient, its state, and the options `lr`, `weight_decay` and `maximize`.
_Operands = tuple[Tensor, Tensor, list[Tensor], float, float, bool]


def _as_real(tensor: Tensor) -> Tensor:
    return flow.view_as_real(tensor) if tensor.is_complex() else tensor


def _is_beside(tensor: Tensor, param: Tensor) -> bool:
    if tensor.is_global and param.is_global:
        return (tensor.placement, tensor.sbp) == (param.placement, param.sbp)
    return tensor.is_global == param.is_global and tensor.device == param.device


class _ElementwiseOptimizer(Optimizer):
    _counts_steps = True

    def _state_names(self, group: _Group) -> list[str]:
        """The tensors that `_update` gets, in its order."""
        raise NotImplementedError

    def _update(self, operands: _Operands, group: _Group, state: dict[str, Any]) -> None:
        """`state` is still that of the step before."""
        raise NotImplementedError

    def _check_options(self, group: _Group) -> None:
        for name in ("lr", "eps", "momentum", "alpha", "weight_decay"):
            if not group.get(name, 0) >= 0:
                raise ValueError(f"{name} must not be negative, but got {group[name]}")

    def _check_state(self, state: dict[str, Any], param: Tensor, number: int) -> None:
        for name, value in state.items():
            if isinstance(value, Tensor) and name != "step" and value.shape != param.shape:
                raise ValueError(
                    f"{name} of parameter {number} has shape {list(value.shape)}, "
                    f"but the parameter has {list(param.shape)}"
                )

    def _state_tensor(self, param: Tensor, name: str) -> Tensor:
        """It follows its parameter, if that has moved or changed its dtype since the last step."""
        tensor: Tensor | None = self.state[param].get(name)
        if tensor is None:
            return flow.zeros_like(param)
        if tensor.shape != param.shape:
            raise RuntimeError(
                f"a parameter's shape has changed from {list(tensor.shape)} to "
                f"{list(param.shape)}; make a new optimizer"
            )
        return (tensor if _is_beside(tensor, param) else laid_out_like(tensor, param)).to(
            param.dtype
        )

    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        loss = None
        if closure is not None:
            with flow.enable_grad():
                loss = closure()
        with flow.no_grad():
            # What can fail, such as allocating the state, comes before the first write.
            updates = []
            for group in self.param_groups:
                self._check_options(group)
                names = self._state_names(group)
                for param in group["params"]:
                    if param.grad is None:
                        continue
                    if param.is_global and flow.sbp.partial_sum in param.sbp:
                        raise RuntimeError(
                            "a parameter must be split or broadcast, and not a partial sum"
                        )
                    updates.append(
                        (group, param, {name: self._state_tensor(param, name) for name in names})
                    )
            for group, param, tensors in updates:
                state = self.state[param] if tensors else {}
                written = _as_real(param), _as_real(param.grad), [*map(_as_real, tensors.values())]
                options = float(group["lr"]), group["weight_decay"], bool(group["maximize"])
                self._update((*written, *options), group, state)
                if self._counts_steps:
                    state["step"] = flow.as_tensor(state.get("step", 0), dtype=flow.float32).add_(1)
                state.update(tensors)
        return loss


class SGD(_ElementwiseOptimizer):
    """Stochastic gradient descent, with optional momentum."""

    _counts_steps = False
    _defining_options = ("dampening",)

    def __init__(
        self,
        params: Params,
        lr: float = 1e-3,
        momentum: float = 0,
        dampening: float = 0,
        weight_decay: float = 0,
        nesterov: bool = False,
        *,
        maximize: bool = False,
        foreach: bool | None = None,
        fused: bool | None = None,
    ) -> None:
        options = {"momentum": momentum, "dampening": dampening, "nesterov": nesterov}
        super().__init__(
            params, {"lr": lr, "weight_decay": weight_decay, "maximize": maximize} | options
        )

    def _check_options(self, group: _Group) -> None:
        super()._check_options(group)
        if group["nesterov"] and (group["momentum"] == 0 or group["dampening"] != 0):
            raise ValueError("nesterov needs a momentum, and no dampening")

    def _state_names(self, group: _Group) -> list[str]:
        return ["momentum_buffer"] if group["momentum"] else []

    def _update(self, operands: _Operands, group: _Group, state: dict[str, Any]) -> None:
        # The first gradient enters the buffer whole.
        dampening = 0 if state.get("momentum_buffer") is None else group["dampening"]
        _C._sgd_step_(
            *operands,
            momentum=group["momentum"],
            dampening=dampening,
            nesterov=bool(group["nesterov"]),
        )


class Adam(_ElementwiseOptimizer):
    """Divides a running mean of the gradients by their running root mean square."""

    _defining_options = ("betas",)

    def __init__(
        self,
        params: Params,
        lr: float = 1e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
        amsgrad: bool = False,
        *,
        maximize: bool = False,
        foreach: bool | None = None,
        fused: bool | None = None,
        decoupled_weight_decay: bool = False,
    ) -> None:
        options = {
            "betas": betas,
            "eps": eps,
            "amsgrad": amsgrad,
            "decoupled_weight_decay": decoupled_weight_decay,
        }
        super().__init__(
            params, {"lr": lr, "weight_decay": weight_decay, "maximize": maximize} | options
        )

    def _check_options(self, group: _Group) -> None:
        super()._check_options(group)
        if len(group["betas"]) != 2 or not all(0 <= beta < 1 for beta in group["betas"]):
            raise ValueError(
                f"betas must be two numbers from 0 to below 1, but got {group['betas']}"
            )

    def _state_names(self, group: _Group) -> list[str]:
        return ["exp_avg", "exp_avg_sq", *["max_exp_avg_sq"] * bool(group["amsgrad"])]

    def _update(self, operands: _Operands, group: _Group, state: dict[str, Any]) -> None:
        step, (beta1, beta2) = float(state.get("step", 0)) + 1, group["betas"]
        _C._adam_step_(
            *operands,
            beta1=beta1,
            beta2=beta2,
            eps=group["eps"],
            step=step,
            decouples_decay=bool(group["decoupled_weight_decay"]),
        )


class AdamW(Adam):
    """Adam, with a weight decay that shrinks the parameters directly."""

    def __init__(
        self,
        params: Params,
        lr: float = 1e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 1e-2,
        amsgrad: bool = False,
        *,
        maximize: bool = False,
        foreach: bool | None = None,
        fused: bool | None = None,
    ) -> None:
        super().__init__(
            params,
            lr,
            betas,
            eps,
            weight_decay,
            amsgrad,
            maximize=maximize,
            decoupled_weight_decay=True,
        )

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        for group in self.param_groups:
            group["decoupled_weight_decay"] = True


class RMSprop(_ElementwiseOptimizer):
    """Divides the gradient by its running root mean square, or if `centered`, by its deviation."""

    _defining_options = ("centered",)

    def __init__(
        self,
        params: Params,
        lr: float = 1e-2,
        alpha: float = 0.99,
        eps: float = 1e-8,
        weight_decay: float = 0,
        momentum: float = 0,
        centered: bool = False,
        *,
        maximize: bool = False,
        foreach: bool | None = None,
    ) -> None:
        options = {"alpha": alpha, "eps": eps, "momentum": momentum, "centered": centered}
        super().__init__(
            params, {"lr": lr, "weight_decay": weight_decay, "maximize": maximize} | options
        )

    def _state_names(self, group: _Group) -> list[str]:
        momentum = ["momentum_buffer"] if group["momentum"] else []
        return ["square_avg", *momentum, *["grad_avg"] * bool(group["centered"])]

    def _update(self, operands: _Operands, group: _Group, state: dict[str, Any]) -> None:
        _C._rmsprop_step_(
            *operands, group["alpha"], group["eps"], group["momentum"], bool(group["centered"])
        )


class Adadelta(_ElementwiseOptimizer):
    """Scales the gradient by the running size of the steps over that of the gradients."""

    _defining_options = ("rho",)

    def __init__(
        self,
        params: Params,
        lr: float = 1.0,
        rho: float = 0.9,
        eps: float = 1e-6,
        weight_decay: float = 0,
        foreach: bool | None = None,
        *,
        maximize: bool = False,
    ) -> None:
        if not 0 <= rho <= 1:
            raise ValueError(f"rho must be from 0 to 1, but got {rho}")
        options = {"rho": rho, "eps": eps}
        super().__init__(
            params, {"lr": lr, "weight_decay": weight_decay, "maximize": maximize} | options
        )

    def _state_names(self, group: _Group) -> list[str]:
        return ["square_avg", "acc_delta"]

    def _update(self, operands: _Operands, group: _Group, state: dict[str, Any]) -> None:
        param, grad, (of_grads, of_steps), lr, weight_decay, maximize = operands
        grad, share = (-grad if maximize else grad).add(param, alpha=weight_decay), 1 - group["rho"]
        of_grads.lerp_(grad.square(), share)
        step = ((of_steps + group["eps"]) / (of_grads + group["eps"])).sqrt_().mul_(grad)
        of_steps.lerp_(step.square(), share)
        param.sub_(step, alpha=lr)
