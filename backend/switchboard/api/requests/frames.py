"""Requests about one frame and its agent."""

from switchboard.api.requests import Request
from switchboard.api.wire import FrameDetail, FrameInfo, ResultInfo, WaitInfo


class FrameList(Request[list[FrameInfo]], frozen=True):
    project: str | None = None  # None is every project
    all: bool = False


class FrameHistory(Request[list[FrameInfo]], frozen=True):
    """Closed frames, the last closed first."""

    project: str | None = None
    limit: int = 200
    offset: int = 0


class FrameShow(Request[FrameDetail], frozen=True):
    frame: str | None = None


class FrameStart(Request[FrameDetail], frozen=True):
    """Resumes the frame's conversation if it has one, unless `fresh`."""

    frame: str | None = None
    provider: str | None = None
    fresh: bool = False


class FrameReopen(Request[FrameDetail], frozen=True):
    frame: str | None = None


class FrameStop(Request[FrameDetail], frozen=True):
    frame: str | None = None


class FrameNew(Request[FrameDetail], frozen=True):
    project: str | None = None
    title: str | None = None
    provider: str | None = None
    worktree: bool = False
    here: bool = False


class FrameMove(Request[FrameDetail], frozen=True):
    view: str
    frame: str | None = None


class FrameRename(Request[FrameDetail], frozen=True):
    title: str
    frame: str | None = None


class FrameResult(Request[ResultInfo], frozen=True):
    """Reading a child's result also marks it read on its parent."""

    frame: str | None = None


class FrameWait(Request[WaitInfo], frozen=True):
    frame: str | None = None
    timeout: float | None = None
