"""Ops with a gradient that is written in Python."""

from __future__ import annotations

from oneflow import _C
from oneflow._C import Tensor
from oneflow.autograd._modes import no_grad

TYPE_CHECKING = False  # Importing typing would double the time that `import oneflow` takes.
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any


def _tensors(values: Iterable[Any]) -> list[Tensor]:
    return [value for value in values if isinstance(value, Tensor)]


class FunctionCtx:
    """What `forward` leaves for `backward`. It takes any other attribute too."""

    def __init__(self, needs_input_grad: tuple[bool, ...]) -> None:
        self.needs_input_grad = needs_input_grad
        self._saved: tuple[Tensor | None, ...] | None = ()
        self._dirty: tuple[Tensor, ...] = ()
        self._constant: tuple[Tensor, ...] = ()
        self._materializes = True

    def save_for_backward(self, *tensors: Tensor | None) -> None:
        """Keeps tensors in the graph, which checks them for writes and releases them."""
        for tensor in tensors:
            if tensor is not None and not isinstance(tensor, Tensor):
                raise TypeError(f"only tensors and None can be saved, but got {type(tensor)}")
        self._saved = tensors

    @property
    def saved_tensors(self) -> tuple[Any, ...]:
        if self._saved is None:
            raise RuntimeError("saved_tensors can be read only during forward and backward")
        return self._saved

    def mark_dirty(self, *tensors: Tensor) -> None:
        """Says that these inputs were written to. `forward` must return them."""
        self._dirty = tensors

    def mark_non_differentiable(self, *tensors: Tensor) -> None:
        """Says that these outputs have no gradient."""
        self._constant = tensors

    def set_materialize_grads(self, value: bool) -> None:
        """Whether an output that no gradient has reached gives zeros, or None."""
        self._materializes = value

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...
        def __setattr__(self, name: str, value: Any) -> None: ...


class _Backward:
    """Calls a Function's `backward` for the engine, which knows only of the tensors."""

    def __init__(
        self, function: Any, ctx: FunctionCtx, inputs: tuple[Any, ...], outputs: tuple[Any, ...]
    ) -> None:
        self._function, self._ctx = function, ctx
        self._is_tensor = [isinstance(value, Tensor) for value in inputs]
        self._is_saved = [value is not None for value in ctx.saved_tensors]
        # An output that is an attribute of `ctx` is saved too, or it would lack its history.
        is_output = {id(y) for y in _tensors(outputs)}.__contains__
        self._names = [name for name, value in vars(ctx).items() if is_output(id(value))]
        self._zeros = [self._describe(y) if isinstance(y, Tensor) else None for y in outputs]

    def take_saved(self) -> list[Tensor]:
        """The graph holds the context, so the context must not hold its outputs."""
        ctx = self._ctx
        saved = _tensors(ctx.saved_tensors) + [vars(ctx).pop(name) for name in self._names]
        ctx._saved, ctx._dirty, ctx._constant = None, (), ()
        return saved

    @staticmethod
    def _describe(output: Tensor) -> dict[str, Any]:
        place: dict[str, Any] = {"device": output.device}
        if output.is_global:
            place = {"placement": output.placement, "sbp": output.sbp}
        return {"size": output.shape, "dtype": output.dtype, **place}

    def __call__(
        self, saved: tuple[Tensor, ...], arrived: tuple[Tensor | None, ...]
    ) -> tuple[Any, ...]:
        ctx, tensors, grads = self._ctx, iter(saved), iter(arrived)
        arguments = []
        for zeros in self._zeros:
            grad = next(grads) if zeros else None
            if zeros and ctx._materializes and grad is None:
                grad = _C.zeros(**zeros)
            # It is a copy, since `backward` may write to it and other tensors may share it.
            arguments.append(None if grad is None else grad.clone())
        ctx._saved = tuple(next(tensors) if is_saved else None for is_saved in self._is_saved)
        vars(ctx).update(zip(self._names, tensors, strict=True))
        try:
            results = self._function.backward(ctx, *arguments)
        finally:
            ctx._saved = None
            for name in self._names:
                vars(ctx).pop(name, None)
        return self._for_tensors(
            tuple(results) if isinstance(results, tuple | list) else (results,)
        )

    def _for_tensors(self, results: tuple[Any, ...]) -> tuple[Any, ...]:
        name, count = self._function.__name__, len(self._is_tensor)
        if len(results) < count or any(extra is not None for extra in results[count:]):
            raise RuntimeError(
                f"{name}.backward returned an incorrect number of gradients (expected {count}, "
                f"got {len(results)})"
            )
        pairs = list(zip(results, self._is_tensor, strict=False))
        if any(grad is not None and not is_tensor for grad, is_tensor in pairs):
            raise RuntimeError(
                f"{name}.backward returned a gradient for an input that is no tensor"
            )
        return tuple(grad for grad, is_tensor in pairs if is_tensor)


class Function:
    """Derive from it, define the static methods `forward` and `backward`, and call `apply`.

    `forward(ctx, *inputs)` is not recorded. `backward(ctx, *grad_outputs)` returns a gradient or
    None for each input. A class that defines `setup_context(ctx, inputs, output)` gets no `ctx` in
    `forward`.
    """

    @staticmethod
    def forward(*args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError("a Function must define forward")

    @staticmethod
    def backward(ctx: Any, *grad_outputs: Any) -> Any:
        raise NotImplementedError("a Function must define backward to have a gradient")

    @classmethod
    def apply(cls, *args: Any) -> Any:
        records = _C.is_grad_enabled()
        ctx = FunctionCtx(
            tuple(records and isinstance(x, Tensor) and x.requires_grad for x in args)
        )
        inputs = _tensors(args)
        histories = [(x, x._version) for x in inputs if not x.is_leaf]
        with no_grad():
            if hasattr(cls, "setup_context"):
                returned = cls.forward(*args)
                cls.setup_context(ctx, args, returned)
            else:
                returned = cls.forward(ctx, *args)
        outputs = returned if isinstance(returned, tuple) else (returned,)
        dirty, constant = ctx._dirty, ctx._constant
        if any(ctx.needs_input_grad):
            for x, version in histories:
                if x._version != version and not any(_C._shares_storage(x, y) for y in dirty):
                    raise RuntimeError(
                        f"{cls.__name__}.forward has written to an input, and must say so with "
                        "ctx.mark_dirty()"
                    )
            backward = _Backward(cls, ctx, args, outputs)
            arguments = (inputs, _tensors(outputs), backward.take_saved(), dirty, constant)
            recorded = iter(_C._record_function(cls.__name__, backward, *arguments))
        else:
            recorded = (
                y.detach() if y.requires_grad and not any(y is x for x in dirty) else y
                for y in _tensors(outputs)
            )
        results = tuple(next(recorded) if isinstance(y, Tensor) else y for y in outputs)
        return results if isinstance(returned, tuple) else results[0]
