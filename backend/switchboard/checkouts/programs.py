"""Runs another program to its end, with no shell and no terminal."""

import asyncio
import os
import signal
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from subprocess import DEVNULL, PIPE, STDOUT
from tempfile import TemporaryFile
from typing import IO

from switchboard.text import printable

Environment = Mapping[str, str]
USER_COMMAND_SECONDS = 30 * 60
_LAST_WORDS_BYTES = 1500


@dataclass(frozen=True)
class Finished:
    status: int
    output: bytes
    errors: bytes

    @property
    def last_words(self) -> str:
        said = self.errors[-_LAST_WORDS_BYTES:].decode(errors="replace")
        return printable(said).strip() or f"exit status {self.status}"


async def run(
    command: Sequence[str],
    folder: str,
    environment: Environment,
    *,
    feed: bytes | None = None,
    into: IO[bytes] | None = None,
    source: IO[bytes] | None = None,
    merged: bool = False,
) -> Finished:
    """A program that cannot be started ends with 127, as in a shell."""
    try:
        process = await asyncio.create_subprocess_exec(
            *command,
            cwd=folder,
            env=environment,
            stdin=source or (DEVNULL if feed is None else PIPE),
            stdout=into or PIPE,
            stderr=STDOUT if merged else PIPE,
            start_new_session=True,
        )
    except OSError as error:
        return Finished(127, b"", os.fsencode(f"{error.filename or command[0]}: {error.strerror}"))
    try:
        output, errors = await process.communicate(feed)
    except asyncio.CancelledError:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGTERM)  # on which git removes its lock files
        raise
    sys.audit("switchboard.program", command)
    return Finished(await process.wait(), output or b"", errors or b"")


async def failure_of(command: Sequence[str], folder: str, environment: Environment) -> str | None:
    """Run the user's set-up or teardown command. If it fails, what it last said."""
    # Not a pipe: a server that the command leaves running would hold that open.
    with TemporaryFile() as log:
        try:
            async with asyncio.timeout(USER_COMMAND_SECONDS):
                finished = await run(command, folder, environment, into=log, merged=True)
        except TimeoutError:
            return f"it was stopped after {USER_COMMAND_SECONDS // 60} minutes"
        if not finished.status:
            return None
        log.seek(max(0, log.tell() - _LAST_WORDS_BYTES))
        return Finished(finished.status, b"", finished.errors + log.read()).last_words
