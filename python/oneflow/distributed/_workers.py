"""The launcher's processes, from their start until none is left."""

import contextlib
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from types import FrameType
from typing import Self

_ENDING_SIGNALS = (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM)
_OTHER_SIGNALS = (signal.SIGUSR1, signal.SIGUSR2)
# After a failure, the other ranks have this long to raise their own errors. A rank that has been
# asked to end has as long again.
_GRACE_SECONDS = 4.0
_POLLING_SECONDS = 0.01
# It reads the ids of process groups, and kills them when its input ends. So none is left even if
# the launcher itself is killed.
_SWEEPER = 'for group in $(cat); do kill -s KILL -- "-$group"; done 2>/dev/null'


def _describe(status: int) -> str:
    if status > 0:
        return f"exited with status {status}"
    try:
        return f"was killed by {signal.Signals(-status).name}"
    except ValueError:
        return f"was killed by signal {-status}"


def _status_of(process: subprocess.Popen[bytes]) -> int | None:
    """As `returncode`. The process is left unreaped, so that its group's id cannot be reused."""
    result = os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    if result is None:
        return None
    return result.si_status if result.si_code == os.CLD_EXITED else -result.si_status


class Workers:
    """Each leads a process group, so that a signal reaches it once, and its children too."""

    def __init__(self) -> None:
        self._processes: dict[int, subprocess.Popen[bytes]] = {}
        self._ending_signal: int | None = None

    def __enter__(self) -> Self:
        for number in (*_ENDING_SIGNALS, *_OTHER_SIGNALS):
            # As under nohup.
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, self._pass_on)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        groups, self._to_sweeper = os.pipe()
        self._sweeper = subprocess.Popen(
            ["/bin/sh", "-c", _SWEEPER],
            stdin=groups,
            stdout=subprocess.DEVNULL,
            start_new_session=True,
        )
        os.close(groups)
        return self

    def __exit__(self, *exception: object) -> None:
        self._signal_all(signal.SIGKILL)
        os.close(self._to_sweeper)
        self._sweeper.wait()
        while self._processes:
            self._processes.popitem()[1].wait()

    def start(
        self,
        rank: int,
        command: Sequence[str],
        environment: dict[str, str],
        logs: Path | None,
        appends: bool,
    ) -> None:
        mode = "ab" if appends else "wb"
        with contextlib.ExitStack() as files:
            stdout = stderr = None
            if logs is not None:
                logs.mkdir(parents=True, exist_ok=True)
                stdout = files.enter_context((logs / "stdout").open(mode))
                stderr = files.enter_context((logs / "stderr").open(mode))
            process = self._processes[rank] = subprocess.Popen(
                command, env=environment, stdout=stdout, stderr=stderr, start_new_session=True
            )
        os.write(self._to_sweeper, f"{process.pid}\n".encode())

    @property
    def was_signaled(self) -> bool:
        return self._ending_signal is not None

    def supervise(self, on_exit: Callable[[int], None], max_failures: int) -> int:
        """Waits for all, or ends them after a signal or too many failures. Returns the status.

        The job also fails if no rank is left to succeed.
        """
        tolerated = min(max_failures, len(self._processes) - 1)
        running = dict(self._processes)
        failures: list[tuple[int, int]] = []
        trouble_since: float | None = None
        has_asked = False
        while running:
            time.sleep(_POLLING_SECONDS)
            for rank, process in list(running.items()):
                if (status := _status_of(process)) is not None:
                    del running[rank]
                    on_exit(rank)
                    if status != 0:
                        failures.append((rank, status))
                        if len(failures) <= tolerated:
                            print(f"launch: rank {rank} {_describe(status)}", file=sys.stderr)
            if len(failures) <= tolerated and self._ending_signal is None:
                continue
            trouble_since = trouble_since or time.monotonic()
            waited = time.monotonic() - trouble_since
            if waited > 2 * _GRACE_SECONDS:
                break
            if waited > _GRACE_SECONDS and not has_asked:
                self._signal_all(signal.SIGTERM)
                has_asked = True

        if self._ending_signal is not None and (failures or running):
            return 128 + self._ending_signal
        if len(failures) <= tolerated:
            return 0
        rank, status = failures[0]
        print(f"launch: rank {rank} failed first: it {_describe(status)}", file=sys.stderr)
        return status if status > 0 else 128 - status

    def _pass_on(self, number: int, frame: FrameType | None) -> None:
        if number in _ENDING_SIGNALS:
            self._ending_signal = number
        self._signal_all(number)

    def _signal_all(self, number: int) -> None:
        for process in self._processes.values():
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, number)
