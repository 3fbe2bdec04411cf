"""Which window a process is in, and so what the user is looking at."""

import asyncio
import os
import time
from contextlib import suppress

import msgspec
import psutil

from switchboard.api.requests.windows import Viewer
from switchboard.model.windows import identity
from switchboard_desktop.desktops import Desktop, Toplevel

_LONGEST_WAIT = 2.0
_RECENT_KEY = 20  # seconds for which a key counts as looking, where focus cannot be known
_DESKTOP_FAULTS = OSError, EOFError, msgspec.DecodeError


async def windows(desktop: Desktop | None) -> list[Toplevel]:
    """Empty if the desktop cannot or does not say."""
    if desktop:
        with suppress(*_DESKTOP_FAULTS):
            async with asyncio.timeout(_LONGEST_WAIT):
                return await desktop.windows()
    return []


async def activate(desktop: Desktop | None, window: Toplevel) -> bool:
    if desktop:
        with suppress(*_DESKTOP_FAULTS):
            async with asyncio.timeout(_LONGEST_WAIT):
                await desktop.activate(window)
                return True
    return False


def carrying(listed: list[Toplevel], view: str) -> list[Toplevel]:
    name = identity(view)
    return [window for window in listed if name in window.names]


def around(listed: list[Toplevel], pid: int | None) -> list[Toplevel]:
    """The windows of the terminal in which `pid` runs: several, if one process draws them all."""
    # Above the tray is the terminal that it was started from, which is not the one wanted.
    with suppress(psutil.Error):
        while pid and pid != os.getpid():
            if found := [window for window in listed if window.pid == pid]:
                return found
            pid = psutil.Process(pid).ppid()
    return []


def watched(listed: list[Toplevel], viewers: list[Viewer], view: str) -> bool:
    """Whether the user is looking at this view, in its own window or in any other terminal."""
    if any(window.focused for window in carrying(listed, view)):
        return True
    for viewer in viewers:
        if viewer.view == view:
            holders = around(listed, viewer.pid)
            possible = not holders or any(window.focused for window in holders)
            if possible and (len(holders) == 1 or time.time() - viewer.active_at < _RECENT_KEY):
                return True
    return False
