"""Puts the tray in the desktop's application menu, and in what it starts at login."""

import os
import plistlib
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from switchboard.errors import SwitchboardError
from switchboard.paths import Paths
from switchboard_desktop.session import SWBCTL

SHARE = Path(__file__).with_name("share")
ICON = SHARE / "switchboard.svg"
_ENTRY = "switchboard.desktop"
_AGENT = "org.switchboard.tray"
_SWITCHED_OFF = re.compile(rb"^(Hidden=true|X-GNOME-Autostart-enabled=false)\b", re.MULTILINE)


def install(*, autostart: bool = False) -> list[str]:
    """Gives the files written. macOS has no application entry, only the start at login."""
    written = [_write(path, content) for path, content in _menu_files().items()]
    return written + set_autostart(True) if autostart else written


def uninstall() -> list[str]:
    """Gives the files removed."""
    return _remove(*_menu_files(), _autostart_file())


def autostarts() -> bool:
    try:
        return not _SWITCHED_OFF.search(_autostart_file().read_bytes())
    except OSError:
        return False


def set_autostart(wanted: bool) -> list[str]:
    if not wanted:
        return _remove(_autostart_file())
    agent = {"Label": _AGENT, "ProgramArguments": _command(), "RunAtLoad": True}
    content = plistlib.dumps(agent) if sys.platform == "darwin" else _entry()
    return [_write(_autostart_file(), content)]


def _menu_files() -> dict[Path, bytes]:
    data = _folder("XDG_DATA_HOME", ".local/share")
    files = {
        data / "applications" / _ENTRY: _entry(),
        data / "icons/hicolor/scalable/apps" / ICON.name: ICON.read_bytes(),
    }
    return {} if sys.platform == "darwin" else files


def _autostart_file() -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Library/LaunchAgents" / f"{_AGENT}.plist"
    return _folder("XDG_CONFIG_HOME", ".config") / "autostart" / _ENTRY


def _folder(variable: str, default: str) -> Path:
    folder = Path(os.environ.get(variable, ""))
    return folder if folder.is_absolute() else Path.home() / default


def _command() -> list[str]:
    """With full paths, since a desktop's PATH seldom holds a virtual environment."""
    settings = [f"{name}={value}" for name, value in Paths().variables().items()]
    return [*(["/usr/bin/env", *settings] if settings else []), *SWBCTL, "tray"]


def _entry() -> bytes:
    line = " ".join(map(_quoted, _command()))
    return os.fsencode((SHARE / _ENTRY).read_text().replace("switchboard-tray", line))


def _quoted(word: str) -> str:
    """An Exec line is unescaped twice: as a string value, then as arguments."""
    if re.fullmatch(r"[\w/.=-]+", word):
        return word
    argument = re.sub(r'["`$\\]', r"\\\g<0>", word).replace("%", "%%")
    return '"{}"'.format(argument.replace("\\", "\\\\").replace("\n", "\\n"))


def _write(path: Path, content: bytes) -> str:
    with _changing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return str(path)


def _remove(*paths: Path) -> list[str]:
    present = [path for path in paths if os.path.lexists(path)]
    for path in present:
        with _changing(path):
            path.unlink()
    return list(map(str, present))


@contextmanager
def _changing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SwitchboardError(
            "cannot_install",
            f"{path} cannot be changed: {error.strerror}.",
            "Make its folder writable, and try again.",
        ) from None
