"""The private tmux server: starts it, sets it up, and stays connected to it."""

import asyncio
import errno
import logging
import os
import re
import shutil
import signal
import socket
from collections.abc import Callable
from contextlib import suppress
from uuid import uuid4

from switchboard import processes
from switchboard.config.schema import Config
from switchboard.errors import SwitchboardError
from switchboard.paths import Paths
from switchboard.terminal import keys, options, signals
from switchboard.terminal.commands import Command
from switchboard.terminal.control import Control, Gone, Refused
from switchboard.terminal.signals import HOLDING, Signal, SignalKind

log = logging.getLogger(__name__)

_OLDEST = 3, 2
_CONF_PATIENCE = 10
_REMINDERS = 0.1, 1.0  # seconds after a process's end, by when tmux has closed its pane
_START_PAUSES = 0, 0.1, 0.5, 2  # a server that is ending still has the socket, and turns us away
# It blocks while a backend holds the pipe, and starts another when that one dies.
_KEEPER = 'while [ -p "$0/alive" ]; do read -r _ <"$0/alive"; /bin/sh "$0/revive"; done'
# All else that the backend happened to start with is kept out of tmux.
_KEPT = re.compile(
    r"HOME|PATH|USER|LOGNAME|SHELL|LANG|TMPDIR|TZ|DISPLAY|WAYLAND_DISPLAY|DBUS_SESSION_BUS_ADDRESS"
    r"|(LC_|XDG_|TERMINFO|PYTHON|SWITCHBOARD_|TMUX_PLUGIN).*"
)
_NOTIFICATIONS = {
    "%client-session-changed": SignalKind.CLIENTS,
    "%client-detached": SignalKind.CLIENTS,
    "%sessions-changed": SignalKind.SERVER,
    "%late": SignalKind.SERVER,
    "%exit": SignalKind.SERVER,
}


class Server:
    def __init__(self, paths: Paths) -> None:
        self._paths = paths
        self._control: Control | None = None
        self._inbox: asyncio.Task[None] | None = None
        self._rung = False
        self._awaited: set[int] = set()
        self.program = shutil.which("tmux")
        self.generation: str | None = None  # None while there is no server
        self.pid = 0
        self.configured: Config | None = None
        self.on_signal: Callable[[Signal], None] = lambda _: None

    @property
    def socket(self) -> str:
        return self._paths.socket("tmux")

    @property
    def command(self) -> list[str]:
        return [self.program or "tmux", "-S", self.socket]

    @property
    def connected(self) -> bool:
        return bool(self._control and self._control.open and self.generation)

    async def run(self, *commands: Command) -> list[str]:
        if not self._control:
            raise Gone
        return await self._control.run(*commands)

    async def connect(self) -> bool:
        """Join the server, if there is one."""
        if self.connected:
            return True
        if not (self._control and self._control.open):
            self.generation = self.configured = None
            if not os.path.exists(self.socket) or not self.program:
                return False
            self._control = await Control.attach(self.command, f"={HOLDING}", self._notified)
        try:
            about = ("display-message", "-p", "#{pid},#{version},#{@swb_generation}")
            pid, version, generation = (await self.run(about, *signals.TAKE))[0].split(",")
            _check_version(version)
            self.pid = int(pid)
            await self._end_stale_clients(self._control)
            self.generation = generation or await self._set_up()
        except (Gone, Refused):
            return await self._restore_holding()
        return True

    async def ensure(self, path: str | None = None) -> None:
        """Join the server, or start one. `path` is another place to look for tmux."""
        self.program = self.program or shutil.which("tmux", path=path) or shutil.which("tmux")
        if not self.program:
            raise SwitchboardError(
                "no_tmux", "tmux is not installed.", "Install tmux 3.2 or later, and try again."
            )
        if await self.connect():
            return
        for pause in _START_PAUSES:
            await asyncio.sleep(pause)
            complaint = await asyncio.to_thread(self._open_holding)
            if await self.connect():
                return
        raise Refused(complaint or "the server would not start")

    async def configure(self, config: Config) -> None:
        hooks = await self.run(("show-hooks", "-g"), ("show-hooks", "-gw"))
        await self.run(
            *options.overrides(hooks),
            ("set-option", "-g", "window-size", config.view.window_size),
            *keys.bindings(await self.run(("list-keys",)), config),
        )
        self.configured = config

    async def prefix(self) -> str:
        return (await self.run(("show-options", "-gv", "prefix")))[0] if self.connected else "C-b"

    async def kill(self) -> None:
        with suppress(Gone):
            await self.run(("kill-server",))

    def reap(self) -> None:
        """tmux can miss a child's end: utempter takes the signal while it closes the pane."""
        if self.connected:
            os.kill(self.pid, signal.SIGCHLD)

    def reap_after(self, pid: int) -> None:
        """See that tmux learns of this pane process's end, since only then does it tell us."""

        def remind() -> None:
            with suppress(ProcessLookupError):
                self.reap()

        def ended() -> None:
            self._awaited.discard(pid)
            for pause in _REMINDERS:
                asyncio.get_running_loop().call_later(pause, remind)

        if pid not in self._awaited:
            self._awaited.add(pid)
            processes.on_exit(pid, ended)

    def restore_socket(self, pid: int | None = None) -> None:
        """Have the server, ours or the one with this id, make its socket again if that is gone."""
        pid = pid or (self.pid if self.connected else None)
        if pid and not os.path.exists(self.socket):
            os.kill(pid, signal.SIGUSR1)

    async def abandon(self, *last: Command) -> None:
        """Run these commands, which may end the connection, and forget the server."""
        with suppress(Gone, Refused):
            await self.run(*last)
        self.close()

    def close(self) -> None:
        if self._control:
            self._control.close()
        self._control = self.generation = None

    async def _end_stale_clients(self, own: Control) -> None:
        """A dead backend's client waits for ever to deliver its output, and then so does
        `kill-server`, while no new server can have the socket."""
        only_control = "#{?client_control_mode,#{client_pid},}"
        found = await self.run(("list-clients", "-t", f"={HOLDING}", "-F", only_control))
        for pid in set(map(int, filter(None, found))) - {own.pid}:
            with suppress(OSError):
                os.kill(pid, signal.SIGKILL)

    def _open_holding(self, *flags: str) -> str:
        import libtmux

        server = libtmux.Server(
            socket_path=self.socket, config_file=os.devnull, tmux_bin=self.program
        )
        keeper = ("/bin/sh", "-c", _KEEPER, self._paths.run)
        made = server.cmd(*flags, "new-session", "-d", "-s", HOLDING, "-n", signals.BELL, *keeper)
        return " ".join(made.stderr)

    async def _restore_holding(self) -> bool:
        """A server that has lost holding still has views, and agents in them."""
        self.close()
        if self._has_ended():
            return False
        complaint = await asyncio.to_thread(self._open_holding, "-N")
        return not complaint and await self.connect()

    def _has_ended(self) -> bool:
        """It leaves its socket behind. Finding that out from libtmux would cost its import."""
        with socket.socket(socket.AF_UNIX) as probe:
            probe.setblocking(False)
            return probe.connect_ex(self.socket) == errno.ECONNREFUSED

    async def _set_up(self) -> str:
        """Read the user's tmux.conf. The generation is written last, to show that it is done."""
        await self.run(*options.defaults())
        if conf := _users_conf():
            await self._source(conf)
        variables = await self.run(("show-environment", "-g"))
        names = {variable.partition("=")[0] for variable in variables} & set(os.environ)
        generation = str(uuid4())
        await self.run(
            *options.overrides(await self.run(("show-hooks", "-g"), ("show-hooks", "-gw"))),
            *(
                ("set-environment", "-gu", "--", name)
                for name in names
                if not _KEPT.fullmatch(name)
            ),
            ("set-environment", "-g", "PYTHONUTF8", "1"),
            ("set-environment", "-g", "PYTHONCOERCECLOCALE", "0"),
            ("set-option", "-t", f"={HOLDING}:", "key-table", "none"),
            ("set-option", "-g", "@swb_generation", generation),
        )
        return generation

    async def _source(self, conf: str) -> None:
        # By a client of its own, since a line there may switch, detach or block its client.
        process = await asyncio.create_subprocess_exec(
            *(*self.command, "source-file", re.sub(r"[\[*?\\]", r"\\\g<0>", conf)),
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.DEVNULL,
            stderr=asyncio.subprocess.DEVNULL,
        )
        try:
            if await asyncio.wait_for(process.wait(), _CONF_PATIENCE):
                log.warning("tmux found a fault in %s", conf)
        except TimeoutError:
            process.kill()
            log.warning("%s took over %s seconds", conf, _CONF_PATIENCE)

    def _notified(self, notification: str) -> None:
        word, name = notification.partition(" ")[0], notification.rpartition(" ")[2]
        if word == "%exit" and not self.generation:
            return  # a dead server's socket: hearing of that would only make us try it again
        if kind := _NOTIFICATIONS.get(word):
            self.on_signal(Signal(kind))
        elif word.endswith("window-renamed") and name != signals.BELL:
            if name != options.QUIET:
                self.on_signal(Signal(SignalKind.OUTPUT, name))
        elif word.endswith("window-renamed"):
            self._rung = True
            if not self._inbox or self._inbox.done():
                self._inbox = asyncio.create_task(self._read_inbox())

    async def _read_inbox(self) -> None:
        while self._rung and self.generation:
            self._rung = False
            with suppress(SwitchboardError):
                for posted in signals.parse(await self.run(*signals.TAKE)):
                    self.on_signal(posted)


def _users_conf() -> str | None:
    config = os.environ.get("XDG_CONFIG_HOME") or "~/.config"
    places = "~/.tmux.conf", f"{config}/tmux/tmux.conf", "~/.config/tmux/tmux.conf"
    return next(filter(os.path.isfile, map(os.path.expanduser, places)), None)


def _check_version(version: str) -> None:
    found = re.search(r"(\d+)\.(\d+)", version)
    if found and (int(found[1]), int(found[2])) < _OLDEST:
        raise SwitchboardError("old_tmux", f"tmux {version} is too old.", "Install 3.2 or later.")
