"""Requests about the host as a whole."""

from switchboard.api.requests import Request
from switchboard.api.wire import BackendInfo, Findings, RecoveryInfo, Status


class GetStatus(Request[Status], frozen=True):
    pass


class Watch(Request[Status], frozen=True):
    """Answered again after every change. With `view`, only while a client is attached to it."""

    view: str | None = None


class BackendStatus(Request[BackendInfo], frozen=True):
    pass


class BackendStop(Request[BackendInfo], frozen=True):
    """The connection closes when the backend has gone."""

    all: bool = False


class BackendCheck(Request[Findings], frozen=True):
    pass


class RecoveryList(Request[list[RecoveryInfo]], frozen=True):
    pass


class RecoveryRun(Request[RecoveryInfo], frozen=True):
    """Repairs a `safe_auto` one, shows an `open_view` one in its view, explains a `manual` one."""

    recovery: str


class RecoveryDismiss(Request[RecoveryInfo], frozen=True):
    recovery: str
