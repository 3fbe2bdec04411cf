"""Writes straight to an attached terminal: notifications, and its clipboard."""

import asyncio
import os
import re
from base64 import b64encode
from contextlib import suppress

from switchboard import processes
from switchboard.model.views import Client
from switchboard.terminal.server import Server
from switchboard.text import one_line

_SHOWS_BOTH = re.compile("foot|ghostty|kitty|wezterm", re.IGNORECASE)
_PATIENCE = 5.0


async def notify(client: Client, title: str, body: str) -> None:
    """Ring the bell, and send a notification in each form that the terminal may know."""
    title, body = one_line(title, 80).replace(";", ","), one_line(body, 160)
    variables = processes.environment(client.pid)
    term = variables.get("TERM", "")
    # After `9;`, a digit would be read as one of ConEmu's commands.
    forms = [f"9;Switchboard: {title}{body and ': '}{body}"]
    if not _SHOWS_BOTH.search(term + variables.get("TERM_PROGRAM", "")):
        forms.append(f"777;notify;{title};{body}")
    message = "".join(f"\x1b]{form}\x1b\\" for form in forms) if term != "linux" else ""
    if term.startswith("tmux") or variables.get("TERM_PROGRAM") == "tmux":  # the user's own
        message = "\x1bPtmux;" + message.replace("\x1b", "\x1b\x1b") + "\x1b\\"
    await _write(client, b"\a" + message.encode(errors="replace"))


async def bell(client: Client) -> None:
    await _write(client, b"\a")


async def copy(client: Client, text: bytes) -> None:
    await _write(client, b"\x1b]52;c;" + b64encode(text) + b"\a")


async def last_copied(server: Server) -> bytes:
    """By a client of its own, since control mode would escape it."""
    process = await asyncio.create_subprocess_exec(
        *(*server.command, "save-buffer", "-"),
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.DEVNULL,
    )
    return (await process.communicate())[0]


async def _write(client: Client, data: bytes) -> None:
    """In one blocking write, which the kernel does not mix with tmux's output."""
    with suppress(OSError):
        terminal = os.open(client.name, os.O_WRONLY | os.O_NOCTTY)
        try:
            # Another process does it, so that a terminal that has stalled can be given up on.
            writer = await asyncio.create_subprocess_exec(
                *("dd", "ibs=64k", f"obs={len(data)}"),
                stdin=asyncio.subprocess.PIPE,
                stdout=terminal,
                stderr=asyncio.subprocess.DEVNULL,
            )
        finally:
            os.close(terminal)
        try:
            await asyncio.wait_for(writer.communicate(data), _PATIENCE)
        except TimeoutError:
            writer.kill()
