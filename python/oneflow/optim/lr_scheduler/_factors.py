"""Schedulers that multiply the rates by a factor."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from oneflow.optim.lr_scheduler._base import LRScheduler, per_group
from oneflow.optim.optimizer import Optimizer

_Functions = Callable[[int], float] | Sequence[Callable[[int], float]]


class LambdaLR(LRScheduler):
    """Each rate is its initial one times `lr_lambda(epoch)`. The functions are not saved."""

    _unsaved = ("optimizer", "lr_lambdas")

    def __init__(self, optimizer: Optimizer, lr_lambda: _Functions, last_epoch: int = -1) -> None:
        self.lr_lambdas = per_group(lr_lambda, optimizer, "lr_lambda")
        super().__init__(optimizer, last_epoch)

    def _times_factors(self, rates: list[float]) -> list[float]:
        return [
            rate * factor(self.last_epoch)
            for rate, factor in zip(rates, self.lr_lambdas, strict=True)
        ]

    def get_lr(self) -> list[float]:
        return self._times_factors(self.base_lrs)


class MultiplicativeLR(LambdaLR):
    """Each step multiplies the current rates by `lr_lambda(epoch)`."""

    _is_relative = True

    def get_lr(self) -> list[float]:
        is_start = self._is_initial or self.last_epoch == 0
        return self._rates() if is_start else self._times_factors(self._rates())


class _Relative(LRScheduler):
    """Each step scales the current rates, so that several schedulers can act together."""

    _is_relative = True

    def _first_factor(self) -> float:
        return 1

    def _factor(self, epoch: int) -> float:
        """From the epoch before to this one, which is at least 1."""
        raise NotImplementedError

    def get_lr(self) -> list[float]:
        if self.last_epoch == 0:
            return [rate * self._first_factor() for rate in self._rates()]
        factor = 1 if self._is_initial else self._factor(self.last_epoch)
        return [rate * factor for rate in self._rates()]


class ExponentialLR(_Relative):
    """Multiplies the rates by `gamma` at each step."""

    def __init__(self, optimizer: Optimizer, gamma: float, last_epoch: int = -1) -> None:
        self.gamma = gamma
        super().__init__(optimizer, last_epoch)

    def _factor(self, epoch: int) -> float:
        return self.gamma


class StepLR(_Relative):
    """Multiplies the rates by `gamma` every `step_size` steps."""

    def __init__(
        self, optimizer: Optimizer, step_size: int, gamma: float = 0.1, last_epoch: int = -1
    ) -> None:
        if step_size < 1:
            raise ValueError(f"step_size must be positive, but got {step_size}")
        self.step_size, self.gamma = step_size, gamma
        super().__init__(optimizer, last_epoch)

    def _factor(self, epoch: int) -> float:
        return 1 if epoch % self.step_size else self.gamma


class MultiStepLR(_Relative):
    """Multiplies the rates by `gamma` at each milestone."""

    def __init__(
        self,
        optimizer: Optimizer,
        milestones: Iterable[int],
        gamma: float = 0.1,
        last_epoch: int = -1,
    ) -> None:
        self.milestones, self.gamma = Counter(milestones), gamma
        super().__init__(optimizer, last_epoch)

    def _first_factor(self) -> float:
        return self._factor(0)

    def _factor(self, epoch: int) -> float:
        return self.gamma ** self.milestones[epoch]


class ConstantLR(_Relative):
    """Scales the rates by `factor` for the first `total_iters` steps."""

    def __init__(
        self,
        optimizer: Optimizer,
        factor: float = 1 / 3,
        total_iters: int = 5,
        last_epoch: int = -1,
    ) -> None:
        if not 0 < factor <= 1:
            raise ValueError(f"factor must be above 0 and at most 1, but got {factor}")
        self.factor, self.total_iters = factor, total_iters
        super().__init__(optimizer, last_epoch)

    def _first_factor(self) -> float:
        return self.factor if self.total_iters else 1

    def _factor(self, epoch: int) -> float:
        return 1 / self.factor if epoch == self.total_iters else 1


class LinearLR(_Relative):
    """Scales the rates by a factor that goes from `start_factor` to `end_factor` in a line."""

    def __init__(
        self,
        optimizer: Optimizer,
        start_factor: float = 1 / 3,
        end_factor: float = 1.0,
        total_iters: int = 5,
        last_epoch: int = -1,
    ) -> None:
        if not (0 < start_factor <= 1 and 0 <= end_factor <= 1):
            raise ValueError(
                f"the factors must be from 0 to 1, and the first not 0, but got {start_factor} "
                f"and {end_factor}"
            )
        self.start_factor, self.end_factor, self.total_iters = start_factor, end_factor, total_iters
        super().__init__(optimizer, last_epoch)

    def _first_factor(self) -> float:
        return self.start_factor if self.total_iters else self.end_factor

    def _factor(self, epoch: int) -> float:
        if epoch > self.total_iters:
            return 1
        now, before = (
            self.start_factor * (self.total_iters - each) + self.end_factor * each
            for each in (epoch, epoch - 1)
        )
        return now / before


class PolynomialLR(_Relative):
    """Scales the rates by `(1 - epoch / total_iters) ** power`, which ends at 0."""

    def __init__(
        self, optimizer: Optimizer, total_iters: int = 5, power: float = 1.0, last_epoch: int = -1
    ) -> None:
        self.total_iters, self.power = total_iters, power
        super().__init__(optimizer, last_epoch)

    def _factor(self, epoch: int) -> float:
        left = self.total_iters - epoch
        return 1 if left < 0 else float((left / (left + 1)) ** self.power)
