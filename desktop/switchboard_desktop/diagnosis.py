"""What the tray needs of this machine, and the remedy for each lack. It imports no Qt."""

import sys
from collections.abc import Callable
from importlib.util import find_spec

from switchboard.errors import SwitchboardError
from switchboard_desktop import session

QT_LIBRARIES = (
    "Install the system libraries that Qt uses. On Debian and Ubuntu:"
    " `apt install libegl1 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0"
    " libxkbcommon-x11-0`."
)
_MODULES = ("PySide6", "qasync", *(("dbus_fast", "Xlib") if sys.platform == "linux" else ()))


def qt() -> str:
    if missing := [module for module in _MODULES if not find_spec(module)]:
        raise SwitchboardError(
            "qt_missing",
            f"The tray needs {', '.join(missing)}, which this installation does not have.",
            "Install Switchboard with its `desktop` extra: in its folder,"
            " `pip install '.[desktop]'`.",
        )
    return "installed"


def display() -> str:
    if found := session.name():
        return found
    raise SwitchboardError(
        "no_display",
        "The tray needs a graphical session, and neither DISPLAY nor WAYLAND_DISPLAY is set.",
        "Run it from your desktop. In a terminal, `swbctl` does everything that the tray does.",
    )


def raising() -> str:
    from switchboard_desktop import desktops

    if module := desktops.detect():
        return module
    raise SwitchboardError(
        "cannot_raise",
        "This desktop lets no program raise another's window.",
        "The tray will say when a view is already open; switch to its window yourself.",
    )


def terminal(configured: str | tuple[str, ...] | None = None) -> str:
    from switchboard_desktop import terminals

    return terminals.choose(configured).words[0]


def findings(
    configured_terminal: str | tuple[str, ...] | None = None,
) -> list[tuple[str, str, SwitchboardError | None]]:
    """Each topic, with what was found or what is wrong. With no display, only that."""
    checks: dict[str, Callable[[], str]] = {"display": display}
    if session.name():
        checks |= {"Qt": qt, "windows": raising, "terminal": lambda: terminal(configured_terminal)}
    found: list[tuple[str, str, SwitchboardError | None]] = []
    for topic, check in checks.items():
        try:
            found.append((topic, check(), None))
        except SwitchboardError as fault:
            found.append((topic, fault.message, fault))
    return found
