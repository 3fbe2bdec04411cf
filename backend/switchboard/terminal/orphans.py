"""Leaves a tmux server's agents to the user, under another socket."""

import os
import shlex
import time

from switchboard.terminal import panes
from switchboard.terminal.commands import Command
from switchboard.terminal.panes import Role
from switchboard.terminal.server import Server
from switchboard.terminal.signals import HOLDING


async def set_aside(server: Server) -> str | None:
    """The command that shows them, if there are any. Our next connection finds no server."""
    found = await panes.survey(server)
    kept = [pane for pane in found if pane.role in (Role.AGENT, Role.SHELL) and not pane.dead]
    if not kept:
        return None
    commands: list[Command] = [("select-pane", "-e", "-t", pane.id) for pane in kept]
    commands += [("set-option", "-g", "remain-on-exit", "off"), ("set-hook", "-gu", "pane-died")]
    commands += [("set-option", "-u", "-t", f"={HOLDING}:", "key-table")]
    commands += [("set-option", "-g", "@swb_line", " Prefix, then w: choose an agent")]
    await server.run(*commands, ("bind-key", "w", "choose-tree", "-w"))
    others = [pane for pane in found if pane not in kept]
    os.rename(server.socket, aside := f"{server.socket}-{int(time.time())}")
    await server.abandon(*(("kill-pane", "-t", pane.id) for pane in others))
    return shlex.join(["tmux", "-S", aside, "attach"])
