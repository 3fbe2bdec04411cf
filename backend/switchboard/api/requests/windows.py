"""Requests about canonical windows. They go to the desktop's own host, whichever the view's is.

A `desktop` names a display, such as `:0`.
"""

from switchboard.api.requests import Request
from switchboard.api.wire import Info
from switchboard.model.windows import Presence, Wanted


class WindowInfo(Info, frozen=True, kw_only=True):
    presence: Presence
    pid: int | None = None  # the process in it, if it is open
    lease: str | None = None
    terminal: str | tuple[str, ...] | None = None  # as configured


class Viewer(Info, frozen=True, kw_only=True):
    """A process that shows a view in some terminal."""

    view: str
    pid: int
    active_at: int  # the second of its last key; 0 if that is not known


class WindowOpen(Request[WindowInfo], frozen=True):
    """Whether to raise, wait or launch, given how many windows carry the view's identity."""

    view: str
    name: str
    desktop: str
    matches: int = 0
    seconds: float = 20.0  # of the lease


class WindowClaim(Request[bytes], frozen=True):
    """Made from inside the new terminal. Answered with a login shell's environment, as `env -0`
    prints it, or blocked if the lease has passed to another launch."""

    lease: str
    pid: int


class WindowWait(Request[bool], frozen=True):
    """True once the lease is claimed; false once it is released or expires."""

    lease: str


class WindowRelease(Request[bool], frozen=True):
    """The launch has died. False if it had claimed the lease first."""

    lease: str


class WindowWanted(Request[Wanted], frozen=True):
    """Answered each time that a view's window should be raised or opened on `desktop`."""

    desktop: str


class ViewerList(Request[list[Viewer]], frozen=True):
    pass
