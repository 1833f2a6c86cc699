"""The methods through which PyTorch runs a group's collectives."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast

import oneflow as flow
import torch
import torch.distributed as dist
from oneflow import comm
from oneflow.comm._support import decline
from oneflow.distributed.torch_backend._work import Work

NAME = "oneflow"

_Tensors = list[torch.Tensor]
_Method = TypeVar("_Method", bound=Callable[..., Any])
_OPS = {"SUM": "sum", "PRODUCT": "prod", "MIN": "min", "MAX": "max", "AVG": "avg"}


def _shared(value: Any) -> Any:
    """Our form of an argument. A tensor keeps its memory."""
    if isinstance(value, torch.Tensor):
        return flow.from_dlpack(value.detach())
    if isinstance(value, list):
        return [*map(_shared, value)]
    if isinstance(value, dist.ReduceOp):
        if value.op.name not in _OPS:
            raise NotImplementedError(f"op must be one of {', '.join(_OPS)}, not {value.op.name}")
        return _OPS[value.op.name]
    return value


def _flat(lists: Sequence[_Tensors]) -> _Tensors:
    return [tensor for tensors in lists for tensor in tensors]


def _with_short_forms(method: _Method) -> _Method:
    """PyTorch's own method turns a form such as `broadcast(tensor, 1)` into the full one."""

    def call(self: dist.ProcessGroup, *args: Any, **kwargs: Any) -> Any:
        if args and isinstance(args[0], list) and type(args[-1]).__name__.endswith("Options"):
            return method(self, *args, **kwargs)
        return getattr(dist.ProcessGroup, method.__name__)(self, *args, **kwargs)

    return cast(_Method, call)


class ProcessGroup(dist.ProcessGroup):  # type: ignore[misc]
    """PyTorch numbers roots and peers within the group, and gives most tensors in lists of one."""

    def __init__(self, group: comm.Group) -> None:
        super().__init__(group.rank(), group.size())
        self._group, self._ranks = group, group.ranks
        self._name = self._description = ""

    def _run(
        self,
        collective: Callable[..., Any],
        calls: Sequence[Sequence[Any]],
        outputs: _Tensors,
        opts: Any,
    ) -> Work:
        """Calls `collective` with each list of arguments in `calls`."""
        is_async = getattr(opts, "asyncOp", True)
        works = []
        for arguments in calls:
            try:
                shared = [*map(_shared, arguments)]
            except BaseException as error:
                decline(collective.__name__, error, self._group)
                raise
            works.append(collective(*shared, self._group, async_op=is_async))
        return Work(works, outputs) if is_async else self._ended(outputs)

    @staticmethod
    def _ended(outputs: _Tensors) -> Work:
        work = Work((), outputs)
        work.wait()
        return work

    @staticmethod
    def _op(opts: Any) -> Any:
        return "sum" if opts is None else opts.reduceOp

    def _root(self, opts: Any) -> int:
        index: int = opts.rootRank
        return self._ranks[index]

    @_with_short_forms
    def allreduce(self, tensors: _Tensors, opts: Any) -> Work:
        return self.allreduce_coalesced(tensors, opts)

    def allreduce_coalesced(self, tensors: _Tensors, opts: Any = None) -> Work:
        return self._run(comm.all_reduce, [(t, self._op(opts)) for t in tensors], tensors, opts)

    @_with_short_forms
    def reduce(self, tensors: _Tensors, opts: Any = None) -> Work:
        calls = [(each, self._root(opts), self._op(opts)) for each in tensors]
        return self._run(comm.reduce, calls, tensors, opts)

    @_with_short_forms
    def broadcast(self, tensors: _Tensors, opts: Any = None) -> Work:
        return self._run(comm.broadcast, [(t, self._root(opts)) for t in tensors], tensors, opts)

    @_with_short_forms
    def allgather(self, outputs: list[_Tensors], inputs: _Tensors, opts: Any = None) -> Work:
        calls = [*zip(outputs, inputs, strict=True)]
        return self._run(comm.all_gather, calls, _flat(outputs), opts)

    def allgather_coalesced(
        self, outputs: list[_Tensors], inputs: _Tensors, opts: Any = None
    ) -> Work:
        calls = [([of_rank[i] for of_rank in outputs], each) for i, each in enumerate(inputs)]
        return self._run(comm.all_gather, calls, _flat(outputs), opts)

    def allgather_into_tensor_coalesced(
        self, outputs: _Tensors, inputs: _Tensors, opts: Any = None
    ) -> Work:
        calls = [*zip(outputs, inputs, strict=True)]
        return self._run(comm.all_gather_into_tensor, calls, outputs, opts)

    def _allgather_base(self, output: torch.Tensor, input: torch.Tensor, opts: Any = None) -> Work:
        return self.allgather_into_tensor_coalesced([output], [input], opts)

    @_with_short_forms
    def reduce_scatter(self, outputs: _Tensors, inputs: list[_Tensors], opts: Any = None) -> Work:
        calls = [(*pair, self._op(opts)) for pair in zip(outputs, inputs, strict=True)]
        return self._run(comm.reduce_scatter, calls, outputs, opts)

    def reduce_scatter_tensor_coalesced(
        self, outputs: _Tensors, inputs: _Tensors, opts: Any = None
    ) -> Work:
        calls = [(*pair, self._op(opts)) for pair in zip(outputs, inputs, strict=True)]
        return self._run(comm.reduce_scatter_tensor, calls, outputs, opts)

    def _reduce_scatter_base(
        self, output: torch.Tensor, input: torch.Tensor, opts: Any = None
    ) -> Work:
        return self.reduce_scatter_tensor_coalesced([output], [input], opts)

    @_with_short_forms
    def gather(self, outputs: list[_Tensors], inputs: _Tensors, opts: Any = None) -> Work:
        calls = [(inputs[0], _flat(outputs), self._root(opts))]
        return self._run(comm.gather, calls, _flat(outputs), opts)

    @_with_short_forms
    def scatter(self, outputs: _Tensors, inputs: list[_Tensors], opts: Any = None) -> Work:
        calls = [(outputs[0], _flat(inputs), self._root(opts))]
        return self._run(comm.scatter, calls, outputs, opts)

    def alltoall(self, outputs: _Tensors, inputs: _Tensors, opts: Any = None) -> Work:
        return self._run(comm.all_to_all, [(outputs, inputs)], outputs, opts)

    def alltoall_base(
        self,
        output: torch.Tensor,
        input: torch.Tensor,
        output_split_sizes: list[int],
        input_split_sizes: list[int],
        opts: Any = None,
    ) -> Work:
        calls = [(output, input, output_split_sizes, input_split_sizes)]
        return self._run(comm.all_to_all_single, calls, [output], opts)

    def barrier(self, opts: Any = None) -> Work:
        return self._run(comm.barrier, [()], [], opts)

    def _transfer(self, is_send: bool, tensors: _Tensors, index: int, tag: int) -> Work:
        peer, works = self._ranks[index], []
        start = comm.isend if is_send else comm.irecv
        for tensor in tensors:
            try:
                shared = flow.atleast_1d(_shared(tensor))  # Pipelining sends () to (1,).
            except BaseException as error:
                decline(start.__name__, error, None, *((peer, None) if is_send else (None, peer)))
                raise
            works.append(start(shared, peer, self._group, tag))
        return Work(works, tensors)

    def send(self, tensors: _Tensors, dst: int, tag: int) -> Work:
        return self._transfer(True, tensors, dst, tag)

    def recv(self, tensors: _Tensors, src: int, tag: int) -> Work:
        return self._transfer(False, tensors, src, tag)

    def recv_anysource(self, tensors: _Tensors, tag: int) -> Work:
        raise NotImplementedError("receiving from any rank is not supported; give src")

    @property
    def _device_types(self) -> list[torch.device]:
        return [*map(torch.device, ["cpu", "cuda"] if flow.cuda.is_available() else ["cpu"])]

    def shutdown(self) -> None:
        comm.destroy_group(self._group)

    abort = shutdown

    def getBackendName(self) -> str:
        return NAME

    # PyTorch's own versions of the next four ask a backend in C++, which this group lacks.

    def getGroupName(self) -> str:
        return self._name

    def setGroupName(self, name: str) -> None:
        self._name = name

    def getGroupDesc(self) -> str:
        return self._description

    def setGroupDesc(self, description: str) -> None:
        self._description = description
