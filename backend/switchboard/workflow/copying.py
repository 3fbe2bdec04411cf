"""Puts text on the clipboard of a view's terminals."""

import asyncio

from switchboard.terminal import telling
from switchboard.workflow.host import Host


async def copy(host: Host, view: str, text: bytes) -> None:
    writers = (client for client in host.clients_of(view) if not client.read_only)
    await asyncio.gather(*(telling.copy(client, text) for client in writers))


async def pass_on(host: Host, view: str) -> None:
    """What a pane has just copied, for a tmux that cannot be trusted to send it."""
    if text := await telling.last_copied(host.tmux):
        await copy(host, view, text)
