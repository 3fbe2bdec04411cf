"""Lists and raises windows. Each kind of desktop is one module here and one row of `_KINDS`."""

import asyncio
import os
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass
from importlib import import_module
from typing import Protocol, cast

# The first whose variable is set. Under any other Wayland compositor, X11 sees too few windows.
_KINDS = {
    "SWAYSOCK": "sway",
    "HYPRLAND_INSTANCE_SIGNATURE": "hyprland",
    "NIRI_SOCKET": "niri",
    "KDE_FULL_SESSION": "kwin",
}
_LONGEST_REPLY = 1 << 26


@dataclass(frozen=True)
class Toplevel:
    id: str
    names: str  # its class, instance, role or app id, run together
    pid: int | None
    focused: bool


class Desktop(Protocol):
    async def windows(self) -> list[Toplevel]: ...

    async def activate(self, window: Toplevel) -> None:
        """Go to its workspace, restore it, and give it the keyboard."""


def detect() -> str | None:
    if sys.platform != "linux":
        return None
    if not os.environ.get("WAYLAND_DISPLAY"):
        return "x11"
    return next((kind for variable, kind in _KINDS.items() if os.environ.get(variable)), None)


def current() -> Desktop | None:
    kind = detect()
    return cast(Desktop, import_module(f"{__name__}.{kind}")) if kind else None


@asynccontextmanager
async def asking(address: str, request: bytes) -> AsyncIterator[asyncio.StreamReader]:
    """One request to a compositor's socket, and where its reply comes."""
    reader, writer = await asyncio.open_unix_connection(address, limit=_LONGEST_REPLY)
    with closing(writer):
        writer.write(request)
        yield reader
