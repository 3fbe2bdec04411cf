"""The scripted agent's own processes: hooks and shell commands."""

import asyncio
import os
import signal
from collections.abc import Coroutine
from contextlib import suppress
from subprocess import PIPE
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")
_running: set[asyncio.Task[Any]] = set()


class Output(NamedTuple):
    status: int
    out: str
    errors: str


def aside(work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
    """Start work that nobody awaits. The loop alone would not keep it alive."""
    _running.add(task := asyncio.create_task(work))
    task.add_done_callback(_running.discard)
    return task


async def shell(command: str, session: str, given: str = "") -> Output:
    """Run `command`. Cancelling ends it, with all that it started."""
    marks = {"CLAUDECODE": "1", "CLAUDE_PID": str(os.getpid()), "CLAUDE_CODE_SESSION_ID": session}
    process = await asyncio.create_subprocess_shell(
        command,
        stdin=PIPE,
        stdout=PIPE,
        stderr=PIPE,
        env=os.environ | marks,
        start_new_session=True,
    )
    try:
        out, errors = await process.communicate(given.encode())
    except asyncio.CancelledError:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        await process.wait()
        raise
    status = await process.wait()
    return Output(status, out.decode(errors="replace").strip(), errors.decode(errors="replace"))
