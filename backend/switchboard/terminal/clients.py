"""The terminals attached to views: finds them, moves them, and opens popups on them."""

import asyncio
import os
import shlex

from switchboard import charset
from switchboard.model.callers import Environment
from switchboard.model.views import Client
from switchboard.terminal.keys import DETACH
from switchboard.terminal.server import Server
from switchboard.terminal.windows import target

_FORMAT = "#{client_name} #{client_pid} #{client_activity} #{client_flags} #{@swb_view}"
_WIDEST_POPUP = 132
_IN_FOCUS = "#{?#{m:*focused*,#{client_flags}},#{@swb_view},}"


async def attached(server: Server) -> list[Client]:
    """In the order in which they came. One that is not on a view has the view ""."""
    clients = []
    for row in await server.run(("list-clients", "-F", _FORMAT)):
        name, pid, active_at, flags, view = row.split(" ")
        if "control-mode" not in flags or view:
            marks = "read-only" in flags, "active-pane" in flags
            clients.append(Client(name, int(pid), view, int(active_at), *marks))
    return clients


async def views_in_focus(server: Server) -> set[str]:
    """A terminal that does not report its focus counts as having it."""
    return set(await server.run(("list-clients", "-F", _IN_FOCUS)))


def attach_command(server: Server, view: str, terminal: Environment, read_only: bool) -> list[str]:
    true_colour = terminal.get("COLORTERM") in ("truecolor", "24bit")
    # With no character set named, as in a container, the terminal is almost surely UTF-8.
    flags = [*["-u"] * ("." not in charset.locale(terminal)), *["-T", "RGB"] * true_colour]
    return [*server.command, *flags, "attach-session", "-E", *["-r"] * read_only, "-t", f"={view}"]


async def switch(server: Server, client: Client, view: str) -> None:
    await server.run(("switch-client", "-E", "-c", client.name, "-t", target(view)))


async def detach(server: Server, client: Client) -> None:
    await server.run((*DETACH, "-t", client.name))


async def replace(server: Server, client: Client, command: list[str]) -> None:
    """The client's process becomes `command`, on the same terminal."""
    await server.run(("detach-client", "-t", client.name, "-E", shlex.join(["exec", *command])))


async def popup(server: Server, client: Client, command: list[str], look: tuple[str, ...]) -> None:
    """Returns when the popup closes, which is why it has a tmux client of its own."""
    sizes = await server.run(
        ("display-popup", "-C", "-c", client.name),
        ("list-clients", "-F", "#{client_name} #{client_width} #{client_height}"),
    )
    room = next((row.split()[1:] for row in sizes if row.split()[0] == client.name), ["80", "24"])
    width, height = _popup_size(*map(int, room))
    # Older versions take the command only as one line, and expand formats in it.
    script = os.fsencode(shlex.join(["exec", "env", *look, *command]))
    quoted = "".join(f"\\0{byte:03o}" for byte in script)
    process = await asyncio.create_subprocess_exec(
        *(*server.command, "display-popup", "-E", "-c", client.name, "-w", width, "-h", height),
        *("-d", "/", f"""exec /bin/sh -c 'eval "$(printf %b "$0")"' '{quoted}'"""),
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.DEVNULL,
        stderr=asyncio.subprocess.DEVNULL,
    )
    await process.wait()


def _popup_size(columns: int, rows: int) -> tuple[str, str]:
    """A margin only where there is room to spare, and lines no longer than can be read."""
    if columns < 100 or rows < 30:
        return "100%", "100%"
    return str(min(columns - 8, _WIDEST_POPUP)), str(rows - 4)
