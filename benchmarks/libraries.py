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


def sample(result: Any) -> Any:
    """Elements from all over an array or a tensor. A sample of a sample is the same."""
    flat = result.reshape(-1)
    return flat[:: len(flat) >> 20 | 1]


def sample_of_tensor(tensor: Any) -> Any:
    return sample(tensor.detach()).double().cpu().numpy()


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


def _on_gpu(library: Any, case: Case, exponent: int) -> Runner:
    call = tensor_call(library, case, case.view_of(case.make_gpu_input(exponent, library)))
    return Runner(call, sample_of_tensor, event_timer(call, library))


def _oneflow(case: Case, exponent: int, device: str, threads: int) -> Runner:
    import oneflow as flow

    flow.set_num_threads(threads)
    if device == "cuda":
        return _on_gpu(flow, case, exponent)
    return Runner(tensor_call(flow, case, flow.from_numpy(case.view_of(case.make_input(exponent)))))


def _torch(case: Case, exponent: int, device: str, threads: int) -> Runner:
    import torch

    torch.set_num_threads(threads)
    if device == "cuda":
        return _on_gpu(torch, case, exponent)
    x = torch.from_numpy(case.make_input(exponent).view(np.uint8)).view(getattr(torch, case.dtype))
    return Runner(tensor_call(torch, case, case.view_of(x)), sample_of_tensor)


def _numpy(case: Case, exponent: int, device: str, threads: int) -> Runner:
    x = case.view_of(case.make_input(exponent))
    return Runner(lambda: array_op(np, case.op, x, case.dim))


def _jax(case: Case, exponent: int, device: str, threads: int) -> Runner:
    """JAX has no views, so the view is part of what it compiles. It uses every CPU in the mask."""
    import jax

    jax.config.update("jax_enable_x64", True)
    x = jax.device_put(case.make_input(exponent), jax.devices("cpu")[0])
    compiled = jax.jit(lambda x: array_op(jax.numpy, case.op, case.view_of(x), case.dim))
    return Runner(lambda: jax.block_until_ready(compiled(x)))


def _cupy(case: Case, exponent: int, device: str, threads: int) -> Runner:
    import cupy
    import torch

    x = case.view_of(cupy.from_dlpack(case.make_gpu_input(exponent, torch)))

    def call() -> Any:
        return array_op(cupy, case.op, x, case.dim)

    return Runner(call, lambda result: cupy.asnumpy(sample(result)), event_timer(call, torch))


def _limit(case: Case, exponent: int, device: str, threads: int) -> Runner:
    import oneflow as flow

    from benchmarks.limit import limit_timer

    if device == "cuda":
        tensor = case.make_gpu_input(exponent, flow)
        flow.cuda.synchronize()
        size = case.view_of(tensor).nbytes
        return Runner(lambda: None, timer=limit_timer(tensor, size, device, threads))
    array = case.make_input(exponent)
    x = case.view_of(array)
    if case.op in _ELEMENT_FOR_ELEMENT:
        return Runner(lambda: None, timer=limit_timer(array, x.nbytes, device, threads, True))
    flow.set_num_threads(1)
    results = tensor_call(flow, case, flow.from_numpy(x))()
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
