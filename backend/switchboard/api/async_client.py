"""The typed client, for programs with an event loop."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager, closing, suppress

from switchboard.api import connection
from switchboard.api.connection import UNLESS_STOPPED, Start
from switchboard.api.requests import Request, T
from switchboard.api.requests.backend import Watch
from switchboard.api.wire import Status
from switchboard.errors import SwitchboardError
from switchboard.paths import Paths

_LONGEST_REPLY = 1 << 30
_LONGEST_PAUSE = 2.0


class AsyncClient:
    """`view` is the view that this program is part of. With `login`, agents that it starts get a
    login shell's environment."""

    def __init__(
        self, home: str | None = None, *, view: str | None = None, login: bool = False
    ) -> None:
        self.paths = Paths(home)
        self._view = view
        self._caller: dict[str, object] = {"view": view} if view else connection.this_shell()
        if login:
            self._caller = {"login": True, "session": self._caller.get("environment")}

    async def call(
        self,
        request: Request[T],
        *,
        request_id: str | None = None,
        host: str | None = None,
        start: Start = True,
    ) -> T:
        async with self._sent(request.line(self._caller, request_id, host), start) as (reply, _):
            return request.answer(connection.value_of(reply))

    async def answers(self, request: Request[T], *, start: Start = True) -> AsyncIterator[T]:
        """For a request that is answered many times. It ends only with an error."""
        async with self._sent(request.line(self._caller), start) as (reply, reader):
            while True:
                yield request.answer(connection.value_of(reply))
                reply = await _read_line(reader)

    async def lines(self, request: bytes, *, start: Start) -> AsyncGenerator[bytes]:
        """The replies to a request, all as they are on the wire, until the backend hangs up."""
        async with self._sent(request, start) as (reply, reader):
            while reply.endswith(b"\n"):
                yield reply
                reply = await _read_line(reader)

    async def watch(self) -> AsyncIterator[Status | SwitchboardError]:
        """The status now and after every change, for ever. While the backend is away, the reason.

        A backend that has died is started again; one that was stopped is waited for.
        """
        request, pause = Watch(view=self._view), 0.02
        while True:
            try:
                async for status in self.answers(request, start=UNLESS_STOPPED):
                    yield status
                    pause = 0.02
            except SwitchboardError as error:
                yield error
            await asyncio.sleep(pause := min(pause * 2, _LONGEST_PAUSE))

    @asynccontextmanager
    async def _sent(
        self, line: bytes, start: Start
    ) -> AsyncIterator[tuple[bytes, asyncio.StreamReader]]:
        """The first reply, and where others come. Leaving, even by cancellation, hangs up."""
        for again in (False, True):
            reader, writer = await self._connect(start)
            with closing(writer):
                writer.write(line)
                try:
                    reply = await self._first_reply(reader)
                except OSError:  # a reset: the backend died without reading the request
                    if not again:
                        continue
                    reply = b""
                if again or not reply.startswith(connection.LEAVING):
                    yield reply, reader
                    return
                await _read_line(reader)  # the end of the old backend
                start = reply.startswith(connection.OUTDATED) or start

    async def _first_reply(self, reader: asyncio.StreamReader) -> bytes:
        with suppress(TimeoutError):
            async with asyncio.timeout(connection.DOUBT_AFTER):
                return await reader.readline()
        await asyncio.to_thread(connection.check_answering, self.paths)
        return await reader.readline()

    async def _connect(self, start: Start) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        try:
            address = self.paths.socket(connection.SOCKET)
            return await asyncio.open_unix_connection(address, limit=_LONGEST_REPLY)
        except OSError:
            if start is False:
                raise connection.not_running() from None
        await asyncio.to_thread(connection.bring_up, self.paths, start)
        return await self._connect(False)


async def _read_line(reader: asyncio.StreamReader) -> bytes:
    try:
        return await reader.readline()
    except OSError:
        return b""
