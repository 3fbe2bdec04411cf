"""An agent in a container names processes by ids that mean something else on this machine."""

import re
from contextlib import suppress
from pathlib import Path

from switchboard import processes


def live(pid: int | None, inside: int | None) -> int | None:
    """This machine's id of the process, if it is alive. `inside` is the container's first."""
    if not inside:
        return pid if pid and processes.birth(pid) else None
    for candidate in processes.descendants(inside):
        with suppress(OSError):
            status = Path(f"/proc/{candidate}/status").read_text(errors="replace")
            if re.search(rf"^NSpid:.*\t{pid}$", status, re.M) and processes.birth(candidate):
                return candidate
    return None
