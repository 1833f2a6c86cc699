"""Blocks and decorators that set whether this thread records ops."""

from __future__ import annotations

from oneflow import _C

TYPE_CHECKING = False  # Importing typing would double the time that `import oneflow` takes.
if TYPE_CHECKING:
    from collections.abc import Callable, Generator
    from typing import Any, Self, TypeVar

    _Function = TypeVar("_Function", bound=Callable[..., Any])


class _Mode:
    """One object may be entered again while it is in force, but by one thread at a time."""

    def __new__(cls, mode: Any = None, *_: object) -> Self:
        # As a decorator without parentheses.
        return cls()(mode) if callable(mode) else super().__new__(cls)  # type: ignore[call-arg]

    def __init__(self, records: bool, is_inference: bool | None = None) -> None:
        self._wanted = (records, is_inference)
        self._before: list[tuple[bool, bool]] = []

    def __enter__(self) -> None:
        records, is_inference = self._wanted
        self._before.append((_C.is_grad_enabled(), _C.is_inference_mode_enabled()))
        _C._swap_grad_mode(records)
        if is_inference is not None:
            _C._swap_inference_mode(is_inference)

    def __exit__(self, *exception: object) -> None:
        records, is_inference = self._before.pop()
        _C._swap_grad_mode(records)
        _C._swap_inference_mode(is_inference)

    def __call__(self, function: _Function) -> _Function:
        import functools
        import inspect

        if inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function):
            raise TypeError("the mode belongs to a thread, so it cannot decorate async code")

        def call(*args: Any, **kwargs: Any) -> Any:
            with _Mode(*self._wanted):
                return function(*args, **kwargs)

        def generate(*args: Any, **kwargs: Any) -> Generator[Any, Any, Any]:
            """The mode holds only while the generator runs."""
            generator = function(*args, **kwargs)
            resume, value = generator.send, None
            while True:
                try:
                    with _Mode(*self._wanted):
                        item = resume(value)
                except StopIteration as stop:
                    return stop.value
                try:
                    resume, value = generator.send, (yield item)
                except BaseException as error:  # noqa: BLE001
                    resume, value = generator.throw, error

        wrapper = generate if inspect.isgeneratorfunction(function) else call
        return functools.wraps(function)(wrapper)  # type: ignore[return-value]


class no_grad(_Mode):
    """Ops are not recorded, so their results need no gradient and leaves may be written to."""

    def __init__(self) -> None:
        super().__init__(False)


class enable_grad(_Mode):
    """Ops are recorded again, unless this thread is in `inference_mode`."""

    def __init__(self) -> None:
        super().__init__(True)


class inference_mode(_Mode):
    """`no_grad`, which `enable_grad` does not undo. The tensors that it makes are ordinary ones."""

    def __init__(self, mode: bool = True) -> None:
        super().__init__(not mode, mode)


class set_grad_enabled(_Mode):
    """`enable_grad` or `no_grad`. It takes effect at once, so it may also stand alone."""

    def __init__(self, mode: bool) -> None:
        super().__init__(mode)
        super().__enter__()

    def __enter__(self) -> None:
        if not self._before:
            super().__enter__()

    def __call__(self, function: _Function) -> _Function:
        if self._before:
            self.__exit__()
        return super().__call__(function)
