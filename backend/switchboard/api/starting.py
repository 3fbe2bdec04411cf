"""Starts the backend, once, however many clients find it missing."""

import fcntl
import json
import os
import select
import sys
from collections.abc import Callable

from switchboard.errors import SwitchboardError
from switchboard.paths import Paths

REPORT = 3  # the descriptor on which a new backend says `ready`, or why it is not
READY = b"ready"
REVIVE = "--revive"  # nobody asked for this backend, so it gives way to a `backend stop`
_LONGEST_START = 60


def start_backend(paths: Paths, running: Callable[[], bool], *, asked: bool) -> None:
    if not asked and os.path.exists(paths.stopped):
        return
    paths.create()
    try:
        lock = os.open(os.path.join(paths.run, "start.lock"), os.O_CREAT | os.O_RDWR, 0o600)
        log = os.open(paths.log, os.O_CREAT | os.O_WRONLY | os.O_APPEND, 0o600)
    except OSError as error:
        raise paths.unusable(error) from None
    try:
        fcntl.flock(lock, fcntl.LOCK_EX)
        report = READY if running() else _spawn(paths, log, [] if asked else [REVIVE])
    finally:
        os.close(lock)
        os.close(log)
    if report.startswith(b"{"):
        raise SwitchboardError(**json.loads(report))
    if report != READY:
        raise SwitchboardError(
            "backend_failed", "The backend did not start.", f"The reason is in {paths.log}."
        )


def _spawn(paths: Paths, log: int, flags: list[str]) -> bytes:
    listen, speak = os.pipe()
    # The shell leaves at once, so that the backend is nobody's child.
    line = 'cd /; "$0" -P -m switchboard_app.backend "$@" &'
    actions: list[tuple[object, ...]] = [
        (os.POSIX_SPAWN_DUP2, log, 1),
        (os.POSIX_SPAWN_DUP2, log, 2),
        (os.POSIX_SPAWN_DUP2, speak, REPORT),
    ]
    environment = {**os.environ, **paths.variables()}
    command = ["sh", "-c", line, sys.executable, *flags]
    shell = os.posix_spawn("/bin/sh", command, environment, file_actions=actions)
    os.close(speak)
    os.waitpid(shell, 0)
    with open(listen, "rb") as report:
        return report.read() if select.select([report], [], [], _LONGEST_START)[0] else b""
