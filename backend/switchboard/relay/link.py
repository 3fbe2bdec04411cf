"""The backend's ends of one launch's pipes."""

import asyncio
import marshal
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from switchboard.model.callers import Environment
from switchboard.relay.folder import LaunchFolder

_TAKING_IN = 3.0  # for this long, a prompt waits a moment for the agent to take its tools in


class Link:
    def __init__(self, folder: LaunchFolder, nudged: Callable[[], object]) -> None:
        self.folder = folder
        self._nudged = nudged
        self._loop = asyncio.get_running_loop()
        self._pipes: dict[str, int] = {}
        self._openings: list[asyncio.TimerHandle] = []
        self._hold(folder.gate)
        if (nudge := self._hold(folder.nudge)) is not None:
            self._loop.add_reader(nudge, lambda: (os.read(nudge, 1 << 16), nudged()))

    def release(
        self, arguments: list[str], environment: Environment, checkout: str, port: int | None = None
    ) -> None:
        """Let the launcher run the agent, with a hold on the port of its tools."""
        unsent = bytearray(marshal.dumps((arguments, environment, checkout, port)))
        if (pipe := self._hold(self.folder.orders)) is None:
            return

        def send() -> None:
            with suppress(BlockingIOError):
                del unsent[: os.write(pipe, unsent)]
            if not unsent:
                self._loop.remove_writer(pipe)

        self._loop.add_writer(pipe, send)
        send()

    def open_gate(self, *, after: float) -> None:
        if self.folder.gate in self._pipes:
            self._openings.append(self._loop.call_later(after, self.open_gate_now))

    def keep_gate(self) -> None:
        """Call off every opening that has yet to come."""
        while self._openings:
            self._openings.pop().cancel()

    def open_gate_now(self) -> None:
        with suppress(FileNotFoundError):
            os.rename(self.folder.gate, just_opened := Path(f"{self.folder.gate}-opened"))
            self._loop.call_later(_TAKING_IN, lambda: just_opened.unlink(missing_ok=True))
            self._nudged()
        self._drop(self.folder.gate)

    def close(self) -> None:
        for path in list(self._pipes):
            self._drop(path)

    def _hold(self, path: str) -> int | None:
        # Opened for both reading and writing, a pipe never blocks and never reads as ended.
        with suppress(OSError):
            self._pipes[path] = os.open(path, os.O_RDWR | os.O_NONBLOCK | os.O_NOFOLLOW)
        return self._pipes.get(path)

    def _drop(self, path: str) -> None:
        if (pipe := self._pipes.pop(path, None)) is not None:
            self._loop.remove_reader(pipe)
            self._loop.remove_writer(pipe)
            os.close(pipe)


def launcher(folder: LaunchFolder) -> list[str]:
    """The command of a pane that waits for `Link.release`."""
    return [sys.executable, "-I", "-S", str(Path(__file__).with_name("launcher.py")), folder.orders]
