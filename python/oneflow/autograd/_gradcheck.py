"""Checks the gradients that autograd gives against finite differences.

A complex element counts as two real numbers. Its gradient is the derivative by its real part plus
i times the derivative by its imaginary part, so the same comparison serves every dtype, whether or
not the function is holomorphic.
"""

from __future__ import annotations

from oneflow import _C, _dtypes
from oneflow._C import Tensor
from oneflow._imports import load
from oneflow.autograd._modes import enable_grad

TYPE_CHECKING = False  # Importing typing would double the time that `import oneflow` takes.
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence
    from typing import Any


class GradcheckError(RuntimeError):
    """A gradient differs from its finite differences, or from one backward pass to the next."""

    __module__ = "oneflow.autograd"


def _as_tuple(values: Any) -> tuple[Any, ...]:
    return tuple(values) if isinstance(values, tuple | list) else (values,)


def _is_inexact(value: Any) -> bool:
    return isinstance(value, Tensor) and (value.is_floating_point() or value.is_complex())


def _wants_gradient(value: Any) -> bool:
    return isinstance(value, Tensor) and value.requires_grad


def _real_count(tensor: Tensor) -> int:
    return tensor.numel() * (2 if tensor.is_complex() else 1)


def _to_reals(tensor: Tensor) -> Any:
    """A new float64 vector of the tensor's real numbers."""
    wide = _dtypes.complex128 if tensor.is_complex() else _dtypes.float64
    return tensor.detach().to(wide).numpy(force=True).flatten().view("float64")


def _from_reals(reals: Any, model: Tensor) -> Tensor:
    values = reals.view("complex128") if model.is_complex() else reals
    layout: dict[str, Any] = {"device": model.device}
    if model.is_global:
        layout = {"placement": model.placement, "sbp": model.sbp}
    return _C.tensor(values.reshape(model.shape), dtype=model.dtype, **layout)


def _describe(tensor: Tensor, position: int) -> str:
    """Names one of the tensor's real numbers."""
    element, part = divmod(position, 2) if tensor.is_complex() else (position, None)
    text = f"element {[*map(int, load('numpy').unravel_index(element, tensor.shape))]}"
    return text if part is None else f"the {('real', 'imaginary')[part]} part of {text}"


class _Check:
    """Compares each block of the Jacobian, which has a row for each direction of an input."""

    def __init__(self, func: Callable[..., Any], inputs: tuple[Any, ...], fast_mode: bool) -> None:
        self._func, self._inputs, self._fast_mode = func, inputs, fast_mode
        self._np = load("numpy")
        # A tensor that is passed twice is one variable, which is named by its first position.
        positions = {id(x): i for i, x in reversed([*enumerate(inputs)]) if _wants_gradient(x)}
        self._variables = {i: inputs[i] for i in sorted(positions.values())}
        self._outputs = self._call()

    def _call(self) -> dict[int, Tensor]:
        outputs = _as_tuple(self._func(*self._inputs))
        if strays := [type(y).__name__ for y in outputs if not isinstance(y, Tensor | None)]:
            raise TypeError(f"func must return Tensors, but one result is of type {strays[0]}")
        return {i: y for i, y in enumerate(outputs) if _is_inexact(y)}

    def _directions(self, tensor: Tensor, seed: int) -> Iterator[Any]:
        """A unit vector for each real number of the tensor, or in fast mode one random vector.

        Its components are near 1 in size, so each element weighs as it does in the full check.
        """
        np, count = self._np, _real_count(tensor)
        if not self._fast_mode:
            yield from (np.eye(1, count, position)[0] for position in range(count))
        elif count > 0:
            rng = np.random.default_rng(seed)
            yield rng.uniform(0.5, 1, count) * rng.choice([-1, 1], count)

    def _call_at(self, x: Tensor, reals: Any) -> dict[int, Any]:
        """Writes to `x` itself, since `func` may reach it by another way than its arguments."""
        x.detach().copy_(_from_reals(reals, x))
        return {i: _to_reals(y) for i, y in self._call().items()}

    def _slopes(self, x: Tensor, eps: float) -> dict[int, Any]:
        """For each output, its central differences along each direction of `x`."""
        start, original = _to_reals(x), x.detach().clone()
        rows: dict[int, list[Any]] = {i: [] for i in self._outputs}
        try:
            for direction in self._directions(x, seed=0):
                after, before = (self._call_at(x, start + step * direction) for step in (eps, -eps))
                for i, slopes in rows.items():
                    slopes.append((after[i] - before[i]) / (2 * eps))
        finally:
            x.detach().copy_(original)
        return {i: self._np.array(slopes) for i, slopes in rows.items()}

    def _gradients(self, y: Tensor) -> dict[int, Any]:
        """For each variable, its gradients from each direction of `y`, as columns."""
        variables = [*self._variables.values()]
        columns: dict[int, list[Any]] = {i: [] for i in self._variables}
        for direction in self._directions(y, seed=1):
            grads: Sequence[Tensor | None] = [None] * len(variables)
            if y.requires_grad:
                grads = _C._grad([y], variables, [_from_reals(direction, y)], True, False, True)
            for (i, x), grad in zip(self._variables.items(), grads, strict=True):
                columns[i].append(
                    self._np.zeros(_real_count(x)) if grad is None else _to_reals(grad)
                )
        return {i: self._np.array(each).T for i, each in columns.items()}

    def run(self, eps: float, atol: float, rtol: float, nondet_tol: float) -> None:
        np, outputs = self._np, self._outputs
        # Among outputs that have gradients, one that has none is taken to be marked so on purpose.
        checked = {o: y for o, y in outputs.items() if y.requires_grad} or outputs
        # The backward passes come first, because the finite differences write to saved tensors.
        passes = {o: (self._gradients(y), self._gradients(y)) for o, y in checked.items()}
        for i, x in self._variables.items():
            slopes = self._slopes(x, eps)
            for o, y in checked.items():
                if x.numel() == 0 or y.numel() == 0:
                    continue
                subject = f"output {o} with respect to input {i}"
                numerical, (analytical, again) = slopes[o], (each[i] for each in passes[o])
                if not np.allclose(analytical, again, 0, nondet_tol, equal_nan=True):
                    raise GradcheckError(
                        f"Backward is not reentrant: two passes for {subject} differ by "
                        f"{np.abs(analytical - again).max()}, and nondet_tol is {nondet_tol}"
                    )
                if self._fast_mode:
                    numerical = numerical @ next(self._directions(y, seed=1))[:, None]
                    analytical = next(self._directions(x, seed=0))[None] @ analytical
                is_wrong = ~(np.abs(analytical - numerical) <= atol + rtol * np.abs(numerical))
                if is_wrong.any():
                    row, column = np.argwhere(is_wrong)[0]
                    place = f"for {_describe(y, column)} by {_describe(x, row)}"
                    if self._fast_mode:
                        place = "along random directions"
                    raise GradcheckError(
                        f"Jacobian mismatch for {subject}: {place}, finite differences give "
                        f"{numerical[row, column]} and autograd gives {analytical[row, column]}\n"
                        f"numerical:\n{numerical}\nanalytical:\n{analytical}"
                    )


def _require_a_variable(inputs: tuple[Any, ...]) -> None:
    if not any(map(_wants_gradient, inputs)):
        raise ValueError("at least one input must be a tensor that requires a gradient")


def _warn_of_narrow_dtypes(inputs: tuple[Any, ...]) -> None:
    for i, x in enumerate(inputs):
        if _wants_gradient(x) and x.dtype not in (_dtypes.float64, _dtypes.complex128):
            load("warnings").warn(
                f"input {i} has dtype {x.dtype}, which is too coarse for finite differences, so "
                "the check will probably fail; use float64 or complex128",
                stacklevel=3,
            )


def gradcheck(
    func: Callable[..., Any],
    inputs: Any,
    *,
    eps: float = 1e-6,
    atol: float = 1e-5,
    rtol: float = 1e-3,
    raise_exception: bool = True,
    nondet_tol: float = 0.0,
    fast_mode: bool = False,
) -> bool:
    """Checks the gradients of `func(*inputs)` for the inputs that require one.

    Each derivative must be within `atol + rtol * abs(slope)` of the slope over a step of `eps` in
    each direction, and two backward passes must agree within `nondet_tol`. The defaults suit
    float64 and complex128. A failure raises GradcheckError, or returns False if `raise_exception`
    is false.

    `func` is called twice for each real number of the inputs. With `fast_mode`, it is called twice
    for each input, which moves in one random direction. The inputs are written to and then
    restored, which counts as a write for a graph that has saved them, and their elements must not
    share memory. No `grad` changes.
    """
    if not eps > 0:
        raise ValueError(f"eps must be positive, but got {eps}")
    inputs = _as_tuple(inputs)
    _require_a_variable(inputs)
    _warn_of_narrow_dtypes(inputs)
    try:
        with enable_grad(), load("numpy").errstate(invalid="ignore", over="ignore"):
            _Check(func, inputs, fast_mode).run(eps, atol, rtol, nondet_tol)
    except GradcheckError:
        if raise_exception:
            raise
        return False
    return True


def gradgradcheck(
    func: Callable[..., Any],
    inputs: Any,
    grad_outputs: Any = None,
    *,
    eps: float = 1e-6,
    atol: float = 1e-5,
    rtol: float = 1e-3,
    raise_exception: bool = True,
    nondet_tol: float = 0.0,
    fast_mode: bool = False,
) -> bool:
    """Checks the second derivatives of `func(*inputs)`, by a `gradcheck` of its backward pass.

    `grad_outputs` has a gradient for each output that requires one. By default they are random, and
    the derivatives by them are checked too. In an error, they are numbered after the inputs.
    """
    inputs = _as_tuple(inputs)
    count = len(inputs)

    def differentiable_outputs(arguments: tuple[Any, ...]) -> list[Tensor]:
        return [*filter(_wants_gradient, _as_tuple(func(*arguments)))]

    def backward(*arguments: Any) -> Any:
        variables = [*filter(_wants_gradient, arguments[:count])]
        outputs = differentiable_outputs(arguments[:count])
        grads = _C._grad(outputs, variables, arguments[count:], True, True, True)
        return [grad for grad in grads if grad is not None]

    _require_a_variable(inputs)
    if grad_outputs is None:
        rng = load("numpy").random.default_rng(2)
        with enable_grad():
            grad_outputs = [
                _from_reals(rng.uniform(-1, 1, _real_count(y)), y).requires_grad_()
                for y in differentiable_outputs(inputs)
            ]
    return gradcheck(
        backward,
        inputs + _as_tuple(grad_outputs),
        eps=eps,
        atol=atol,
        rtol=rtol,
        raise_exception=raise_exception,
        nondet_tol=nondet_tol,
        fast_mode=fast_mode,
    )
