"""Averages gradients over the ranks while `backward` runs.

A pass makes the same calls on every rank, whichever parameters it reaches there: a handshake, an
all_reduce for each bucket, and an all_reduce that counts the ranks that used each parameter. No
`grad` changes until all of them have succeeded.
"""

import contextlib
import weakref
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

import oneflow as flow
from oneflow import _C, Tensor, comm
from oneflow.comm._support import decline, members, name_ranks

NAME = "DistributedDataParallel"
_COMM_ERRORS = (comm.MismatchError, comm.PeerError, comm.TimeoutError)
# The first bucket is small, so that communication starts early.
_FIRST_BUCKET_BYTES = 1 << 20
_MAX_NAMES_SHOWN = 8

# How many buckets all the models of a group have started.
_started: Counter[comm.Group | None] = Counter()


@contextlib.contextmanager
def explaining(activity: Callable[[], str]) -> Iterator[None]:
    """Adds to the error of a collective what the model was doing."""
    try:
        yield
    except _COMM_ERRORS as error:
        error.args = (f"{error}\n{NAME} on rank {flow.env.get_rank()} was {activity()}",)
        raise


def _buckets(parameters: list[Tensor], capacity: float) -> list[list[int]]:
    """The indices in each bucket, in the order in which `backward` is likely to fill them."""
    full: list[list[int]] = []
    filling: dict[object, tuple[list[int], int]] = {}
    for index, parameter in reversed([*enumerate(parameters)]):
        kind = parameter.dtype, parameter.device
        bucket, size = filling.pop(kind, ([], 0))
        bucket.append(index)
        if size + parameter.nbytes >= (capacity if full else min(capacity, _FIRST_BUCKET_BYTES)):
            full.append(bucket)
        else:
            filling[kind] = bucket, size + parameter.nbytes
    return full + [bucket for bucket, _ in filling.values()]


class Reducer:
    """Serves one set of trainable parameters. Its hooks are removed when it is freed."""

    def __init__(
        self,
        parameters: dict[str, Tensor],
        group: comm.Group | None,
        bucket_bytes: float,
        allows_unused: bool,
        model_number: int,
    ) -> None:
        self.names, self.parameters = [*parameters], [*parameters.values()]
        self.group, self.allows_unused = group, allows_unused
        self.buckets = _buckets(self.parameters, bucket_bytes)
        self.is_retired = False
        self._synchronizes = True
        self._awaits_backward = False
        # The parameters that have got a gradient under `no_sync`.
        self.accumulated: set[int] = set()
        self._identity = model_number, zlib.crc32(repr([*parameters.keys(), self.buckets]).encode())
        self._pass: _Pass | None = None
        reducer = weakref.proxy(self)

        def hook_for(index: int) -> Callable[[Tensor], None]:
            return lambda grad: reducer._on_gradient(index, grad)

        for index, parameter in enumerate(self.parameters):
            weakref.finalize(self, _C._add_hook(parameter, hook_for(index), True)).atexit = False

    def on_forward(self, synchronizes: bool) -> None:
        """The next `backward` averages if any forward pass since the last one has asked for it."""
        self._awaits_backward |= synchronizes
        self._synchronizes = self._awaits_backward

    def _on_gradient(self, index: int, grad: Tensor) -> None:
        if self.is_retired or not (number := _C._running_backward()):
            return
        self._awaits_backward = False
        if not self._synchronizes:
            self.accumulated.add(index)
            return
        if self._pass is None or self._pass.number != number:
            self._pass = self._start_pass(number, index)
        self._pass.add(index, grad)

    def _start_pass(self, number: int, index: int) -> "_Pass":
        # It blocks, so that a rank that is in some other call loses this one call and no more.
        with explaining(
            lambda: (
                f"about to average the gradient of {self.names[index]!r}. Every rank must run "
                "the same number of backward passes, through the same trainable parameters. If the "
                "ranks have different numbers of batches, use DistributedSampler."
            )
        ):
            comm.all_reduce(flow.empty(0, *self._identity, dtype=flow.int8), group=self.group)
        if self._pass is not None:
            self._pass.release()
        started = _Pass(weakref.proxy(self), number)
        _C._after_backward(started.finish)
        return started


class _Pass:
    """The calls of one `backward`."""

    def __init__(self, reducer: Reducer, number: int) -> None:
        self.number = number
        self._reducer = reducer
        self._grads: dict[int, Tensor] = {}
        self._used: set[int] = set()
        self._flats: list[Tensor] = []
        self._works: list[Any] = []
        self._calls_left = len(reducer.buckets) + 1
        self._first_start = _started[reducer.group]
        self._turns: list[int] = []

    def add(self, index: int, grad: Tensor) -> None:
        if index in self._used:
            raise RuntimeError(
                f"{self._reducer.names[index]!r} has got a second gradient in one backward pass, "
                f"from a nested backward(), but {NAME} averages each gradient only once"
            )
        self._used.add(index)
        self._grads[index] = grad.detach()
        buckets = self._reducer.buckets
        # The parameter that comes last in a bucket is the likeliest to be missing.
        while len(self._flats) < len(buckets) and all(
            each in self._used for each in reversed(buckets[len(self._flats)])
        ):
            self._start_bucket()

    def _contribution(self, index: int) -> Tensor:
        """What `grad` would be on this rank alone."""
        parameter = self._reducer.parameters[index]
        old, new = parameter.grad, self._grads.pop(index, None)
        if old is not None:
            new = old.detach() if new is None else old.detach() + new
        return (flow.zeros_like(parameter) if new is None else new).reshape(-1)

    def _start(self, tensor: Tensor, op: str) -> None:
        self._calls_left -= 1
        self._works.append(comm.all_reduce(tensor, op, self._reducer.group, async_op=True))

    def _start_bucket(self) -> None:
        reducer = self._reducer
        flat = flow.cat([self._contribution(each) for each in reducer.buckets[len(self._flats)]])
        self._flats.append(flat)
        self._turns.append(_started[reducer.group] - self._first_start)
        _started[reducer.group] += 1
        # An average travels in a wider dtype, which only half precision needs.
        if flat.itemsize > 2:
            self._start(flat.div_(len(members(reducer.group))), "sum")
        else:
            self._start(flat, "avg")

    def finish(self, has_succeeded: bool) -> None:
        reducer = self._reducer
        used, reducer.accumulated = self._used | reducer.accumulated, set()
        try:
            if has_succeeded:
                while len(self._flats) < len(reducer.buckets):
                    self._start_bucket()
                order = zlib.crc32(repr(self._turns).encode())
                counts = flow.tensor([*(i in used for i in range(len(reducer.names))), order])
                self._start(counts, "sum")
        finally:
            flats, self._flats, self._grads = self._flats, [], {}
            for _ in range(self._calls_left):
                decline("backward", f"an error before {NAME} had all gradients", reducer.group)
        if not has_succeeded:
            return
        for work, bucket in zip(self._works, [*reducer.buckets, reducer.buckets[-1]], strict=True):
            name = reducer.names[bucket[0]]
            with explaining(lambda: f"averaging the gradient of {name!r}."):  # noqa: B023
                work.wait()
        self._works = []
        *users, orders = counts.tolist()
        size = len(members(reducer.group))
        if orders != order * size:
            raise comm.MismatchError(
                f"the ranks have reached the parameters of several {NAME} models in different "
                "orders; give each model a process_group of its own"
            )
        if not reducer.allows_unused and min(users) < size:
            raise self._unused_error(used)
        for bucket, flat in zip(reducer.buckets, flats, strict=True):
            parameters = [reducer.parameters[each] for each in bucket]
            parts = flat.split([each.numel() for each in parameters])
            for index, parameter, part in zip(bucket, parameters, parts, strict=True):
                if users[index]:
                    parameter.grad = part.view(parameter.shape).detach()

    def release(self) -> None:
        """Frees the buckets of a failed pass. Its calls have ended once a later one has."""
        for work in self._works:
            with contextlib.suppress(*_COMM_ERRORS):
                work.wait()

    def _unused_error(self, used: set[int]) -> RuntimeError:
        reducer, ranks = self._reducer, members(self._reducer.group)
        unused: list[Any] = [None] * len(ranks)
        comm.all_gather_object(unused, {*range(len(reducer.names))} - used, reducer.group)
        indices = sorted(set().union(*unused))
        lines = [
            f"{reducer.names[index]!r} on "
            + name_ranks([rank for rank, each in zip(ranks, unused, strict=True) if index in each])
            for index in indices[:_MAX_NAMES_SHOWN]
        ]
        if len(indices) > len(lines):
            lines.append(f"and {len(indices) - len(lines)} more")
        return RuntimeError(
            "\n  ".join(["these parameters got no gradient:", *lines])
            + f"\nIf that is intended, pass find_unused_parameters=True to {NAME}."
        )
