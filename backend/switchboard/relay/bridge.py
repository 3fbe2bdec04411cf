"""The backend's ends of the pipes by which an agent in a container reaches its tools.

They are pipes and not a socket so that an image needs no client for one: `sh` and `cat` will do.
"""

import asyncio
import io
import logging
import os
import re
import stat
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from switchboard import limits
from switchboard.relay.folder import LaunchFolder

log = logging.getLogger(__name__)

Answer = Callable[[bytes], Awaitable[bytes | None]]

_SCRIPT = "tools.sh"
_PIPE = re.compile(r"(tools-\d{1,9})\.open")
_MOST_CLIENTS = 32  # a provider may start one for each sub-agent
_MOST_CALLS = 64


class _Cancelled(Struct, rename="camel"):
    request_id: str | int | None = None


class _Message(Struct):
    id: str | int | None = None
    method: str = ""
    params: _Cancelled | None = None


def files() -> dict[str, str]:
    return {_SCRIPT: Path(__file__).with_name(_SCRIPT).read_text("utf-8")}


def command(folder: LaunchFolder) -> tuple[str, ...]:
    """An MCP server on standard input and output."""
    return "/bin/sh", folder.file(_SCRIPT)


class Bridge:
    def __init__(self, folder: str, answer: Answer) -> None:
        self._folder = folder
        self._answer = answer
        self._clients: dict[str, asyncio.Task[None]] = {}

    def look(self) -> None:
        """Serve any pipes that are new."""
        names: set[str] = set()
        with suppress(OSError):
            names = {found[1] for found in map(_PIPE.fullmatch, os.listdir(self._folder)) if found}
        self._clients = {name: task for name, task in self._clients.items() if not task.done()}
        for name in sorted(names - self._clients.keys())[: _MOST_CLIENTS - len(self._clients)]:
            self._clients[name] = asyncio.create_task(self._serve(f"{self._folder}/{name}"))

    def close(self) -> None:
        while self._clients:
            self._clients.popitem()[1].cancel()

    async def _serve(self, pipes: str) -> None:
        loop, lines = asyncio.get_running_loop(), asyncio.StreamReader(limits.REQUEST_BYTES)
        calls: dict[object, asyncio.Task[None]] = {}
        ends: list[asyncio.BaseTransport] = []
        try:
            writing = _opened(f"{pipes}.out", os.O_WRONLY)  # refused if its script has ended
            out, _ = await loop.connect_write_pipe(asyncio.Protocol, writing)
            ends.append(out)
            reading, protocol = (
                _opened(f"{pipes}.in", os.O_RDONLY),
                asyncio.StreamReaderProtocol(lines),
            )
            ends.append((await loop.connect_read_pipe(lambda: protocol, reading))[0])
            while line := await _next_line(lines):
                calls = {key: call for key, call in calls.items() if not call.done()}
                self._take(line, calls, out)
        except OSError as error:
            log.info("A container's tools are not served: %s", error)
        finally:
            for call in calls.values():
                call.cancel()
            for end in ends:
                end.close()
        for suffix in (".open", ".in", ".out"):
            with suppress(OSError):
                os.unlink(pipes + suffix)

    def _take(
        self, line: bytes, calls: dict[object, asyncio.Task[None]], out: asyncio.WriteTransport
    ) -> None:
        async def call() -> None:
            if reply := await self._answer(line):
                out.write(reply.strip() + b"\n")

        try:
            message = msgspec.json.decode(line, type=_Message)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            return  # the end of a line whose start went to the last backend
        if message.method == "notifications/cancelled":
            if message.params and (cancelled := calls.get(message.params.request_id)):
                cancelled.cancel()
        elif len(calls) < _MOST_CALLS and out.get_write_buffer_size() < limits.REQUEST_BYTES:
            calls[object() if message.id is None else message.id] = asyncio.create_task(call())


async def _next_line(lines: asyncio.StreamReader) -> bytes:
    while True:
        with suppress(ValueError):  # it is over the limit, and has been dropped
            return await lines.readline()


def _opened(path: str, mode: int) -> io.FileIO:
    """The agent can put anything here: follow no link, and take nothing but a pipe."""
    file = io.FileIO(os.open(path, mode | os.O_NONBLOCK | os.O_NOFOLLOW), "r+")
    if not stat.S_ISFIFO(os.fstat(file.fileno()).st_mode):
        file.close()
        raise OSError(f"{path} is not a pipe")
    return file
