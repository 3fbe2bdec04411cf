"""The command line that opens a terminal window with a given identity."""

import os
import shlex
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass

from switchboard.errors import SwitchboardError

_APPLE_SCRIPT = (
    'on run argv\ntell application "Terminal"\ndo script (item 1 of argv)\nactivate\nend tell\nend'
)


@dataclass(frozen=True)
class Terminal:
    words: tuple[str, ...]  # what to run follows them
    detaches: bool = False  # its process may end well while the window is still to come
    one_line: bool = False  # it takes what to run as a line for a shell

    def command(self, identity: str, inside: Sequence[str]) -> list[str]:
        words = [word.replace("{identity}", identity) for word in self.words]
        return [*words, *([f"exec {shlex.join(inside)}"] if self.one_line else inside)]


# In the order in which they are looked for: those that people choose, then those that come along.
_OPTIONS = {
    "ghostty": "--class=org.{identity} --gtk-single-instance=false -e",
    "kitty": "--class {identity}",
    "wezterm": "start --always-new-process --class {identity} --",
    "alacritty": "--class {identity} -e",
    "foot": "--app-id={identity}",
    "konsole": "--separate --desktopfile {identity} -e",
    "gnome-terminal": "--window --wait --role={identity} --",
    "xterm": "-name {identity} -xrm *metaSendsEscape:true -e",  # or else Alt+j types a letter
}
_ON_X11 = {"konsole": "--separate -name {identity} -e"}  # on Wayland it refuses -name
_OF_DESKTOP = {"KDE": "konsole", "GNOME": "gnome-terminal"}


def choose(configured: str | tuple[str, ...] | None) -> Terminal:
    if configured:
        listed = isinstance(configured, tuple) and len(configured) > 1
        program, *options = (configured,) if isinstance(configured, str) else configured
        if not shutil.which(program := os.path.expanduser(program)):
            raise _missing(f"The configured terminal, {program}, is not installed.")
        return Terminal((program, *options), detaches=True) if listed else _named(program)
    desktops = os.environ.get("XDG_CURRENT_DESKTOP", "").split(":")
    wished = [os.environ.get("TERMINAL"), *map(_OF_DESKTOP.get, desktops)]
    for name in filter(None, [*wished, *_OPTIONS]):
        usable = name != "foot" or os.environ.get("WAYLAND_DISPLAY")
        if usable and shutil.which(name):
            return _named(name)
    if sys.platform == "darwin":
        return Terminal(("osascript", "-e", _APPLE_SCRIPT), detaches=True, one_line=True)
    raise _missing("No terminal program was found.")


def _named(program: str) -> Terminal:
    known = _OPTIONS if os.environ.get("WAYLAND_DISPLAY") else _OPTIONS | _ON_X11
    options = known.get(os.path.basename(program))
    return Terminal((program, *(options or "-e").split()), detaches=options is None)


def _missing(message: str) -> SwitchboardError:
    return SwitchboardError(
        "no_terminal",
        message,
        f"Install one of {', '.join(_OPTIONS)}, or set `terminal` under [desktop] in the config.",
    )
