"""The typed client."""

from collections.abc import Iterator
from contextlib import closing

from switchboard.api.connection import Connection, this_shell
from switchboard.api.requests import Request, T
from switchboard.api.requests.backend import Watch
from switchboard.api.wire import Status
from switchboard.paths import Paths


class Client:
    """Talks to the backend of `home` (default: this user's), and starts it if need be."""

    def __init__(self, home: str | None = None, *, host: str | None = None) -> None:
        self.paths = Paths(home)
        self.host = host

    def call(self, request: Request[T], *, request_id: str | None = None) -> T:
        """The answer to `request`. Raises a `SwitchboardError` if it is refused."""
        with closing(self._send(request, request_id)) as connection:
            return request.answer(connection.reply())

    def watch(self) -> Iterator[Status]:
        """The status now, and after every change."""
        with closing(self._send(request := Watch(), None)) as connection:
            while True:
                yield request.answer(connection.reply())

    def _send(self, request: Request[T], request_id: str | None) -> Connection:
        return Connection(self.paths, request.line(this_shell(), request_id, self.host))
