"""One lasting control-mode connection to a tmux server."""

import asyncio
import sys
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from switchboard.errors import SwitchboardError, TimedOut
from switchboard.terminal.commands import Command, line

_PATIENCE = 5.0
_LONGEST_LINE = 1 << 24


class Refused(SwitchboardError):
    """tmux ran a command, and it failed."""

    def __init__(self, reason: str) -> None:
        super().__init__("tmux_failed", f"tmux said: {reason}.", "Run `swbctl doctor`.")


class Gone(SwitchboardError):
    def __init__(self) -> None:
        super().__init__("tmux_gone", "The tmux server has gone.", "Try again.")


@dataclass
class _Asked:
    marker: str  # printed after the list, since a list answers with any number of blocks
    answer: asyncio.Future[list[str] | SwitchboardError]
    lines: list[str] = field(default_factory=list)
    error: Refused | None = None
    overdue: bool = False


class Control:
    """`notified` gets each notification; then `%exit`, once the connection is over."""

    def __init__(self, process: asyncio.subprocess.Process, notified: Callable[[str], None]):
        self._process = process
        self._notified = notified
        self._asked: deque[_Asked] = deque()
        self._count = 0
        self.open = True
        self._reader = asyncio.create_task(self._read())

    @classmethod
    async def attach(
        cls, tmux: list[str], session: str, notified: Callable[[str], None]
    ) -> "Control":
        flags = "no-output,ignore-size"
        process = await asyncio.create_subprocess_exec(
            *(*tmux, "-u", "-N", "-C", "attach-session", "-E", "-f", flags, "-t", session),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.DEVNULL,
            limit=_LONGEST_LINE,
        )
        return cls(process, notified)

    @property
    def pid(self) -> int:
        return self._process.pid

    async def run(self, *commands: Command) -> list[str]:
        """The lines that a command list prints."""
        if not self.open:
            raise Gone
        if self._asked and self._asked[0].overdue:
            raise _stalled()
        self._count += 1
        asked = _Asked(f"done {self.pid} {self._count}", asyncio.get_running_loop().create_future())
        self._asked.append(asked)
        text = f"{line(commands)}\ndisplay-message -p '{asked.marker}'\n"
        assert self._process.stdin
        self._process.stdin.write(text.encode(errors="surrogateescape"))
        if not (await asyncio.wait([asked.answer], timeout=_PATIENCE))[0]:
            asked.overdue = True
            raise _stalled()
        sys.audit("switchboard.step", f"tmux {commands[0][0]}")
        if isinstance(answer := asked.answer.result(), SwitchboardError):
            raise answer
        return answer

    def close(self) -> None:
        self._notified = lambda _: None
        with suppress(ProcessLookupError):
            self._process.terminate()

    async def _read(self) -> None:
        assert self._process.stdout
        guard, block = "", list[str]()
        async for raw in self._process.stdout:
            text = raw.decode(errors="replace").removesuffix("\n")
            word, _, rest = text.partition(" ")
            if guard and rest == guard and word in ("%end", "%error"):
                if guard.endswith(" 1") and self._asked:  # the others answer hooks, not us
                    self._take(block, failed=word == "%error")
                guard, block = "", []
            elif guard:
                block.append(text)
            elif word == "%begin":
                guard = rest
            elif word == "%exit":
                break
            else:
                self._notified(text)
        self.open = False
        for asked in self._asked:
            asked.answer.set_result(Gone())
        self._notified("%exit")
        await self._process.communicate(b"")

    def _take(self, block: list[str], *, failed: bool) -> None:
        asked = self._asked[0]
        if block == [asked.marker]:
            self._asked.popleft().answer.set_result(asked.error or asked.lines)
            if asked.overdue:
                self._notified("%late")
        elif failed:
            asked.error = Refused(" ".join(block))
        else:
            asked.lines += block


def _stalled() -> TimedOut:
    return TimedOut(
        "tmux_stalled",
        "The tmux server is not answering.",
        "If it was suspended, send it SIGCONT. Switchboard carries on when it answers.",
    )
