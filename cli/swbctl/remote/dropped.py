"""What a terminal shows between a dropped link and the return of its host."""

import asyncio
import os
import termios
from collections.abc import Iterator
from contextlib import contextmanager

from swbctl import output
from switchboard.api.async_client import AsyncClient
from switchboard.api.connection import UNLESS_STOPPED, Start
from switchboard.api.requests.hosts import VisitRoute
from switchboard.errors import SwitchboardError
from switchboard.model.hosts import Visit
from switchboard.text import one_line

_STDIN, _LOCAL_MODES = 0, 3
# The remote tmux could not undo these: mouse, focus and paste reports, keys, cursor, margins.
_RESET = (
    "\x18\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?1006l\x1b[?1004l\x1b[?2004l\x1b[?2026l"
    "\x1b[>4;0m\x1b[?1l\x1b>\x1b[?25h\x1b[0m\x1b(B\x1b7\x1b[r\x1b8"
)
_TAKE_SCREEN, _CLEAR, _LEAVE_SCREEN = "\x1b[?1049l\x1b[?1049h", "\x1b[H\x1b[2J", "\x1b[?1049l"


def sit_out(word: str) -> tuple[list[str], bool]:
    """The ssh command to run next, and whether the user asked for it. Ctrl+C gives up."""
    with _screen():
        return asyncio.run(_wait(Visit.from_word(word)))


@contextmanager
def _screen() -> Iterator[None]:
    """What is typed meanwhile is dropped: the second half of a prompt must not be submitted."""
    modes, unechoed = termios.tcgetattr(_STDIN), termios.tcgetattr(_STDIN)
    unechoed[_LOCAL_MODES] &= ~termios.ECHO
    termios.tcsetattr(_STDIN, termios.TCSAFLUSH, unechoed)
    output.text(_RESET + _TAKE_SCREEN)
    try:
        yield
    finally:
        output.text(_LEAVE_SCREEN)
        termios.tcsetattr(_STDIN, termios.TCSAFLUSH, modes)


async def _wait(visit: Visit) -> tuple[list[str], bool]:
    client, loop = AsyncClient(), asyncio.get_running_loop()
    entered = asyncio.Event()
    loop.add_reader(_STDIN, entered.set)
    _draw(visit, "")
    explaining = asyncio.create_task(_explain(client, visit))
    back, asked = asyncio.create_task(_route(client, visit)), asyncio.create_task(entered.wait())
    await asyncio.wait([back, asked], return_when=asyncio.FIRST_COMPLETED)
    loop.remove_reader(_STDIN)
    explaining.cancel()
    if back.done():
        return back.result(), False
    if not os.read(_STDIN, 1 << 16):
        raise KeyboardInterrupt
    return await client.call(VisitRoute(visit)), True


async def _route(client: AsyncClient, visit: Visit) -> list[str]:
    start: Start = True
    while True:
        try:
            return await client.call(VisitRoute(visit, wait=True), start=start)
        except SwitchboardError as error:
            if error.code != "backend_lost":
                raise
        start = UNLESS_STOPPED


async def _explain(client: AsyncClient, visit: Visit) -> None:
    shown = ""
    async for status in client.watch():
        hosts = [] if isinstance(status, SwitchboardError) else status.hosts
        reason = next((host.problem for host in hosts if host.name == visit.host), None)
        if reason and reason != shown:
            _draw(visit, shown := reason)


def _draw(visit: Visit, reason: str) -> None:
    lines = [
        f"The link to {visit.host} dropped. Its agents keep running.",
        one_line(reason),
        "",
        "This terminal reattaches by itself.",
        f"Enter tries now, and lets ssh ask. Ctrl+C {'goes back' if visit.origin else 'gives up'}.",
    ]
    output.text(_CLEAR + "".join(f"\n  {line}" for line in lines) + "\n")
