"""`init_process_group` and its kin. Under a launcher, the collectives work without them."""

import os
from datetime import timedelta
from enum import StrEnum
from urllib.parse import parse_qs, urlsplit

from oneflow import _C, comm, cuda, env
from oneflow.distributed._groups import AnyGroup, created, is_outside

__all__ = [
    "Backend", "destroy_process_group", "get_backend", "get_node_local_rank", "init_process_group",
    "is_available", "is_gloo_available", "is_initialized", "is_mpi_available", "is_nccl_available",
    "is_torchelastic_launched",
]  # fmt: skip


class Backend(StrEnum):
    """All mean the same, since the tensors' device decides how they move."""

    GLOO = "gloo"
    NCCL = "nccl"
    MPI = "mpi"
    ONEFLOW = "oneflow"


_backend: str | None = None


def _join(init_method: str, rank: int, world_size: int) -> None:
    """Gives this process its place in the job, unless the environment does that already."""
    url, variables = urlsplit(init_method), os.environ
    if url.scheme not in ("env", "tcp"):
        raise NotImplementedError(
            f"init_method must be 'env://' or 'tcp://HOST:PORT', but got {init_method!r}"
        )
    query = {name: values[0] for name, values in parse_qs(url.query).items()}
    launched = variables.get("RANK"), variables.get("WORLD_SIZE")
    place = (
        str(rank) if rank >= 0 else query.get("rank", launched[0]),
        str(world_size) if world_size >= 0 else query.get("world_size", launched[1]),
    )
    if place == launched and (url.scheme == "env" or "ONEFLOW_SERVED_PORT" in variables):
        return
    if place[0] is None or place[1] is None:
        raise ValueError("give rank and world_size, or set RANK and WORLD_SIZE")
    host, port = variables.get("MASTER_ADDR"), variables.get("MASTER_PORT")
    if url.scheme == "tcp":
        host, port = url.hostname, url.port and str(url.port) or None
    if not (host and port):
        raise ValueError("give init_method='tcp://HOST:PORT', or set MASTER_ADDR and MASTER_PORT")
    token = variables.get("ONEFLOW_JOB_TOKEN", "")
    _C._join_job(int(place[0]), int(place[1]), host, int(port), token, False)


def init_process_group(
    backend: str | None = None,
    init_method: str | None = None,
    timeout: timedelta | None = None,
    world_size: int = -1,
    rank: int = -1,
    store: object = None,
    group_name: str = "",
    pg_options: object = None,
    device_id: object = None,
) -> None:
    """Waits for all the ranks of the job. `timeout` is that of `flow.comm.set_timeout`.

    The rank, the world size and the address come from the launcher, unless they are given.
    """
    global _backend
    if _backend is not None:
        raise ValueError("init_process_group has been called already")
    name = str(backend or Backend.ONEFLOW).lower()
    if not all(part.rpartition(":")[2] in [*Backend] for part in name.split(",")):
        raise ValueError(f"backend must be one of {', '.join(Backend)}, but got {backend!r}")
    if store is not None:
        raise NotImplementedError("store is not supported; give init_method instead")
    if timeout is not None and not isinstance(timeout, timedelta):
        raise TypeError(f"timeout must be a timedelta, but got {type(timeout).__name__}")
    _join(init_method or "env://", rank, world_size)
    if timeout is not None:
        comm.set_timeout(timeout.total_seconds())
    comm.barrier()
    _backend = name


def destroy_process_group(group: AnyGroup = None) -> None:
    """Frees a group. The default frees all those from `new_group`, and ends `is_initialized`."""
    global _backend
    if is_outside(group):
        return
    for each in [*created] if group is None else [group]:
        comm.destroy_group(each)
        if each in created:
            created.remove(each)
    if group is None:
        _backend = None


def is_initialized() -> bool:
    return _backend is not None


def get_backend(group: AnyGroup = None) -> str:
    """The name that `init_process_group` was given."""
    return _backend or Backend.ONEFLOW


def get_node_local_rank(fallback_rank: int | None = None) -> int:
    """This process's number among the ranks on its host."""
    return env.get_local_rank()


def is_available() -> bool:
    return True


def is_gloo_available() -> bool:
    return True


def is_mpi_available() -> bool:
    return False


def is_nccl_available() -> bool:
    return cuda.is_available()


def is_torchelastic_launched() -> bool:
    return "TORCHELASTIC_RUN_ID" in os.environ
