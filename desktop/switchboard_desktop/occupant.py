"""What a canonical window runs: it claims the lease, then becomes the attach to its view."""

import os
import sys

from switchboard.api.client import Client
from switchboard.api.requests.windows import WindowClaim
from switchboard.errors import SwitchboardError
from switchboard.model.callers import Caller
from switchboard_desktop.session import SWBCTL


def _occupy(lease: str, view: str, host: str | None = None) -> None:
    client = Client()
    try:
        login = Caller(environment=client.call(WindowClaim(lease, os.getpid()))).variables()
    except SwitchboardError as error:
        sys.exit(str(error))
    attach = [*SWBCTL, "view", "attach", f"--view={view}", *([f"--host={host}"] if host else [])]
    os.execve(attach[0], attach, login | client.paths.variables())


if __name__ == "__main__":
    _occupy(*sys.argv[1:])
