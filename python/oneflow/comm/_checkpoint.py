"""Checkpoints of global tensors, of which each rank writes and reads only its own pieces."""

import functools
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping, MutableMapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn

import oneflow as flow
from oneflow import _C, Tensor, _dtypes, comm, env, sbp
from oneflow.comm._comparison import check_same, describe_tensor
from oneflow.comm._objects import broadcast_object_list
from oneflow.comm._support import declining
from oneflow.serialization import LoadError, _sharded
from oneflow.serialization._sharded import Box, Checkpoint, Layout, piece_box
from oneflow.serialization._structure import Decoder, Encoder

__all__ = ["load_checkpoint", "save_checkpoint"]


@contextmanager
def _together(name: str) -> Iterator[None]:
    """The ranks go on only if the block has succeeded on all of them."""
    with declining(name):
        yield
    comm.barrier()


def _holders(tensor: Tensor, of_local: int) -> list[int]:
    return [*map(int, tensor.placement.ranks)] if tensor.is_global else [of_local]


def _split_dim(tensor: Tensor) -> int | None:
    dims = range(tensor.ndim if tensor.is_global else 0)
    return next((dim for dim in dims if tensor.sbp[0] == sbp.split(dim)), None)


def _own_box(tensor: Tensor) -> Box | None:
    """The elements whose values this rank holds. Of a partial sum, the first rank has them all."""
    ranks = _holders(tensor, of_local=(rank := env.get_rank()))
    is_sum = tensor.is_global and tensor.sbp[0] == sbp.partial_sum
    if rank not in (ranks[:1] if is_sum else ranks):
        return None
    return piece_box([*tensor.shape], _split_dim(tensor), ranks.index(rank), len(ranks))


def _piece(tensor: Tensor) -> Tensor:
    return tensor.detach().to_local() if tensor.is_global else tensor.detach()


def _compare_lineages(tensors: Iterable[Tensor]) -> None:
    """It goes on after a mismatch, since the ranks of other placements wait for this one."""
    mismatches = []
    for tensor in tensors:
        try:
            if tensor.is_global:
                _C._compare_lineage(tensor)
        except comm.MismatchError as error:
            mismatches.append(error)
    if mismatches:
        raise mismatches[0]


def _divide(tensors: dict[str, Tensor]) -> tuple[dict[str, Layout], dict[str, Tensor]]:
    """Returns which ranks write each tensor, and the pieces that this rank writes."""
    layouts, pieces = {}, {}
    whole_bytes = [0] * env.get_world_size()
    for name, tensor in tensors.items():
        if tensor.is_global and tensor.sbp[0] == sbp.partial_sum:
            tensor = tensor.to_global(sbp=sbp.split(0) if tensor.ndim else sbp.broadcast)
        dim, ranks = _split_dim(tensor), _holders(tensor, of_local=0)
        if dim is None:
            ranks = [min(ranks, key=whole_bytes.__getitem__)]
            whole_bytes[ranks[0]] += tensor.numel() * tensor.itemsize
        dtype = _dtypes.name_of(tensor.dtype)
        layouts[name] = Layout(dtype, [*tensor.shape], tensor.is_global, dim, ranks)
        piece = _piece(tensor)  # For some views, every rank has to take part in this.
        if env.get_rank() in ranks:
            pieces[name] = piece
    return layouts, pieces


def save_checkpoint(state: Mapping[Any, Any], folder: str | os.PathLike[str]) -> None:
    """Writes a dict of global tensors, and of anything else that `flow.save` takes, to a folder.

    Every rank of the job must make the call, and all must see the same folder. Each writes its own
    pieces of the global tensors. Local tensors and other values are taken from rank 0.

    The folder's earlier checkpoint stays until the new one is whole and on the disk.
    """
    name, rank = "save_checkpoint", env.get_rank()
    with declining(name):
        if not isinstance(state, Mapping):
            raise TypeError(f"state must be a dict, but got {type(state).__name__}")
        path, encoder = Path(folder), Encoder(lambda tensor: tensor)
        structure = encoder.encode(state if isinstance(state, dict) else dict(state))
    lines = [f"{key!r}: {describe_tensor(each)}" for key, each in encoder.tensors.items()]
    check_same("the tensors to save", [name, *lines])
    with _together(name):
        _compare_lineages(encoder.tensors.values())
    layouts, pieces = _divide(encoder.tensors)
    with declining(name):
        made = [_sharded.new_generation(path).name if rank == 0 else ""]
    try:
        broadcast_object_list(made)
        generation = path / made[0]
        with _together(name):
            if not generation.is_dir():
                raise FileNotFoundError(
                    f"rank {rank} cannot see {generation}, which rank 0 has made; the folder must "
                    "be on a file system that all the ranks share"
                )
            if pieces:
                _sharded.write_pieces(generation, rank, pieces)
    except BaseException:
        if rank == 0:
            shutil.rmtree(path / made[0], ignore_errors=True)
        raise
    with _together(name):
        if rank == 0:
            _sharded.commit(generation, structure, layouts)


def _items(value: Any) -> list[tuple[Any, Any]]:
    if isinstance(value, Mapping):
        return [*value.items()]
    return [*enumerate(value)] if isinstance(value, list | tuple) else []


def _holds_tensors(value: Any) -> bool:
    if hasattr(value, "load_state_dict"):
        raise TypeError(f"state holds a {type(value).__name__}; give its state_dict() instead")
    return isinstance(value, Tensor) or any(_holds_tensors(item) for _, item in _items(value))


class _Plan:
    """What a load will change. Making the plan changes nothing of the caller's."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.fills: list[tuple[str, Tensor]] = []
        self.assignments: list[tuple[Any, Any, Any]] = []
        self._checkpoint = checkpoint
        self._decoder = Decoder(functools.cache(self._read_new), self._place)

    def add_state(self, state: MutableMapping[Any, Any]) -> None:
        if state:
            self._match_items(state, self._checkpoint.structure, "state")
        else:
            saved = self._decoder.decode(self._checkpoint.structure)
            self.assignments += [(state, key, value) for key, value in saved.items()]

    def _read_new(self, name: str) -> Tensor:
        """A tensor that `state` has no place for. A global one is spread over all the ranks."""
        layout, dtype = self._checkpoint.layouts[name], self._checkpoint.dtype_of(name)
        if layout.is_global:
            how = sbp.broadcast if layout.dim is None else sbp.split(layout.dim)
            everywhere = flow.placement.all("cpu")
            tensor = flow.empty(layout.shape, dtype=dtype, placement=everywhere, sbp=how)
        else:
            tensor = flow.empty(layout.shape, dtype=dtype)
        self._checkpoint.read(name, _own_box(tensor) or (), _piece(tensor))
        return tensor

    @staticmethod
    def _place(tensor: Tensor, device: str) -> Tensor:
        """Rank 0's GPU is not this rank's, so only the kind of device counts."""
        return tensor.cuda() if device != "cpu" and flow.cuda.is_available() else tensor

    def _match(self, value: Any, node: Any, path: str) -> Any:
        """Returns what takes the place of `value`, which is itself if it is changed in place."""
        if isinstance(value, Tensor):
            self._match_tensor(value, node, path)
            return value
        if _holds_tensors(value):
            return self._match_items(value, node, path)
        return self._decoder.decode(node)

    def _match_items(self, container: Any, node: Any, path: str) -> Any:
        saved = self._decoder.children(node)
        if saved is None or (not isinstance(container, Mapping) and len(saved) != len(container)):
            self._refuse(f"{path} is not a {type(container).__name__} of that size in it")
        items = []
        for key, value in _items(container):
            if key not in saved:
                self._refuse(f"it has no {path}[{key!r}]")
            items.append(self._match(value, saved[key], f"{path}[{key!r}]"))
            if items[-1] is not value and not isinstance(container, tuple):
                self.assignments.append((container, key, items[-1]))
        if isinstance(container, tuple):
            return getattr(container, "_make", tuple)(items)
        return container

    def _match_tensor(self, tensor: Tensor, node: Any, path: str) -> None:
        if (name := self._decoder.tensor_name(node)) is None:
            self._refuse(f"{path} is not a tensor in it")
        layout, dtype = self._checkpoint.layouts[name], self._checkpoint.dtype_of(name)
        converts = dtype.is_floating_point and tensor.is_floating_point()
        if [*tensor.shape] != layout.shape or not (converts or dtype is tensor.dtype):
            saved = f"{layout.dtype}{layout.shape}"
            self._refuse(f"{path} is {describe_tensor(tensor)}, but was saved as {saved}")
        self.fills.append((name, tensor))

    def _refuse(self, reason: str) -> NoReturn:
        raise LoadError(f"cannot load {self._checkpoint.generation.parent}: {reason}")


def _check_writable(key: str, piece: Tensor) -> None:
    try:
        _C._check_writable(piece)
    except (comm.MismatchError, comm.PeerError, comm.TimeoutError):
        raise
    except RuntimeError as error:
        raise RuntimeError(
            f"cannot load {key!r} into a tensor that is read-only, has elements that share memory, "
            "or is a view that cuts a split dimension"
        ) from error


def load_checkpoint(state: MutableMapping[Any, Any], folder: str | os.PathLike[str]) -> None:
    """Fills the tensors in a dict from a folder of `save_checkpoint`, and replaces other values.

    Every rank of the job must make the call. The number of ranks, and each tensor's placement and
    SBP, may differ from those that were saved. Only the keys that `state` has are loaded, except
    that an empty dict, like any value that holds no tensor, gets all that was saved in its place.

    A damaged checkpoint, a missing key or a wrong shape raises `flow.serialization.LoadError`, and
    then `state` is unchanged on every rank.
    """
    name = "load_checkpoint"
    with declining(name):
        if not isinstance(state, MutableMapping):
            raise TypeError(f"state must be a dict, but got {type(state).__name__}")
        checkpoint = Checkpoint(Path(folder))
        plan = _Plan(checkpoint)
        plan.add_state(state)
    lines = [f"{key!r}: {describe_tensor(each)}" for key, each in plan.fills if each.is_global]
    check_same("what to load", [f"{name} of {checkpoint.generation.name}", *lines])
    fills = [(key, _own_box(tensor), _piece(tensor)) for key, tensor in plan.fills]
    with _together(name):
        for key, box, piece in fills:
            _check_writable(key, piece)
            if box is not None:
                checkpoint.read(key, box, None)
    for _, tensor in plan.fills:
        if tensor.is_global:
            # Writing to the pieces would keep the tensor's history, on which the ranks may differ.
            zero = flow.zeros((), dtype=tensor.dtype).to_global(tensor.placement, sbp.broadcast)
            tensor.detach().copy_(zero)
    with _together(name):
        for key, box, piece in fills:
            if box is not None:
                checkpoint.read(key, box, piece)
            else:
                piece.fill_(-0.0)  # Adding this keeps the sign of a zero.
        for container, key, value in plan.assignments:
            container[key] = value
