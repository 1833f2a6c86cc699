"""How each library runs a case."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from benchmarks.cases import Case, Dim


@dataclass
class Runner:
    call: Callable[[], Any]
    to_numpy: Callable[[Any], Any] = np.asarray
    # The seconds that a number of calls take, if the wall clock is not what to read.
    timer: Callable[[int], float] | None = None

    def seconds(self, calls: int) -> float:
        if self.timer is not None:
            return self.timer(calls)
        call, start = self.call, time.perf_counter()
        for _ in range(calls):
            call()
        return time.perf_counter() - start


# The ops whose output is as large as their input.
_ELEMENT_FOR_ELEMENT = ("softmax", "log_softmax", "cumsum", "cumprod")
_PAIRS = {
    "max": ("amax", "argmax"),
    "aminmax": ("amin", "amax"),
    "var_mean": ("var", "mean"),
    "std_mean": ("std", "mean"),
}


def array_op(xp: Any, op: str, x: Any, dim: Dim) -> Any:
    """The op in the spelling of NumPy, which JAX and CuPy share."""
    if op in _PAIRS:
        return tuple(array_op(xp, part, x, dim) for part in _PAIRS[op])
    if op in ("var", "std"):
        return getattr(xp, op)(x, axis=dim, ddof=1)
    if op == "norm":
        is_matrix_norm = isinstance(dim, tuple)
        return (xp.linalg.vector_norm if is_matrix_norm else xp.linalg.norm)(x, axis=dim)
    if op not in ("logsumexp", "softmax", "log_softmax"):
        return getattr(xp, op)(x, axis=dim)
    largest = x.max(dim, keepdims=True)
    terms = xp.exp(x - largest)
    total = terms.sum(dim, keepdims=True)
    if op == "softmax":
        return terms / total
    return (
        (largest + xp.log(total)).squeeze(dim) if op == "logsumexp" else x - largest - xp.log(total)
    )


def tensor_call(library: Any, case: Case, x: Any) -> Callable[[], Any]:
    """The op in the spelling of PyTorch, which is ours too."""
    function, dim = getattr(library, case.op), case.dim
    return (lambda: function(x)) if dim is None else (lambda: function(x, dim=dim))


def event_timer(call: Callable[[], Any], library: Any) -> Callable[[int], float]:
    """On the current stream of the library, which is ours or PyTorch. CuPy's is PyTorch's."""
    start, end = (library.cuda.Event(enable_timing=True) for _ in range(2))

    def timer(calls: int) -> float:
        start.record()
        for _ in range(calls):
            call()
        end.record()
        end.synchronize()
        return float(start.elapsed_time(end)) / 1000

    return timer


def _oneflow(case: Case, array: Any, device: str, threads: int) -> Runner:
    import oneflow as flow

    flow.set_num_threads(threads)
    if device == "cpu":
        return Runner(tensor_call(flow, case, flow.from_numpy(case.view_of(array))))
    call = tensor_call(flow, case, case.view_of(flow.tensor(array, device=device)))
    return Runner(call, lambda t: t.numpy(force=True), event_timer(call, flow))


def _torch_input(case: Case, array: Any, device: str) -> Any:
    import torch

    bits = array.view(np.int16) if case.dtype == "bfloat16" else array
    return case.view_of(torch.from_numpy(bits).view(getattr(torch, case.dtype)).to(device))


def _torch(case: Case, array: Any, device: str, threads: int) -> Runner:
    import torch

    torch.set_num_threads(threads)
    call = tensor_call(torch, case, _torch_input(case, array, device))
    return Runner(
        call,
        lambda t: t.double().cpu().numpy(),
        None if device == "cpu" else event_timer(call, torch),
    )


def _numpy(case: Case, array: Any, device: str, threads: int) -> Runner:
    x = case.view_of(array)
    return Runner(lambda: array_op(np, case.op, x, case.dim))


def _jax(case: Case, array: Any, device: str, threads: int) -> Runner:
    """JAX has no views, so the view is part of what it compiles. It uses every CPU in the mask."""
    import jax

    jax.config.update("jax_enable_x64", True)
    x = jax.device_put(array, jax.devices("cpu")[0])
    compiled = jax.jit(lambda x: array_op(jax.numpy, case.op, case.view_of(x), case.dim))
    return Runner(lambda: jax.block_until_ready(compiled(x)))


def _cupy(case: Case, array: Any, device: str, threads: int) -> Runner:
    import cupy
    import torch

    x = case.view_of(cupy.asarray(array))

    def call() -> Any:
        return array_op(cupy, case.op, x, case.dim)

    return Runner(call, cupy.asnumpy, event_timer(call, torch))


def _limit(case: Case, array: Any, device: str, threads: int) -> Runner:
    from benchmarks.limit import limit_timer

    x = case.view_of(array)
    if device != "cpu":
        return Runner(lambda: None, timer=limit_timer(array, x.nbytes, device, threads))
    if case.op in _ELEMENT_FOR_ELEMENT:
        return Runner(lambda: None, timer=limit_timer(array, x.nbytes, device, threads, True))
    results = _oneflow(case, array, device, 1).call()
    outputs = results if isinstance(results, tuple) else (results,)
    scale = 1 + sum(t.numel() * t.element_size() for t in outputs) / x.nbytes
    read = limit_timer(array, x.nbytes, device, threads)
    return Runner(lambda: None, timer=lambda calls: read(calls) * scale)


LIBRARIES = {
    "oneflow": _oneflow,
    "numpy": _numpy,
    "torch": _torch,
    "jax": _jax,
    "cupy": _cupy,
    "limit": _limit,
}
PEERS = {"cpu": ["numpy", "torch", "jax"], "cuda": ["torch", "cupy"]}
