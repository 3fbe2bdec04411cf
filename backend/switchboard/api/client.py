"""The typed client."""

import os
import time
from collections.abc import Iterator
from contextlib import closing

from switchboard.api.connection import Connection, this_shell
from switchboard.api.requests import Request, T
from switchboard.api.requests.backend import GetStatus, Watch
from switchboard.api.requests.frames import FrameNew, FrameResult, FrameShow, FrameWait
from switchboard.api.requests.record import FrameLog, Hit, LogItem, Search
from switchboard.api.requests.tasks import PromptSend
from switchboard.api.wire import FrameDetail, PromptInfo, ResultInfo, Status, WaitInfo
from switchboard.errors import SwitchboardError
from switchboard.paths import Paths

_RESTART_PAUSE = 0.1


class Client:
    """Talks to the backend of `home` (default: this user's), and starts it if need be.

    Each call has a connection of its own, so threads can share a client. Agents that it starts get
    this process's environment. A refusal raises a `SwitchboardError`.
    """

    def __init__(self, home: str | None = None, *, host: str | None = None) -> None:
        self.paths = Paths(home)
        self.host = host

    def call(self, request: Request[T], *, request_id: str | None = None) -> T:
        """The answer to any request. One that is repeated with its id takes effect once."""
        with closing(self._send(request, request_id)) as connection:
            return request.answer(connection.reply())

    def status(self) -> Status:
        return self.call(GetStatus())

    def watch(self) -> Iterator[Status]:
        """The status now, and after every change."""
        with closing(self._send(request := Watch(), None)) as connection:
            while True:
                yield request.answer(connection.reply())

    def frame(self, frame: str) -> FrameDetail:
        return self.call(FrameShow(frame=frame))

    def new(
        self, project: str, title: str, *, provider: str | None = None, worktree: bool = False
    ) -> FrameDetail:
        """Start another agent in the project."""
        request = FrameNew(project=project, title=title, provider=provider, worktree=worktree)
        return self.call(request)

    def send(self, frame: str, text: str) -> PromptInfo:
        """Queue a prompt."""
        return self.call(PromptSend(frame=frame, text=text))

    def wait(self, frame: str, timeout: float | None = None) -> WaitInfo:
        """Until no turn runs and no prompt is queued. It outlasts a crash of the backend."""
        began = time.monotonic()
        while True:
            left = timeout and max(0.0, timeout - (time.monotonic() - began))
            try:
                return self.call(FrameWait(frame=frame, timeout=left))
            except SwitchboardError as error:
                if error.code != "backend_lost" or os.path.exists(self.paths.stopped):
                    raise
            time.sleep(_RESTART_PAUSE)

    def ask(self, frame: str, text: str, timeout: float | None = None) -> WaitInfo:
        """Queue a prompt, and wait."""
        return self.wait(self.send(frame, text).frame, timeout)

    def result(self, frame: str) -> ResultInfo:
        return self.call(FrameResult(frame=frame))

    def log(self, frame: str, *, after: int = 0, last: int | None = None) -> list[LogItem]:
        return self.call(FrameLog(frame=frame, after=after, last=last))

    def search(self, text: str, *, project: str | None = None, limit: int = 50) -> list[Hit]:
        return self.call(Search(text=text, project=project, limit=limit))

    def _send(self, request: Request[T], request_id: str | None) -> Connection:
        return Connection(self.paths, request.line(this_shell(), request_id, self.host))
