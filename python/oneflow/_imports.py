"""Imports modules at their first use, in a way that is safe beside `fork`.

A child that is forked during another thread's import inherits that module's lock, and would wait
for it forever. So a fork waits for these imports to finish.
"""

from __future__ import annotations

import os
import sys
from _thread import RLock

TYPE_CHECKING = False  # Importing typing would double the time that `import oneflow` takes.
if TYPE_CHECKING:
    from typing import Any

_importing = RLock()
os.register_at_fork(
    before=_importing.acquire, after_in_parent=_importing.release, after_in_child=_importing.release
)


def load(name: str) -> Any:
    with _importing:
        __import__(name)
    return sys.modules[name]
