"""Requests that move work between frames, and the prompt queue."""

from switchboard.api.requests import Request
from switchboard.api.wire import ClaimInfo, FrameDetail, PromptInfo


class TaskPush(Request[FrameDetail], frozen=True):
    """Answered with the child."""

    title: str
    brief: str
    frame: str | None = None
    provider: str | None = None
    background: bool = False
    container: bool = False
    worktree: bool = False
    base: str | None = None
    branch: str | None = None


class TaskComplete(Request[FrameDetail], frozen=True):
    summary: str
    next_action: str = ""
    frame: str | None = None


class TaskBack(Request[FrameDetail], frozen=True):
    """Answered with the parent."""

    frame: str | None = None
    confirm: bool = False


class TaskContinue(Request[FrameDetail], frozen=True):
    frame: str | None = None
    confirm: bool = False


class TaskClose(Request[FrameDetail], frozen=True):
    frame: str | None = None
    confirm: bool = False
    recursive: bool = False


class TaskCancel(Request[FrameDetail], frozen=True):
    """Answered with the frame that had prepared the move."""

    frame: str | None = None


class TaskClaim(Request[ClaimInfo], frozen=True):
    frame: str | None = None


class TaskReport(Request[FrameDetail], frozen=True):
    summary: str
    frame: str | None = None


class PromptSend(Request[PromptInfo], frozen=True):
    text: str
    frame: str | None = None


class PromptList(Request[list[PromptInfo]], frozen=True):
    frame: str | None = None


class PromptDrop(Request[PromptInfo], frozen=True):
    id: str
    frame: str | None = None


class PromptClear(Request[list[PromptInfo]], frozen=True):
    """Answered with what was dropped."""

    frame: str | None = None
