"""The files by which hooks and tmux see that the backend lives, and start it when it does not."""

import os
import shlex
import sys
from contextlib import suppress

from switchboard import private
from switchboard.api.starting import REVIVE
from switchboard.paths import Paths

# A hook has its agent's environment, secrets and all. Only these go on, and by name.
_PASSED_ON = (
    *("HOME", "PATH", "USER", "LOGNAME", "SHELL", "LANG", "LC_ALL", "TMPDIR", "PYTHONPATH"),
    *("DISPLAY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR", "SSH_AUTH_SOCK"),
)


class Presence:
    def __init__(self, paths: Paths) -> None:
        self._paths = paths
        self._alive: int | None = None

    def approach(self) -> None:
        """From now on hooks wait for us. Starting up may launch an agent."""
        with suppress(FileNotFoundError):
            os.unlink(self._paths.stopped)

    def announce(self) -> None:
        paths = self._paths
        with suppress(FileExistsError):
            os.mkfifo(alive := os.path.join(paths.run, "alive"), 0o600)
        # A shell in tmux reads this pipe, and so learns of our end however it comes.
        earlier, self._alive = self._alive, os.open(alive, os.O_RDWR)
        with suppress(OSError):  # on a full disk we can still answer
            for path, text in (
                (os.path.join(paths.run, "revive"), _revival(paths)),
                (paths.pid, f"{os.getpid()}\n"),
            ):
                private.write(f"{path}.new", text)
                os.replace(f"{path}.new", path)
        if earlier is not None:
            os.close(earlier)

    def withdraw(self) -> None:
        with suppress(OSError):
            os.unlink(self._paths.pid)


def _revival(paths: Paths) -> str:
    os.umask(umask := os.umask(0o077))
    passed_on = " ".join(f'${{{name}+"{name}=${name}"}}' for name in _PASSED_ON)
    own = [f"{name}={value}" for name, value in paths.variables().items()]
    command = shlex.join([*own, sys.executable, "-P", "-m", "switchboard_app.backend", REVIVE])
    return (
        f"[ -e {shlex.quote(paths.stopped)} ] && exit\n"
        f"umask 077; exec </dev/null >>{shlex.quote(paths.log)} 2>&1 3>&-\n"
        f"umask {umask:03o}; cd /\n"
        f"env -i {passed_on} {command} &\n"
    )
