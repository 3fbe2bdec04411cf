"""The graphical session that this process is in, and its one tray."""

import fcntl
import os
import sys
from urllib.parse import quote

from switchboard.model.windows import desktop_of
from switchboard.paths import Paths

SWBCTL = (sys.executable, "-P", "-m", "switchboard_app")


def name() -> str | None:
    return desktop_of(os.environ)


def take_turn() -> bool:
    """Become this session's tray for as long as the process lives, unless another is."""
    paths = Paths()
    paths.create()
    path = os.path.join(paths.state, f"tray-{quote(str(name()), safe='')[-200:]}.lock")
    try:
        fcntl.flock(os.open(path, os.O_CREAT | os.O_RDWR, 0o600), fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    except OSError as error:
        raise paths.unusable(error) from None
    return True
