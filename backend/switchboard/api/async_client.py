"""The typed client, for programs with an event loop."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import closing

from switchboard.api import connection
from switchboard.api.requests import Request, T
from switchboard.api.requests.backend import Watch
from switchboard.api.starting import start_backend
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
        self._caller: dict[str, object] = (
            {"view": view, "login": login} if view or login else connection.this_shell()
        )

    async def call(
        self, request: Request[T], *, request_id: str | None = None, host: str | None = None
    ) -> T:
        line = request.line(self._caller, request_id, host)
        reply, _, writer = await self._send(line, start=True)
        writer.close()
        return request.answer(connection.value_of(reply))

    async def watch(self) -> AsyncIterator[Status | SwitchboardError]:
        """The status now and after every change, for ever. While the backend is away, the reason.

        A backend that has died is started again; one that was stopped is waited for.
        """
        request, pause = Watch(view=self._view), 0.02
        while True:
            try:
                start = not os.path.exists(self.paths.stopped)
                reply, reader, writer = await self._send(request.line(self._caller), start=start)
                with closing(writer):
                    while True:
                        yield request.answer(connection.value_of(reply))
                        reply, pause = await _read_line(reader), 0.02
            except SwitchboardError as error:
                yield error
            await asyncio.sleep(pause := min(pause * 2, _LONGEST_PAUSE))

    async def _send(
        self, line: bytes, *, start: bool
    ) -> tuple[bytes, asyncio.StreamReader, asyncio.StreamWriter]:
        reader, writer = await self._connect(start)
        writer.write(line)
        if not (reply := await _read_line(reader)).startswith(connection.OUTDATED):
            return reply, reader, writer
        await _read_line(reader)
        writer.close()
        reader, writer = await self._connect(True)
        writer.write(line)
        return await _read_line(reader), reader, writer

    async def _connect(self, start: bool) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        try:
            address = self.paths.socket(connection.SOCKET)
            return await asyncio.open_unix_connection(address, limit=_LONGEST_REPLY)
        except OSError:
            if not start:
                raise connection.not_running() from None
        await asyncio.to_thread(
            start_backend, self.paths, lambda: connection.dial(self.paths) is not None
        )
        return await self._connect(False)


async def _read_line(reader: asyncio.StreamReader) -> bytes:
    try:
        return await reader.readline()
    except OSError:
        return b""
