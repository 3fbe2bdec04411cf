"""The ssh command lines for one host. All of them share one connection."""

import os
import shlex
from hashlib import sha256

from switchboard.api.remote.framing import WORD
from switchboard.model.hosts import OtherHost
from switchboard.paths import Paths

NOT_FOUND = 127

# The user's `[ssh] command` comes before these, and ssh takes the first value that it is given.
_SHARING = (
    *("ControlMaster=auto", "ControlPersist=10"),  # a visit outlives a restart of the backend
    *("ConnectTimeout=10", "ServerAliveInterval=5", "ServerAliveCountMax=3"),
    # What ssh_config says of these is meant for the user's own logins.
    *("RemoteCommand=none", "ClearAllForwardings=yes", "PermitLocalCommand=no"),
)
_QUIET = "LogLevel=ERROR"
# The user's shell over there may be fish or csh. So: one line, no single quote, backslash or `!`.
_FIND_AND_RUN = (
    'cd; PATH="$PATH:$HOME/.local/bin"; command -v "$0" >/dev/null ||'
    ' PATH="$PATH$("$SHELL" -l -i -c "env; true" </dev/null 2>/dev/null'
    ' | sed -n "s/^PATH=/:/p" | tail -n 1)";'
    f' command -v "$0" >/dev/null || exit {NOT_FOUND}; exec "$0" "$@"'
)


class Ssh:
    def __init__(self, program: tuple[str, ...], paths: Paths, other: OtherHost) -> None:
        self.program = program
        self._other = other
        digest = sha256(repr((program, other.name, other.target)).encode()).hexdigest()
        self._socket = paths.socket(f"ssh-{digest[:12]}")

    @property
    def shared(self) -> bool:
        """Whether a connection has been opened, and not yet closed."""
        return os.path.exists(self._socket)

    def bridge(self) -> list[str]:
        return self._line("-T", *_options("BatchMode=yes", _QUIET), run=self._swbctl("bridge"))

    def visit(self, word: str) -> list[str]:
        # With no escape character, a line that begins `~.` is for the agent.
        return self._line("-t", "-e", "none", *_options(_QUIET), run=self._swbctl("arrive", word))

    def sign_in(self) -> list[str]:
        return self._line("-T", "-n", run=["true"])

    def stop_sharing(self) -> list[str]:
        """The connection ends with the last visit that uses it."""
        return self._line("-O", "stop", run=[])

    def by_hand(self) -> str:
        return shlex.join([*self.program, self._other.target])

    def _line(self, *flags: str, run: list[str]) -> list[str]:
        sharing = "-S", self._socket.replace("%", "%%"), *_options(*_SHARING)
        return [*self.program, *flags, *sharing, "--", self._other.target, *run]

    def _swbctl(self, *words: str) -> list[str]:
        program = self._other.swbctl or "swbctl"
        if program.startswith("~/"):
            program = f".{program[1:]}"
        return [shlex.join(["exec", "sh", "-c", _FIND_AND_RUN, program, WORD, *words])]


def _options(*settings: str) -> list[str]:
    return [word for setting in settings for word in ("-o", setting)]
