"""What a canonical window runs: it claims the lease, then becomes the attach to its view."""

import os
import sys

from switchboard.api.client import Client
from switchboard.api.requests.windows import WindowClaim
from switchboard.errors import SwitchboardError
from switchboard_desktop.session import SWBCTL

# The terminal's word on these stands; the rest is what a login shell would have.
_OF_TERMINAL = (
    *("TERM", "TERMINFO", "TERM_PROGRAM", "TERM_PROGRAM_VERSION", "COLORTERM", "WINDOWID"),
    *("DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS", "SSH_AUTH_SOCK"),
)


def _occupy(lease: str, view: str, host: str | None = None) -> None:
    client = Client()
    try:
        login = client.call(WindowClaim(lease, os.getpid()))
    except SwitchboardError as error:
        sys.exit(str(error))
    kept = {name: os.environ[name] for name in _OF_TERMINAL if name in os.environ}
    environment = os.environ | login | kept | client.paths.variables()
    attach = [*SWBCTL, "view", "attach", f"--view={view}", *([f"--host={host}"] if host else [])]
    os.execve(attach[0], attach, environment)


if __name__ == "__main__":
    _occupy(*sys.argv[1:])
