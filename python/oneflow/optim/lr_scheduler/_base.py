"""The base class of schedulers, and the schedulers that combine others."""

import bisect
from collections.abc import Sequence
from typing import Any

from oneflow.optim.optimizer import Optimizer


def per_group(value: Any, optimizer: Optimizer, name: str) -> list[Any]:
    count = len(optimizer.param_groups)
    if not isinstance(value, list | tuple):
        return [value] * count
    if len(value) != count:
        raise ValueError(
            f"{name} must have a value for each of the {count} groups, but has {len(value)}"
        )
    return [*value]


class LRScheduler:
    """A subclass defines `get_lr`, which gives each group's rate after `last_epoch` steps."""

    # The attributes that are no part of the state.
    _unsaved: tuple[str, ...] = ("optimizer",)
    # Whether `get_lr` starts from the current rates, and so needs every step before it.
    _is_relative = False
    _step_count = 0

    def __init__(self, optimizer: Optimizer, last_epoch: int = -1) -> None:
        if not isinstance(optimizer, Optimizer):
            raise TypeError(f"optimizer must be an Optimizer, but got {type(optimizer).__name__}")
        if last_epoch != -1 and not all("initial_lr" in group for group in optimizer.param_groups):
            raise KeyError(
                "with last_epoch, each group needs an 'initial_lr'; load the optimizer first"
            )
        self.optimizer, self.last_epoch = optimizer, last_epoch
        self.base_lrs = [
            group.setdefault("initial_lr", group["lr"]) for group in optimizer.param_groups
        ]
        self._is_initial = True
        self.step()
        self._is_initial = False

    def _rates(self) -> list[float]:
        return [group["lr"] for group in self.optimizer.param_groups]

    def _set_rates(self, rates: Sequence[float]) -> None:
        for group, rate in zip(self.optimizer.param_groups, rates, strict=True):
            group["lr"] = rate
        self._last_lr = [*rates]

    def get_lr(self) -> list[float]:
        raise NotImplementedError(f"{type(self).__name__} does not define get_lr()")

    def get_last_lr(self) -> list[float]:
        """The rates that the scheduler has set last."""
        return self._last_lr

    def step(self, epoch: int | None = None) -> None:
        """With `epoch`, it goes to that step instead of the next."""
        self._step_count += 1
        if epoch is not None and self._is_relative:
            self._set_rates(self.base_lrs)
            for earlier in range(epoch):
                self.last_epoch = earlier
                self._set_rates(self.get_lr())
        self.last_epoch = self.last_epoch + 1 if epoch is None else epoch
        self._set_rates(self.get_lr())

    def state_dict(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in self._unsaved}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        """The current rates are part of the optimizer's state, so load that too."""
        vars(self).update(
            {name: each for name, each in state_dict.items() if name not in self._unsaved}
        )


class _Combination(LRScheduler):
    _unsaved = ("optimizer", "_schedulers")

    def __init__(self, optimizer: Optimizer | None, schedulers: Sequence[LRScheduler]) -> None:
        if not schedulers:
            raise ValueError("schedulers must not be empty")
        self.optimizer = optimizer or schedulers[0].optimizer
        if any(each.optimizer is not self.optimizer for each in schedulers):
            raise ValueError("all the schedulers must belong to one optimizer")
        self._schedulers = [*schedulers]
        self._last_lr = self._rates()

    def state_dict(self) -> dict[str, Any]:
        return super().state_dict() | {
            "_schedulers": [each.state_dict() for each in self._schedulers]
        }

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        for scheduler, state in [*zip(self._schedulers, state_dict["_schedulers"], strict=True)]:
            scheduler.load_state_dict(state)
        super().load_state_dict(state_dict)


class ChainedScheduler(_Combination):
    """Steps several schedulers at once."""

    def __init__(
        self, schedulers: Sequence[LRScheduler], optimizer: Optimizer | None = None
    ) -> None:
        super().__init__(optimizer, schedulers)

    def step(self) -> None:  # type: ignore[override]
        for scheduler in self._schedulers:
            scheduler.step()
        self._last_lr = self._rates()


def _restart(scheduler: LRScheduler) -> None:
    """Sets the rates as at the scheduler's creation."""
    if isinstance(scheduler, _Combination):
        is_chain = isinstance(scheduler, ChainedScheduler)
        for part in scheduler._schedulers[: None if is_chain else 1]:
            _restart(part)
        return
    scheduler.last_epoch = -1
    scheduler.step()


class SequentialLR(_Combination):
    """Uses each scheduler in turn. At each milestone, the next starts from the initial rates."""

    def __init__(
        self,
        optimizer: Optimizer,
        schedulers: Sequence[LRScheduler],
        milestones: Sequence[int],
        last_epoch: int = -1,
    ) -> None:
        super().__init__(optimizer, schedulers)
        if len(milestones) != len(schedulers) - 1:
            raise ValueError(
                f"{len(schedulers)} schedulers need one milestone fewer, but got {len(milestones)}"
            )
        self._milestones, self.last_epoch = [*milestones], -1
        for _ in range(last_epoch + 2):
            self.step()

    def step(self) -> None:  # type: ignore[override]
        self.last_epoch += 1
        scheduler = self._schedulers[bisect.bisect_right(self._milestones, self.last_epoch)]
        if self.last_epoch in (0, *self._milestones):
            self._set_rates([group["initial_lr"] for group in self.optimizer.param_groups])
            _restart(scheduler)
        else:
            scheduler.step()
        self._last_lr = self._rates()
