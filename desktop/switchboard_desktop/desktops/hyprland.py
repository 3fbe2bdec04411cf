"""Hyprland, over the socket that hyprctl uses."""

import os

import msgspec

from switchboard_desktop.desktops import Toplevel, asking


class _Client(msgspec.Struct):
    address: str = ""
    name: str = msgspec.field(name="class", default="")
    pid: int | None = None


async def windows() -> list[Toplevel]:
    clients = msgspec.json.decode(await _ask("j/clients"), type=list[_Client])
    active = msgspec.json.decode(await _ask("j/activewindow"), type=_Client)
    return [Toplevel(c.address, c.name, c.pid, c.address == active.address) for c in clients]


async def activate(window: Toplevel) -> None:
    if await _ask(f"dispatch focuswindow address:{window.id}") != b"ok":
        # With a Lua config, from 0.55 on, a dispatcher is a Lua expression.
        await _ask(f'dispatch hl.dsp.focus({{ window = "address:{window.id}" }})')


async def _ask(request: str) -> bytes:
    runtime, signature = os.getenv("XDG_RUNTIME_DIR"), os.getenv("HYPRLAND_INSTANCE_SIGNATURE")
    async with asking(f"{runtime}/hypr/{signature}/.socket.sock", request.encode()) as reply:
        return (await reply.read()).strip()
