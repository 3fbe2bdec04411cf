"""Requests about projects."""

from switchboard.api.requests import Request
from switchboard.api.wire import ProjectInfo


class ProjectAdd(Request[ProjectInfo], frozen=True):
    path: str
    name: str | None = None
    provider: str | None = None


class ProjectList(Request[list[ProjectInfo]], frozen=True):
    pass


class ProjectRecent(Request[list[str]], frozen=True):
    """Folders that were projects and still exist, newest first."""


class ProjectRemove(Request[ProjectInfo], frozen=True):
    project: str | None = None
