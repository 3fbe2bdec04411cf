"""Makes a view's tmux session look as its scene says, from whatever state it is in."""

import sys
import time
from pathlib import Path

from msgspec import Struct

from switchboard.config.keys import Action
from switchboard.model.views import Size
from switchboard.terminal import panes, sidebar
from switchboard.terminal.commands import Command, line, when
from switchboard.terminal.control import Refused
from switchboard.terminal.panes import Pane, Role
from switchboard.terminal.server import Server
from switchboard.terminal.signals import SignalKind, post
from switchboard.terminal.windows import Window, look, target

ROOMY = Size(160, 48)
_PLACEHOLDER = Path(__file__).with_name("placeholder.sh").read_text("utf-8")
_SIDEBAR_REST = 1.0  # seconds between restarts of one that keeps dying


class Stage(Struct, frozen=True):
    """The panes of a view."""

    pane: str | None
    placeholder: str  # the text in its stead
    fenced: bool
    sidebar: int  # its width, or 0
    look: tuple[str, ...] = ()  # NAME=value: how the attached terminal wants things drawn


class Scene(Struct, frozen=True):
    stage: Stage
    line: str  # the status line, with tmux's styles
    title: str


def _wording(view: str, before: Scene | None, scene: Scene) -> list[Command]:
    return [
        ("set-option", "-t", target(view), f"@swb_{name}", getattr(scene, name))
        for name in ("line", "title")
        if not before or getattr(before, name) != getattr(scene, name)
    ]


class Display:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._shown: dict[str, Scene] = {}
        self._panes: dict[str, str | None] = {}
        self._placeholders: dict[str, str] = {}
        self._sidebars: dict[str, tuple[float, tuple[str, ...]]] = {}  # last start, and its look
        self.sizes: dict[str, Size] = {}  # of the terminal that a view is being made for
        self.retry_in: float | None = None

    def doubt(self, view: str | None = None) -> None:
        """The view, or every view, may have been changed from outside."""
        self._shown = {each: s for each, s in self._shown.items() if view and each != view}

    def is_showing(self, pane: str) -> bool:
        return pane in self._panes.values()

    async def show(self, view: str, scene: Scene, *then: Command) -> None:
        """`then` runs in the same command list as the move."""
        if not then and self._shown.get(view) == scene:
            return
        before = self._shown.pop(view, None)
        commands: list[Command] = []
        whole = True
        if not before or before.stage != scene.stage:
            window, whole = await self._furnish(view, scene.stage)
            commands += await self._placing(view, window, scene.stage)
        commands += _wording(view, before, scene)
        if commands or then:
            await self._server.run(*commands, *then)
        self._panes[view] = scene.stage.pane
        if whole:
            self._shown[view] = scene

    async def reword(self, scenes: dict[str, Scene]) -> None:
        """Show in one command list those that differ only in words, as all do when one calls."""
        changed = {
            view: scene
            for view, scene in scenes.items()
            if (before := self._shown.get(view)) and before.stage == scene.stage and before != scene
        }
        commands = [
            command
            for view, scene in changed.items()
            for command in _wording(view, self._shown[view], scene)
        ]
        if commands:
            await self._server.run(*commands)
            self._shown |= {view: scene for view, scene in changed.items() if view in self._shown}

    async def slot_size(self, view: str | None) -> Size:
        """The size at which a pane would be shown."""
        window = await look(self._server, view) if view else None
        return window.slot.size if window and window.slot else ROOMY

    async def close(self, view: str) -> None:
        """End the session. Whatever runs in it goes back to holding first."""
        if await look(self._server, view):
            await self.show(view, Scene(Stage(None, "", False, 0), "", ""))
            await self._server.run(("kill-session", "-t", target(view)))
        self.doubt(view)

    async def _furnish(self, view: str, stage: Stage) -> tuple[Window, bool]:
        """Give the view its session, slot and sidebar. False if the sidebar has to wait."""
        for _ in range(8):
            window = await look(self._server, view)
            if not window:
                commands = self._opening(view)
            elif window.strangers and (window.slot or window.sidebar):
                commands = [("kill-pane", "-t", pane.id) for pane in window.strangers]
            elif not window.slot:
                commands = self._splitting(view, (window.sidebar or window.strangers[0]).id)
            elif not stage.sidebar and window.sidebar:
                commands = sidebar.closing(window)
            elif stage.sidebar and self._needs_sidebar(view, window, stage):
                started, _ = self._sidebars.get(view, (0.0, ()))
                died = window.sidebar and window.sidebar.dead
                if died and time.monotonic() < started + _SIDEBAR_REST:
                    self.retry_in = _SIDEBAR_REST
                    return window, False
                self._sidebars[view] = time.monotonic(), stage.look
                commands = sidebar.opening(window, navigator(view), stage.sidebar, stage.look)
            elif not (commands := sidebar.fitting(window, stage.sidebar)):
                if window.sidebar:
                    self._server.reap_after(window.sidebar.pid)
                return window, True
            await self._server.run(*commands)
        raise Refused("the view's window keeps changing")

    def _needs_sidebar(self, view: str, window: Window, stage: Stage) -> bool:
        if not window.sidebar:
            return window.width >= sidebar.LEAST_WINDOW
        _, look = self._sidebars.setdefault(view, (0.0, stage.look))
        return window.sidebar.dead or (look != stage.look and bool(look and stage.look))

    def _opening(self, view: str) -> list[Command]:
        size = self.sizes.get(view, ROOMY)
        self._placeholders[view] = ""
        shape = ("-x", size.columns, "-y", max(1, size.rows - 1))
        return [
            ("new-session", "-d", "-E", "-s", view, *shape, "-c", "/", *self._waiting(view, "")),
            ("resize-window", "-t", target(view), *shape),  # 3.2 has used the control client's
            ("set-option", "-wu", "-t", target(view), "window-size"),
            ("set-option", "-t", target(view), "@swb_view", view),
            ("set-option", "-p", "-t", target(view), "@swb_role", Role.PLACEHOLDER),
        ]

    def _splitting(self, view: str, beside: str) -> list[Command]:
        self._placeholders[view] = ""
        return [
            ("split-window", "-h", "-t", beside, "-c", "/", *self._waiting(view, "")),
            ("set-option", "-p", "-t", target(view), "@swb_role", Role.PLACEHOLDER),
            ("set-option", "-w", "-t", target(view), "@swb_shape", ""),
        ]

    async def _placing(self, view: str, window: Window, stage: Stage) -> list[Command]:
        slot = window.slot
        assert slot
        commands: list[Command] = []
        pane = stage.pane
        if not pane:
            waiting = self._waiting(view, stage.placeholder)
            if slot.role != Role.PLACEHOLDER:
                made = await panes.stage(self._server, waiting, slot.size, role=Role.PLACEHOLDER)
                pane = made.id
            elif slot.dead or self._placeholders.get(view) != stage.placeholder:
                commands.append(("respawn-pane", "-k", "-t", slot.id, *waiting))
            self._placeholders[view] = stage.placeholder
        if pane and pane != slot.id:
            commands += _swapping(pane, slot)
        return [*commands, ("select-pane", "-d" if stage.fenced else "-e", "-t", pane or slot.id)]

    def _waiting(self, view: str, text: str) -> list[str]:
        press = line(post(SignalKind.KEY, Action.START))
        start = [*self._server.command, "if-shell", "-F", "-t", target(view), "1", press]
        return ["/bin/sh", "-c", _PLACEHOLDER, "placeholder", text, *start]


def navigator(view: str) -> list[str]:
    return [sys.executable, "-P", "-m", "swbctl.navigator", "--view", view]


def _swapping(pane: str, slot: Pane) -> list[Command]:
    # The window that the slot's pane goes to gets its size, so that it has nothing to redraw.
    size = ("-x", slot.size.columns, "-y", slot.size.rows)
    leave = ("kill-pane",) if slot.role == Role.PLACEHOLDER else ("select-pane", "-d")
    return [
        when("#{?@swb_view,0,1}", pane, ("resize-window", "-t", pane, *size)),
        ("swap-pane", "-d", "-Z", "-s", pane, "-t", slot.id),
        (*leave, "-t", slot.id),
    ]
