"""Looks at the one window of a view."""

from msgspec import Struct

from switchboard.terminal import panes
from switchboard.terminal.control import Refused
from switchboard.terminal.options import SHAPE
from switchboard.terminal.panes import Pane, Role
from switchboard.terminal.server import Server

_ABOUT = (
    f"{SHAPE},#{{window_width}},#{{@swb_width}},#{{window_zoomed_flag}},#{{==:{SHAPE},#{{@swb_shape}}}},"
    "#{@swb_narrow},#{@swb_zoom},#{session_windows}"
)


class Window(Struct, frozen=True):
    target: str
    slot: Pane | None  # the agent, a shell or the placeholder
    sidebar: Pane | None
    strangers: list[Pane]
    shape: str
    width: int
    sidebar_width: int  # the configured one, when the sidebar was last sized
    zoomed: bool
    fitted: bool  # its shape is the one for which the sidebar was last sized
    narrow: bool  # it is zoomed for want of room, not by the user
    was_zoomed: bool  # when the sidebar was last closed


def target(view: str) -> str:
    return f"={view}:"


async def look(server: Server, view: str) -> Window | None:
    try:
        *rows, about = await server.run(
            panes.listing("-s", "-t", target(view)),
            ("display-message", "-p", "-t", target(view), _ABOUT),
        )
    except Refused:
        return None
    found = [panes.parse(row) for row in rows]
    shape, width, sidebar_width, *flags, windows = about.split(",")
    slot = next((pane for pane in found if pane.role not in ("", Role.SIDEBAR)), None)
    sidebar = next((pane for pane in found if pane.role == Role.SIDEBAR), None)
    strangers = [pane for pane in found if not pane.role]
    if slot and sidebar and not strangers and (windows != "1" or found[0] is slot):
        strangers.append(sidebar)  # it is out of place, and another is soon made
        sidebar = None
    return Window(
        target(view),
        slot,
        sidebar,
        strangers,
        shape,
        int(width),
        int(sidebar_width or 0),
        *(flag == "1" for flag in flags),
    )
