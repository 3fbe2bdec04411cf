"""Requests about other hosts, and those that hosts make of each other."""

from switchboard.api.requests import Request
from switchboard.api.wire import HostInfo, Info, Status
from switchboard.model.hosts import Visit


class Arrival(Info, frozen=True, kw_only=True):
    """What a visitor's process should become."""

    command: list[str]
    environment: bytes  # a login shell's: NAME=value, joined by NUL


class HostAdd(Request[HostInfo], frozen=True):
    """The host is kept even if it cannot be reached now."""

    name: str
    target: str
    swbctl: str | None = None


class HostList(Request[list[HostInfo]], frozen=True):
    pass


class HostRemove(Request[HostInfo], frozen=True):
    name: str


class HostConnect(Request[HostInfo], frozen=True):
    """Try now. Blocked if the host stays offline."""

    name: str


class HostSignIn(Request[list[str] | None], frozen=True):
    """The ssh command that opens the shared connection from a terminal, if that could help."""

    name: str


class HostReport(Request[Status], frozen=True):
    """This host's own status, without its other hosts'. Answered again after every change."""


class VisitRoute(Request[list[str]], frozen=True):
    """The ssh command that shows a visit's view. With `wait`, once its host is online."""

    visit: Visit
    wait: bool = False


class VisitArrive(Request[Arrival], frozen=True):
    """Made on the visited host. A visit that has been here goes back to where it was."""

    word: str  # the visit
    pid: int
