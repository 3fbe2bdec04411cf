"""niri, over its IPC socket."""

import os

import msgspec

from switchboard_desktop.desktops import Toplevel, asking


class _Window(msgspec.Struct):
    id: int
    is_focused: bool
    app_id: str | None = None
    pid: int | None = None


class _Listing(msgspec.Struct, rename="pascal"):
    ok: dict[str, list[_Window]]


async def windows() -> list[Toplevel]:
    listed = msgspec.json.decode(await _ask("Windows"), type=_Listing).ok["Windows"]
    return [Toplevel(str(w.id), w.app_id or "", w.pid, w.is_focused) for w in listed]


async def activate(window: Toplevel) -> None:
    await _ask({"Action": {"FocusWindow": {"id": int(window.id)}}})


async def _ask(request: object) -> bytes:
    async with asking(os.environ["NIRI_SOCKET"], msgspec.json.encode(request) + b"\n") as reply:
        return await reply.readline()
