"""sway, over its IPC socket."""

import os
import struct
from collections.abc import Iterator

import msgspec

from switchboard_desktop.desktops import Toplevel, asking

_HEADER = struct.Struct("=6sII")
_RUN_COMMAND, _GET_TREE = 0, 4


class _Node(msgspec.Struct):
    id: int
    focused: bool = False
    pid: int | None = None
    app_id: str | None = None
    window_properties: dict[str, object] = {}  # of an Xwayland window
    nodes: list["_Node"] = []
    floating_nodes: list["_Node"] = []


async def windows() -> list[Toplevel]:
    return list(_windows(msgspec.json.decode(await _ask(_GET_TREE), type=_Node)))


async def activate(window: Toplevel) -> None:
    await _ask(_RUN_COMMAND, f"[con_id={window.id}] focus".encode())


def _windows(node: _Node) -> Iterator[Toplevel]:
    if node.pid:
        x11 = (node.window_properties.get(name) for name in ("class", "instance", "window_role"))
        names = " ".join(str(name) for name in (node.app_id, *x11) if name)
        yield Toplevel(str(node.id), names, node.pid, node.focused)
    for inner in (*node.nodes, *node.floating_nodes):
        yield from _windows(inner)


async def _ask(kind: int, payload: bytes = b"") -> bytes:
    request = _HEADER.pack(b"i3-ipc", len(payload), kind) + payload
    async with asking(os.environ["SWAYSOCK"], request) as reply:
        _, length, _ = _HEADER.unpack(await reply.readexactly(_HEADER.size))
        return await reply.readexactly(length)
