"""Any X11 window manager that follows EWMH."""

from functools import cache

from Xlib import X, Xatom
from Xlib.display import Display
from Xlib.error import ConnectionClosedError, DisplayError, XError
from Xlib.protocol.event import ClientMessage
from Xlib.protocol.request import GetProperty

from switchboard_desktop.desktops import Toplevel

_FROM_PAGER = 2  # a user's own act, so exempt from focus-stealing prevention
_ALL_DESKTOPS = 0xFFFFFFFF
_PROPERTIES = "WM_CLASS", "WM_WINDOW_ROLE", "_NET_WM_PID"


@cache
def _display() -> Display:
    try:
        return Display()
    except (DisplayError, ConnectionClosedError) as error:
        raise OSError(str(error)) from error


async def windows() -> list[Toplevel]:
    root = _display().screen().root.id
    active = list(_value(_ask(root, "_NET_ACTIVE_WINDOW")))
    listed = _value(_ask(root, "_NET_CLIENT_LIST"))
    # Everything is asked before any reply is read, which makes it one round trip.
    asked = {window: [_ask(window, name) for name in _PROPERTIES] for window in listed}
    found = []
    for window, questions in asked.items():
        classes, role, pid = map(_value, questions)
        names = bytes([*classes, 0, *role]).decode("latin-1")
        found.append(Toplevel(str(window), names, next(iter(pid), None), window in active))
    return found


async def activate(window: Toplevel) -> None:
    for desktop in _value(_ask(int(window.id), "_NET_WM_DESKTOP")):
        if desktop != _ALL_DESKTOPS:
            _tell(_display().screen().root.id, "_NET_CURRENT_DESKTOP", desktop)
    _tell(int(window.id), "_NET_ACTIVE_WINDOW", _FROM_PAGER)
    _display().flush()


def _ask(window: int, name: str) -> GetProperty:
    return GetProperty(
        display=_display().display,
        defer=True,
        delete=False,
        window=window,
        property=_display().get_atom(name),
        type=Xatom.STRING if name.startswith("WM_") else X.AnyPropertyType,
        long_offset=0,
        long_length=1 << 16,
    )


def _value(question: GetProperty) -> list[int]:
    try:
        question.reply()
    except XError:  # the window has just closed
        return []
    return list(question.value[1]) if question.value else []


def _tell(window: int, message: str, first: int) -> None:
    event = ClientMessage(
        window=window, client_type=_display().get_atom(message), data=(32, [first, 0, 0, 0, 0])
    )
    mask = X.SubstructureRedirectMask | X.SubstructureNotifyMask
    _display().screen().root.send_event(event, event_mask=mask)
