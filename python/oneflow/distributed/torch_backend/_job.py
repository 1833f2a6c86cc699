"""Makes the processes of a PyTorch job the ranks of one of ours."""

import ipaddress
import json
import os
import secrets
import socket
from typing import Any

from oneflow import _C

_LOOPBACK = "127.0.0.1"


def _is_on_one_host(world_size: int) -> bool:
    return os.environ.get("LOCAL_WORLD_SIZE") == str(world_size)


def _launcher_describes(rank: int, world_size: int) -> bool:
    """Whether `flow.comm` would find the other ranks by itself, which it may have done already."""
    variables = os.environ
    if (variables.get("RANK"), variables.get("WORLD_SIZE")) != (str(rank), str(world_size)):
        return False
    return "ONEFLOW_SERVED_PORT" in variables or (
        variables.get("TORCHELASTIC_USE_AGENT_STORE") == "True"
        and (_is_on_one_host(world_size) or "ONEFLOW_JOB_TOKEN" in variables)
    )


def _own_address(store: Any, world_size: int) -> str:
    """That of the interface through which this host reaches PyTorch's store."""
    while hasattr(store, "underlying_store"):
        store = store.underlying_store
    host = getattr(store, "host", None) or os.environ.get("MASTER_ADDR")
    if _is_on_one_host(world_size) or host is None:
        return _LOOPBACK
    # Connecting a datagram socket chooses a route, and sends nothing.
    family, kind, _, _, address = socket.getaddrinfo(host, 1, type=socket.SOCK_DGRAM)[0]
    with socket.socket(family, kind) as probe:
        probe.connect(address)
        return str(probe.getsockname()[0])


def join_job(store: Any, rank: int, world_size: int) -> None:
    """The first rank to get here serves the rendezvous, and tells the others through `store`."""
    if _launcher_describes(rank, world_size):
        return
    # torchrun keeps its store when it restarts the ranks.
    key = f"oneflow/{os.environ.get('TORCHELASTIC_RESTART_COUNT', '')}"
    token = os.environ.get("ONEFLOW_JOB_TOKEN")
    if store.add(f"{key}/arrivals", 1) == 1:
        host, made_token = _own_address(store, world_size), "" if token else secrets.token_hex(16)
        port = _C._serve_rendezvous(host, 0, world_size, token or made_token)
        store.set(f"{key}/server", json.dumps([host, port, made_token, socket.gethostname()]))
    host, port, made_token, host_name = json.loads(store.get(f"{key}/server"))
    if ipaddress.ip_address(host).is_loopback and host_name != socket.gethostname():
        raise RuntimeError(
            f"the host {host_name} listens only on {host}; set MASTER_ADDR to an address that "
            "every host can reach, and that is not a loopback address on any of them"
        )
    _C._join_job(rank, world_size, host, port, token or made_token, True)
