"""Raises a view's one window, or launches a terminal to be it."""

import asyncio
import os
import re
import subprocess
import sys
from tempfile import TemporaryFile

from switchboard import processes
from switchboard.api.async_client import AsyncClient
from switchboard.api.requests.windows import WindowInfo, WindowOpen, WindowRelease, WindowWait
from switchboard.api.wire import ViewInfo
from switchboard.errors import Blocked, SwitchboardError
from switchboard.model.windows import Presence, identity
from switchboard.text import one_line
from switchboard_desktop import desktops, session, sight, terminals

# A terminal can run its command a moment before its window shows, and end it a moment after.
_SECOND_LOOKS = 0.1, 0.4, 1.0
# The tray may have been started inside a view, and its terminals are not.
_NOT_PASSED_ON = re.compile(r"TMUX|TMUX_PANE|SWB_\w+")


class Windows:
    def __init__(self, client: AsyncClient) -> None:
        self._client = client
        self.desktop = desktops.current()

    async def show(self, view: ViewInfo, host: str | None) -> None:
        for pause in (*_SECOND_LOOKS, None):
            listed = await sight.windows(self.desktop)
            matches = sight.carrying(listed, view.id)
            window = await self._client.call(
                WindowOpen(view.id, view.name, str(session.name()), len(matches))
            )
            if window.presence is Presence.LEASED:
                return await self._launch(view, host, window)
            if window.presence is Presence.OPENING:
                return None
            matches = matches or sight.around(listed, window.pid)
            if len(matches) == 1 and await sight.activate(self.desktop, matches[0]):
                return None
            if pause is None or not self.desktop:
                break
            await asyncio.sleep(pause)
        raise Blocked(
            "already_open",
            f"View {view.name} is already open.",
            "Its window cannot be raised from here; switch to it yourself.",
        )

    async def _launch(self, view: ViewInfo, host: str | None, window: WindowInfo) -> None:
        lease = str(window.lease)
        try:
            await self._run_terminal(view, host, window, lease)
        except SwitchboardError:
            if await self._client.call(WindowRelease(lease)):
                raise

    async def _run_terminal(
        self, view: ViewInfo, host: str | None, window: WindowInfo, lease: str
    ) -> None:
        terminal = terminals.choose(window.terminal)
        # Some terminals are one server with its own environment, so the instance is spelt out.
        instance = [f"{name}={value}" for name, value in self._client.paths.variables().items()]
        occupant = [sys.executable, "-P", "-m", f"{__package__}.occupant", lease, view.id]
        inside = ["/usr/bin/env", *instance, *occupant, *([host] if host else [])]
        command = terminal.command(identity(view.id), inside)
        with TemporaryFile() as said:
            try:
                process = subprocess.Popen(
                    command,
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=said,
                    cwd=os.path.expanduser("~"),
                    env={k: v for k, v in os.environ.items() if not _NOT_PASSED_ON.fullmatch(k)},
                    start_new_session=True,
                )
            except OSError as error:
                raise _failed(command[0], view, str(error.strerror)) from None
            claimed = asyncio.ensure_future(self._client.call(WindowWait(lease)))

            def ended() -> None:
                if process.wait() or not terminal.detaches:
                    claimed.cancel()

            processes.on_exit(process.pid, ended)
            await asyncio.wait([claimed])
            if claimed.cancelled() or not claimed.result():
                said.seek(0)
                last_words = said.read(1 << 16).decode(errors="replace").strip().split("\n")[-1]
                raise _failed(command[0], view, one_line(last_words))


def _failed(program: str, view: ViewInfo, reason: str) -> SwitchboardError:
    return SwitchboardError(
        "terminal_failed",
        f"{program} did not open view {view.name}{reason and ': '}{reason.rstrip('.')}.",
        "Check `terminal` under [desktop] in the config, and click again.",
    )
