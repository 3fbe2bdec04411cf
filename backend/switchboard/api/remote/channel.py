"""One ssh session with a host's bridge, which carries any number of requests at once."""

import asyncio
import itertools
import os
import signal
from asyncio.subprocess import PIPE, Process
from collections.abc import AsyncGenerator
from contextlib import suppress
from tempfile import TemporaryFile

from switchboard.api.remote import framing, problems
from switchboard.api.remote.ssh import Ssh
from switchboard.model.callers import Environment
from switchboard.model.hosts import OtherHost
from switchboard.version import VERSION

_GREETING_PATIENCE = 30


class Dropped(Exception):
    """The session ended before the request did."""


class Channel:
    def __init__(self, process: Process) -> None:
        assert process.stdin and process.stdout
        self._process = process
        self._writer = process.stdin
        self._numbers = itertools.count(1)
        self._waiting: dict[int, asyncio.Queue[bytes | Dropped | None]] = {}
        self.open = True
        self._reading = asyncio.create_task(self._read(process.stdout))

    async def replies(self, request: bytes) -> AsyncGenerator[bytes]:
        """Each reply line, until the other backend hangs up. Closing this hangs up on it."""
        if not self.open:
            raise Dropped
        number = next(self._numbers)
        queue = self._waiting[number] = asyncio.Queue()
        self._writer.write(framing.framed(number, request))
        try:
            while reply := await queue.get():
                if isinstance(reply, Dropped):
                    raise reply
                yield reply
        finally:
            if self._waiting.pop(number, None) and self.open:
                self._writer.write(framing.framed(number))

    def close(self) -> None:
        self.open = False
        _end(self._process)
        for queue in self._waiting.values():
            queue.put_nowait(Dropped())

    async def _read(self, reader: asyncio.StreamReader) -> None:
        with suppress(OSError, ValueError):  # the latter is a line past the limit
            while line := await reader.readline():
                if (frame := framing.unframed(line)) and (queue := self._waiting.get(frame[0])):
                    queue.put_nowait(frame[1])
                    if frame[1] is None:
                        del self._waiting[frame[0]]
        self.close()


async def dial(other: OtherHost, ssh: Ssh, variables: Environment) -> Channel:
    """Raises a `Problem`. With no terminal and no askpass, not even a jump host can ask."""
    with TemporaryFile() as said:
        try:
            process = await asyncio.create_subprocess_exec(
                *ssh.bridge(),
                stdin=PIPE,
                stdout=PIPE,
                stderr=said,
                env=variables | {"SSH_ASKPASS_REQUIRE": "never"},
                cwd=os.path.expanduser("~") if os.path.isdir(os.path.expanduser("~")) else "/",
                start_new_session=True,
                limit=framing.LONGEST_LINE,
            )
        except OSError as error:
            raise problems.no_ssh(ssh, error) from None
        try:
            async with asyncio.timeout(_GREETING_PATIENCE):
                if (version := await _greeting(process)) is None:
                    _end(process, signalled=False)
                    status = await process.wait()
                    said.seek(max(0, said.seek(0, os.SEEK_END) - 4096))
                    words = said.read().decode(errors="replace")
                    raise problems.of_exit(other, ssh, status, words)
            if version.split(".")[:2] != VERSION.split(".")[:2]:
                raise problems.other_version(version)
        except BaseException as error:
            _end(process)
            if not ssh.shared:  # ssh leaves its ProxyCommand behind when it gives up
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGTERM)
            if isinstance(error, TimeoutError | ValueError):
                raise problems.silent(ssh) from None
            raise
    return Channel(process)


async def _greeting(process: Process) -> str | None:
    """The bridge's version. Whatever the login prints before it is passed over."""
    assert process.stdout
    while line := await process.stdout.readline():
        _, found, version = line.partition(framing.GREETING)
        if found:
            return version.decode(errors="replace").strip()
    return None


def _end(process: Process, *, signalled: bool = True) -> None:
    assert process.stdin
    process.stdin.close()
    if signalled and process.returncode is None:
        with suppress(ProcessLookupError):
            os.kill(process.pid, signal.SIGTERM)  # `terminate` would reap it behind asyncio's back
