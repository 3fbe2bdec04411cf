"""Makes, looks at, types into and removes panes."""

import shlex
from enum import StrEnum
from uuid import uuid4

from msgspec import Struct

from switchboard.model.views import Capture, Size
from switchboard.terminal.commands import Command, when
from switchboard.terminal.control import Refused
from switchboard.terminal.options import LAST_SCREEN
from switchboard.terminal.server import Server
from switchboard.terminal.signals import HOLDING

_NEWEST = f"={HOLDING}:$"
_KEPT_LINES = 2000


class Role(StrEnum):
    AGENT = "agent"
    TRIAL = "trial"  # an agent that `doctor` is trying
    SHELL = "shell"
    SIDEBAR = "sidebar"
    PLACEHOLDER = "placeholder"


class Pane(Struct, frozen=True):
    id: str
    pid: int
    session: str  # its id
    view: str  # empty in holding
    held: bool
    role: str  # empty if it is not ours
    launch: str
    size: Size
    active: bool
    dead: bool
    exit: str  # how a dead one ended
    input_off: bool
    tty: str
    named: bool  # its session has the name of its view


_FORMAT = ",".join(
    f"#{{{name}}}"
    for name in (
        *("pane_id", "pane_pid", "session_id", "@swb_view", f"==:#{{session_name}},{HOLDING}"),
        *("@swb_role", "@swb_launch", "pane_width", "pane_height", "pane_active", "pane_dead"),
        *("pane_dead_status", "pane_dead_signal", "pane_input_off", "pane_tty"),
        "==:#{session_name},#{@swb_view}",
    )
)


def listing(*scope: str) -> Command:
    return "list-panes", *scope, "-F", _FORMAT


def parse(row: str) -> Pane:
    id_, pid, session, view, held, role, launch, columns, rows, *rest = row.split(",")
    active, dead, status, signal, off, tty, named = rest
    ended = f"status {status}" if status else f"signal {signal}" if signal else ""
    return Pane(
        *(id_, int(pid), session, view, held == "1", role, launch, Size(int(columns), int(rows))),
        *(active == "1", dead == "1", ended, off == "1", tty, named == "1"),
    )


async def survey(server: Server) -> list[Pane]:
    return [parse(row) for row in await server.run(listing("-a"))]


async def find(server: Server, pane: str) -> Pane | None:
    try:
        rows = await server.run(listing("-t", pane))
    except Refused:
        return None
    return next((found for found in map(parse, rows) if found.id == pane), None)


async def stage(server: Server, command: list[str], size: Size, **marks: str) -> Pane:
    """A new pane in holding, with its input off. Each of `marks` becomes an `@swb_` option."""
    marks["generation"] = server.generation or ""
    (row,) = await server.run(
        ("new-window", "-d", "-a", "-t", _NEWEST, "-c", "/", "--", *command),
        *(("set-option", "-p", "-t", _NEWEST, f"@swb_{k}", value) for k, value in marks.items()),
        ("select-pane", "-d", "-t", _NEWEST),
        ("resize-window", "-t", _NEWEST, "-x", size.columns, "-y", size.rows),
        listing("-t", _NEWEST),
    )
    return parse(row)


async def listen(server: Server, pane: str, script: str) -> None:
    """Run `sh SCRIPT TMUX SOCKET PANE` on a copy of the pane's output, until the pane goes."""
    program, _, socket = server.command
    command = shlex.join(["exec", "/bin/sh", script, program, socket, pane])
    # It is expanded as a time format, and then as a tmux one.
    await server.run(("pipe-pane", "-O", "-t", pane, command.replace("%", "%%").replace("#", "##")))


async def capture(server: Server, pane: str, *, fence: bool = False) -> Capture | None:
    """What the pane's program shows; None if it is dead or under copy mode."""
    about = (
        "#{||:#{pane_dead},#{pane_in_mode}},#{cursor_x},#{cursor_y},#{cursor_flag},#{pane_title}"
    )
    head, *rows = await server.run(
        *[("select-pane", "-d", "-t", pane)] * fence,
        ("display-message", "-p", "-t", pane, about),
        ("capture-pane", "-p", "-e", "-t", pane),
    )
    covered, x, y, visible, title = head.split(",", 4)
    return None if covered == "1" else Capture(rows, int(x), int(y), visible == "1", title)


async def title(server: Server, pane: str) -> str:
    return "".join(await server.run(("display-message", "-p", "-t", pane, "#{pane_title}")))


async def text(server: Server, pane: str, *, history: bool = False) -> str:
    start = ("-S", -_KEPT_LINES) * history
    owner, *rows = await server.run(
        ("display-message", "-p", f"#{{{LAST_SCREEN}}}"),
        ("capture-pane", "-p", "-J", *start, "-t", pane),
    )
    if owner == pane:
        escaped = await server.run(("show-buffer", "-b", LAST_SCREEN))
        rows = [row.replace("\\\\", "\\") for row in escaped]
    return "\n".join(row.rstrip() for row in rows).strip("\n")


async def last_submitted(server: Server, pane: str) -> str:
    """The control turn that was last pasted there."""
    return "".join(await server.run(("display-message", "-p", "-t", pane, "#{@swb_turn}")))


def submitting(pane: str, sentence: str, turn: str) -> Command:
    """Paste and Enter, with no gap for a client's keys. The pane's input is left off."""
    buffer = f"swb-{uuid4()}"
    # Pasting into a dead pane crashes the server, and in copy mode Enter would go astray.
    return when(
        "#{?#{||:#{pane_dead},#{pane_in_mode}},0,1}",
        pane,
        ("set-option", "-p", "-t", pane, "@swb_turn", turn),
        ("set-buffer", "-b", buffer, sentence),
        ("select-pane", "-e", "-t", pane),
        ("paste-buffer", "-d", "-p", "-b", buffer, "-t", pane),
        ("send-keys", "-t", pane, "Enter"),
        ("select-pane", "-d", "-t", pane),
    )


async def remove(server: Server, pane: str, launch: str) -> bool:
    """Kill the pane, if it is still that launch's. False if a view has yet to let go of it."""
    found = await find(server, pane)
    if found and found.launch == launch:
        if found.view:
            return False
        await server.run(("kill-pane", "-t", pane))
    return True
