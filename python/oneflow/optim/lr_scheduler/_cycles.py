"""Schedulers that follow a cosine, or rise and then fall."""

import itertools
import math
from collections.abc import Sequence

from oneflow.optim.lr_scheduler._base import LRScheduler, per_group
from oneflow.optim.optimizer import Optimizer


def _cosine(progress: float) -> float:
    """It falls from 1 to 0 as `progress` goes from 0 to 1."""
    return (1 + math.cos(math.pi * progress)) / 2


class CosineAnnealingLR(LRScheduler):
    """Lowers the rates to `eta_min` along a cosine, in `T_max` steps. Then they rise again."""

    _is_relative = True

    def __init__(
        self, optimizer: Optimizer, T_max: int, eta_min: float = 0.0, last_epoch: int = -1
    ) -> None:
        if not T_max > 0:
            raise ValueError(f"T_max must be positive, but got {T_max}")
        self.T_max, self.eta_min = T_max, eta_min
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[float]:
        if self.last_epoch == 0 or self._is_initial:
            return self._rates()
        now, before = (
            _cosine(epoch / self.T_max) for epoch in (self.last_epoch, self.last_epoch - 1)
        )
        if before == 0:
            return [
                rate + (base - self.eta_min) * now
                for rate, base in zip(self._rates(), self.base_lrs, strict=True)
            ]
        return [self.eta_min + (rate - self.eta_min) * now / before for rate in self._rates()]


class CosineAnnealingWarmRestarts(LRScheduler):
    """Repeats a falling cosine. Its length starts at `T_0` steps, and grows `T_mult` times."""

    def __init__(
        self,
        optimizer: Optimizer,
        T_0: int,
        T_mult: int = 1,
        eta_min: float = 0.0,
        last_epoch: int = -1,
    ) -> None:
        if min(T_0, T_mult) < 1:
            raise ValueError(f"T_0 and T_mult must be at least 1, but got {T_0} and {T_mult}")
        self.T_0, self.T_mult, self.eta_min = T_0, T_mult, eta_min
        self._fraction = 0.0
        super().__init__(optimizer, last_epoch)

    def _rates_at(self, epoch: float) -> list[float]:
        period = self.T_0
        while self.T_mult > 1 and epoch >= period:
            epoch, period = epoch - period, period * self.T_mult
        share = _cosine(epoch % period / period)
        return [self.eta_min + (base - self.eta_min) * share for base in self.base_lrs]

    def get_lr(self) -> list[float]:
        return self._rates_at(self.last_epoch)

    def step(self, epoch: float | None = None) -> None:
        """`epoch` may be a fraction, for stepping after each batch."""
        epoch = self.last_epoch + self._fraction + 1 if epoch is None else epoch
        if not 0 <= epoch < math.inf:
            raise ValueError(f"epoch must be finite and not negative, but got {epoch}")
        self.last_epoch, self._fraction = math.floor(epoch), epoch % 1
        self._set_rates(self._rates_at(epoch))


class OneCycleLR(LRScheduler):
    """Raises the rates to `max_lr` and then lowers them, while the momentum does the opposite."""

    def __init__(
        self,
        optimizer: Optimizer,
        max_lr: float | Sequence[float],
        total_steps: int | None = None,
        epochs: int | None = None,
        steps_per_epoch: int | None = None,
        pct_start: float = 0.3,
        anneal_strategy: str = "cos",
        cycle_momentum: bool = True,
        base_momentum: float | Sequence[float] = 0.85,
        max_momentum: float | Sequence[float] = 0.95,
        div_factor: float = 25.0,
        final_div_factor: float = 1e4,
        three_phase: bool = False,
        last_epoch: int = -1,
    ) -> None:
        self.total_steps = total_steps or (epochs or 0) * (steps_per_epoch or 0)
        if self.total_steps <= 0:
            raise ValueError("give a positive total_steps, or both epochs and steps_per_epoch")
        if not 0 <= pct_start <= 1 or anneal_strategy not in ("cos", "linear"):
            raise ValueError(
                "pct_start must be from 0 to 1 and anneal_strategy 'cos' or 'linear', but got "
                f"{pct_start} and {anneal_strategy!r}"
            )
        if cycle_momentum and not {"momentum", "betas"} & optimizer.defaults.keys():
            raise ValueError("cycle_momentum needs an optimizer that has momentum or betas")
        self.pct_start, self.anneal_strategy = pct_start, anneal_strategy
        self.cycle_momentum, self.three_phase = cycle_momentum, three_phase
        given = {"max_lr": max_lr, "base_momentum": base_momentum, "max_momentum": max_momentum}
        values = {name: per_group(value, optimizer, name) for name, value in given.items()}
        for number, group in enumerate(optimizer.param_groups if last_epoch == -1 else []):
            group.update({name: each[number] for name, each in values.items()})
            group["initial_lr"] = group["max_lr"] / div_factor
            group["min_lr"] = group["initial_lr"] / final_div_factor
        super().__init__(optimizer, last_epoch)

    def _between(self, start: float, peak: float, end: float) -> float:
        rise = self.pct_start * self.total_steps - 1
        knots = [
            (0.0, start),
            (rise, peak),
            *[(2 * rise, start)] * self.three_phase,
            (self.total_steps - 1, end),
        ]
        phases = [*itertools.pairwise(knots)]
        (first, high), (last, low) = next(
            (each for each in phases if self.last_epoch <= each[1][0]), phases[-1]
        )
        progress = (self.last_epoch - first) / (last - first) if last != first else 1
        return low + (high - low) * (
            _cosine(progress) if self.anneal_strategy == "cos" else 1 - progress
        )

    def get_lr(self) -> list[float]:
        return [
            self._between(each["initial_lr"], each["max_lr"], each["min_lr"])
            for each in self.optimizer.param_groups
        ]

    def step(self, epoch: int | None = None) -> None:
        if self.last_epoch >= self.total_steps:
            raise ValueError(f"the schedule's {self.total_steps} steps are used up")
        super().step(epoch)
        for group in self.optimizer.param_groups if self.cycle_momentum else []:
            momentum = self._between(
                group["max_momentum"], group["base_momentum"], group["max_momentum"]
            )
            group.update(
                {"betas": (momentum, group["betas"][1])}
                if "betas" in group
                else {"momentum": momentum}
            )
