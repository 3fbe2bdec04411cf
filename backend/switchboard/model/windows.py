"""Canonical windows: a view's one terminal window on the desktop."""

import sys
from collections.abc import Mapping
from enum import StrEnum

from msgspec import Struct


class Presence(StrEnum):
    OPEN = "open"
    OPENING = "opening"  # another click holds the lease
    LEASED = "leased"  # to the caller, who launches the terminal


class Window(Struct, frozen=True):
    """A lease, until a process in the new terminal claims it; then that process's, for life."""

    view: str  # its id, which may be another host's
    desktop: str
    lease: str
    leased_at: float
    seconds: float
    pid: int | None = None
    birth: str | None = None


class Wanted(Struct, frozen=True):
    """A view that a key in another view's window has led to."""

    view: str
    host: str | None  # None is this one


def desktop_of(variables: Mapping[str, str]) -> str | None:
    """The graphical session in which a process with this environment has its windows."""
    if sys.platform == "darwin":
        return None if "SSH_CONNECTION" in variables else "aqua"
    return variables.get("WAYLAND_DISPLAY") or variables.get("DISPLAY") or None


def identity(view: str) -> str:
    """The class, or app id, of this view's window."""
    return f"switchboard-{''.join(filter(str.isalnum, view))[:12]}"
