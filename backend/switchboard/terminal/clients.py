"""The terminals attached to views: finds them, moves them, and speaks to them."""

import asyncio
import os
import shlex
from contextlib import suppress

from switchboard.model.callers import Environment
from switchboard.model.views import Client
from switchboard.terminal.server import Server
from switchboard.terminal.windows import target
from switchboard.text import one_line

_FORMAT = "#{client_name} #{client_pid} #{client_activity} #{client_flags} #{@swb_view}"


async def attached(server: Server) -> list[Client]:
    """In the order in which they came. One that is not on a view has the view ""."""
    clients = []
    for row in await server.run(("list-clients", "-F", _FORMAT)):
        name, pid, active_at, flags, view = row.split(" ")
        if "control-mode" not in flags or view:
            marks = "read-only" in flags, "active-pane" in flags
            clients.append(Client(name, int(pid), view, int(active_at), *marks))
    return clients


def attach_command(server: Server, view: str, terminal: Environment, read_only: bool) -> list[str]:
    true_colour = terminal.get("COLORTERM") in ("truecolor", "24bit")
    locale = terminal.get("LC_ALL") or terminal.get("LC_CTYPE") or terminal.get("LANG", "")
    # With no character set named, as in a container, the terminal is almost surely UTF-8.
    flags = [*["-u"] * ("." not in locale), *["-T", "RGB"] * true_colour]
    return [*server.command, *flags, "attach-session", "-E", *["-r"] * read_only, "-t", f"={view}"]


async def switch(server: Server, client: Client, view: str) -> None:
    await server.run(("switch-client", "-E", "-c", client.name, "-t", target(view)))


async def detach(server: Server, client: Client) -> None:
    await server.run(("detach-client", "-t", client.name))


async def replace(server: Server, client: Client, command: list[str]) -> None:
    """The client's process becomes `command`, on the same terminal."""
    await server.run(("detach-client", "-t", client.name, "-E", shlex.join(["exec", *command])))


async def copy(server: Server, client: Client, text: str) -> None:
    await server.run(("set-buffer", "-w", "-t", client.name, "--", text))


async def popup(server: Server, client: Client, command: list[str], look: tuple[str, ...]) -> None:
    """Returns when the popup closes, which is why it has a tmux client of its own."""
    await server.run(("display-popup", "-C", "-c", client.name))
    # Older versions take the command only as one line, and expand formats in it.
    script = os.fsencode(shlex.join(["exec", "env", *look, *command]))
    quoted = "".join(f"\\0{byte:03o}" for byte in script)
    process = await asyncio.create_subprocess_exec(
        *(*server.command, "display-popup", "-E", "-c", client.name, "-w", "92%", "-h", "92%"),
        *("-d", "/", f"""exec /bin/sh -c 'eval "$(printf %b "$0")"' '{quoted}'"""),
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.DEVNULL,
        stderr=asyncio.subprocess.DEVNULL,
    )
    await process.wait()


def notify(client: Client, title: str, body: str) -> None:
    """Ring the bell, and send a notification in both forms that terminals know."""
    title, body = one_line(title, 80).replace(";", ","), one_line(body, 160)
    message = f"\a\x1b]9;Switchboard: {title}: {body}\x1b\\\x1b]777;notify;{title};{body}\x1b\\"
    with suppress(OSError):
        terminal = os.open(client.name, os.O_WRONLY | os.O_NONBLOCK | os.O_NOCTTY)
        with open(terminal, "wb", buffering=0) as file:
            file.write(message.encode())
