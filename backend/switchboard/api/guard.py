"""The lock that makes one backend the store's only writer. The kernel frees it when that dies."""

import fcntl
import os
import time

from switchboard.api.connection import dial
from switchboard.errors import SwitchboardError
from switchboard.paths import Paths

_PATIENCE = 20.0


def take(paths: Paths) -> int | None:
    """The descriptor that holds it. None if a backend has it, and answers."""
    paths.create()
    try:
        guard = os.open(paths.guard, os.O_CREAT | os.O_RDWR, 0o600)
    except OSError as error:
        raise paths.unusable(error) from None
    deadline = time.monotonic() + _PATIENCE
    while time.monotonic() < deadline:
        try:
            fcntl.flock(guard, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if dial(paths):
                os.close(guard)
                return None
            time.sleep(0.01)  # the other one is starting or leaving
        else:
            return guard
    raise SwitchboardError(
        "store_busy",
        "Another backend holds the store, and does not answer.",
        f"End the process that has {paths.guard} open. Agents are not harmed by that.",
    )
