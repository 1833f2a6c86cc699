"""Blocks and decorators that change a setting of the calling thread."""

from __future__ import annotations

from oneflow import _C
from oneflow._imports import load

TYPE_CHECKING = False  # Importing typing would double the time that `import oneflow` takes.
if TYPE_CHECKING:
    from collections.abc import Callable, Generator
    from typing import Any, Self, TypeVar

    _Function = TypeVar("_Function", bound=Callable[..., Any])


class ThreadMode:
    """One object may be entered again while it is in force, but by one thread at a time."""

    def __new__(cls, mode: Any = None, *rest: object, **options: object) -> Self:
        if callable(mode) and not rest and not options:  # As a decorator without parentheses.
            return cls()(mode)  # type: ignore[call-arg, no-any-return]
        return super().__new__(cls)

    def __init__(self, swap: Callable[[Any], Any], wanted: object) -> None:
        """`swap` sets the thread's setting, and returns the previous one."""
        self._swap, self._wanted = swap, wanted
        self._before: list[object] = []

    def __enter__(self) -> None:
        self._before.append(self._swap(self._wanted))

    def __exit__(self, *exception: object) -> None:
        self._swap(self._before.pop())

    def __call__(self, function: _Function) -> _Function:
        functools, inspect = load("functools"), load("inspect")

        if inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function):
            raise TypeError("the mode belongs to a thread, so it cannot decorate async code")

        def call(*args: Any, **kwargs: Any) -> Any:
            with ThreadMode(self._swap, self._wanted):
                return function(*args, **kwargs)

        def generate(*args: Any, **kwargs: Any) -> Generator[Any, Any, Any]:
            """The mode holds only while the generator runs."""
            generator = function(*args, **kwargs)
            resume, value = generator.send, None
            while True:
                try:
                    with ThreadMode(self._swap, self._wanted):
                        item = resume(value)
                except StopIteration as stop:
                    return stop.value
                try:
                    resume, value = generator.send, (yield item)
                except BaseException as error:  # noqa: BLE001
                    resume, value = generator.throw, error

        wrapper = generate if inspect.isgeneratorfunction(function) else call
        return functools.wraps(function)(wrapper)  # type: ignore[no-any-return]


class exact_reductions(ThreadMode):
    """Sums and means of floats are exact, and then rounded once to nearest even.

    So their bits do not depend on the layout, the order of the elements, the device or the number
    of ranks. The same holds for `var`, `std`, the 1- and 2-norms, and collectives that sum or
    average. With `mode=False`, the block uses the default algorithms again.
    """

    def __init__(self, mode: bool = True) -> None:
        super().__init__(_C._swap_exact_reductions, mode)
