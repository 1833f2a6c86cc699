"""Hosts for a job on one machine: network namespaces that a bridge connects. It needs root."""

import contextlib
import json
import os
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass

# The addresses are those reserved for documentation, and no route leads out of the namespaces.
FIRST_ADDRESS = "192.0.2.1"
INTERFACE = "wire"


def _run(*command: str) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@dataclass
class Network:
    switch: str
    hosts: list[str]

    def prefix(self, host: int) -> list[str]:
        """The start of a command that runs on a host."""
        return ["ip", "netns", "exec", self.hosts[host]]

    def cut_off(self, host: int) -> None:
        _run("ip", "-n", self.switch, "link", "set", f"to{host}", "down")

    def throttle(self, host: int, rate: str, queue: str) -> None:
        """The switch drops the packets for a host that overflow a queue."""
        limits = ["rate", rate, "burst", "128kb", "limit", queue]
        _run("tc", "-n", self.switch, "qdisc", "add", "dev", f"to{host}", "root", "tbf", *limits)

    def dropped_packets(self, host: int) -> int:
        shown = _run("tc", "-n", self.switch, "-s", "-j", "qdisc", "show", "dev", f"to{host}")
        return int(json.loads(shown)[0]["drops"])

    def bytes_sent(self) -> int:
        """By all the hosts together, with the packets' headers."""
        links = json.loads(
            _run("ip", "-n", self.switch, "-s", "-j", "link", "show", "type", "veth")
        )
        return sum(link["stats64"]["rx"]["bytes"] for link in links)


@contextlib.contextmanager
def network(count: int) -> Iterator[Network]:
    """Raises OSError or CalledProcessError if this user cannot make one."""
    switch, *hosts = names = [f"oneflow-{os.getpid()}-{each}" for each in range(count + 1)]
    with contextlib.ExitStack() as stack:
        for name in names:
            _run("ip", "netns", "add", name)
            stack.callback(_run, "ip", "netns", "delete", name)
        link = ["ip", "-n", switch, "link"]
        _run(*link, "add", "bridge0", "up", "type", "bridge")
        for number, host in enumerate(hosts):
            _run(*link, "add", f"to{number}", "type", "veth", "peer", INTERFACE, "netns", host)
            _run(*link, "set", f"to{number}", "master", "bridge0", "up")
            _run("ip", "-n", host, "address", "add", f"192.0.2.{number + 1}/24", "dev", INTERFACE)
            for interface in (INTERFACE, "lo"):
                _run("ip", "-n", host, "link", "set", interface, "up")
        yield Network(switch, hosts)
