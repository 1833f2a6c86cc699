"""DistributedDataParallel."""

import contextlib
import itertools
import weakref
from collections.abc import Iterator, Sequence
from typing import Any

import oneflow as flow
from oneflow import Tensor, comm
from oneflow.comm._comparison import check_same, describe_tensor
from oneflow.comm._support import declining, members
from oneflow.nn.modules.module import Module
from oneflow.nn.parallel._reducer import NAME, Reducer, explaining

__all__ = ["DistributedDataParallel"]

_model_numbers = itertools.count(1)
# By the id of its module, the reducer of the wrapper that was made or run last.
_reducers: weakref.WeakValueDictionary[int, Reducer] = weakref.WeakValueDictionary()


def _moved(value: Any, device: flow.device) -> Any:
    if isinstance(value, Tensor):
        return value.to(device)
    if type(value) is dict:
        return {key: _moved(item, device) for key, item in value.items()}
    if type(value) in (list, tuple) or (isinstance(value, tuple) and hasattr(value, "_make")):
        return getattr(value, "_make", type(value))(_moved(item, device) for item in value)
    return value


def _copy_from_first_rank(tensors: list[Tensor], group: comm.Group | None) -> None:
    """One call for all the tensors, which are on one device.

    It writes only to those that differ, since a graph may have saved a constant one.
    """
    with declining(NAME, group):
        # With the widest first, each tensor's bytes are aligned.
        tensors = sorted((each.detach() for each in tensors), key=lambda each: -each.itemsize)
        own = flow.cat([each.contiguous().view(-1).view(flow.uint8) for each in tensors])
        first = own.clone()
    comm.broadcast(first, root := members(group)[0], group)
    if root != flow.env.get_rank():
        sizes = [each.nbytes for each in tensors]
        differs = flow.stack([part.any() for part in (own != first).split(sizes)]).tolist()
        for tensor, part in itertools.compress(
            zip(tensors, first.split(sizes), strict=True), differs
        ):
            tensor.copy_(part.view(tensor.dtype).view(tensor.shape))


def _in_batches(tensors: list[Tensor], capacity: float) -> Iterator[list[Tensor]]:
    """Runs of tensors on one device. Each ends as soon as it has `capacity` bytes."""
    for _, run in itertools.groupby(tensors, lambda each: each.device):
        batch, size = [], 0
        for tensor in run:
            batch.append(tensor)
            if (size := size + tensor.nbytes) >= capacity:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch


class DistributedDataParallel(Module):
    """Trains a copy of `module` on each rank. `backward` gives each the mean of their gradients.

    Every rank of `process_group` must construct it, and gets the first rank's parameters and
    buffers. With `broadcast_buffers`, the buffers are copied again after each training step.
    Gradients are averaged during `backward`, in buckets of about `bucket_cap_mb` MiB.

    A parameter that gets no gradient on some rank makes `backward` raise an error on every rank,
    unless `find_unused_parameters` or `static_graph` is set. It then counts as zero there.

    With `device_ids`, the inputs are moved to that one GPU. `output_device`, `dim`,
    `check_reduction` and `gradient_as_bucket_view` have no effect.
    """

    def __init__(
        self,
        module: Module,
        device_ids: Sequence[int | str | flow.device] | None = None,
        output_device: object = None,
        dim: int = 0,
        broadcast_buffers: bool = True,
        init_sync: bool = True,
        process_group: comm.Group | None = None,
        bucket_cap_mb: float | None = None,
        find_unused_parameters: bool = False,
        check_reduction: bool = False,
        gradient_as_bucket_view: bool = False,
        static_graph: bool = False,
    ) -> None:
        super().__init__()
        with declining(NAME, process_group):
            if not isinstance(module, Module):
                raise TypeError(f"module must be a Module, but got {type(module).__name__}")
            if device_ids is not None and len(device_ids) > 1:
                raise ValueError(f"device_ids must name at most one GPU, but got {device_ids}")
            if bucket_cap_mb is not None and not bucket_cap_mb >= 0:
                raise ValueError(f"bucket_cap_mb must not be negative, but got {bucket_cap_mb}")
            self.module, self.device_ids, self.process_group = module, device_ids, process_group
            self.broadcast_buffers = broadcast_buffers
            self.find_unused_parameters = find_unused_parameters or static_graph
            self.bucket_bytes_cap = (25 if bucket_cap_mb is None else bucket_cap_mb) * 2.0**20
            self.require_backward_grad_sync = self.require_forward_param_sync = True
            self._input_device = flow.device(device_ids[0]) if device_ids else None
            description = self._describe()
            root = members(process_group)[0]
        check_same("the model", description, process_group)
        number = [next(_model_numbers)]
        comm.broadcast_object_list(number, root, process_group)
        self._number = number[0]
        self._reducer: Reducer | None = None
        self._trainable: list[object] = []
        self._current_reducer()
        if init_sync:
            self._copy([*module.parameters(), *(module.buffers() if broadcast_buffers else ())])

    def _describe(self) -> list[str]:
        options = ("broadcast_buffers", "find_unused_parameters", "bucket_bytes_cap")
        lines = [f"{option}={getattr(self, option)}" for option in options]
        buffers = self.module.named_buffers() if self.broadcast_buffers else ()
        for kind, named in (("parameter", self.module.named_parameters()), ("buffer", buffers)):
            for name, tensor in named:
                if tensor.is_global:
                    raise TypeError(
                        f"{name!r} is a global tensor, whose gradient is combined without {NAME}"
                    )
                is_frozen = kind == "parameter" and not tensor.requires_grad
                lines.append(f"{kind} {name!r}, {describe_tensor(tensor)}" + ", frozen" * is_frozen)
        if not any(each.requires_grad for each in self.module.parameters()):
            raise RuntimeError("module has no parameter that requires a gradient")
        return lines

    def _copy(self, tensors: list[Tensor]) -> None:
        for batch in _in_batches(tensors, self.bucket_bytes_cap):
            _copy_from_first_rank(batch, self.process_group)

    def _current_reducer(self) -> Reducer:
        """Parameters may have been frozen, converted or replaced since the last step."""
        named = {name: each for name, each in self.module.named_parameters() if each.requires_grad}
        trainable: list[object] = [(id(each), each.dtype, each.device) for each in named.values()]
        if self._reducer is None or self._reducer.is_retired or trainable != self._trainable:
            if (earlier := _reducers.get(id(self.module))) is not None:
                earlier.is_retired = True
            self._reducer = _reducers[id(self.module)] = Reducer(
                {**named},
                self.process_group,
                self.bucket_bytes_cap,
                self.find_unused_parameters,
                self._number,
            )
            self._trainable = trainable
        return self._reducer

    def forward(self, *inputs: Any, **kwargs: Any) -> Any:
        if self.broadcast_buffers and self.require_forward_param_sync:
            with explaining(
                lambda: (
                    f"copying the buffer {next(self.module.named_buffers())[0]!r} and the rest "
                    "from the first rank. Every rank must run this forward pass. To run the model "
                    "on one rank alone, call its `module`."
                )
            ):
                self._copy([*self.module.buffers()])
        trains = flow.is_grad_enabled()
        if trains:
            self._current_reducer().on_forward(self.require_backward_grad_sync)
        self.require_forward_param_sync = trains and self.require_backward_grad_sync
        if self._input_device is not None:
            inputs, kwargs = _moved((inputs, kwargs), self._input_device)
        return self.module(*inputs, **kwargs)

    @contextlib.contextmanager
    def no_sync(self) -> Iterator[None]:
        """The gradients of a forward pass in this block add up on each rank.

        The next backward pass whose forward pass is outside the block averages the sums.
        """
        before, self.require_backward_grad_sync = self.require_backward_grad_sync, False
        try:
            yield
        finally:
            self.require_backward_grad_sync = before

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_reducer": None, "_trainable": []}
