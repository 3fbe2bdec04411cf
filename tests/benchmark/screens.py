"""Tours of the navigator and of the tray's menu."""

import os
import time
from collections.abc import Iterator

from switchboard.api.requests.backend import GetStatus
from tests.benchmark.commands import HOME
from tests.benchmark.large import COMMON_WORD
from tests.benchmark.stage import SIZE, Stage

_STILL = 0.25
# What each key of the sidebar opens, by a text that is then on the screen.
_OPENED = {
    " ": ("menu", "Rename"),
    "?": ("help", "Anywhere"),
    "v": ("details", "Checkout"),
    "i": ("result", "Result"),
    "o": ("log", "Log"),
    "d": ("diff", "Diff"),
    "p": ("composer", "Queue"),
    "t": ("new task", "Brief"),
    "r": ("rename", "Title"),
    "A": ("adopt", "Adopt"),
    "H": ("history", "History"),
    "e": ("resume list", "Resume"),
    "W": ("leftover worktrees", "orktrees"),
    "+": ("add a project", "Add a project"),
}


def navigator(stage: Stage) -> Iterator[tuple[str, float]]:
    stage.instance.run("view", "focus", "--view", HOME, "--frame", HOME)
    terminal = stage.terminal = stage.instance.terminal("view", "enter", "--view", HOME, **SIZE)
    terminal.wait_for(f"in {HOME} ·")
    terminal.wait_for("▌")

    def drawing(keys: str, text: str = "") -> float:
        """Until the screen's last change, once it has `text`."""
        changes = [(0.0, terminal.text)]

        def noted() -> bool:
            if terminal.text != changes[-1][1]:
                changes.append((time.time(), terminal.text))
            return False

        terminal.timed = noted
        began = time.time()
        terminal.type(keys)
        terminal.wait(lambda: len(changes) > 1 and text in terminal.text, f"{text!r}", 15)
        while time.time() < changes[-1][0] + _STILL:
            time.sleep(0.02)
        return changes[-1][0] - began

    for key, (what, text) in _OPENED.items():
        terminal.press("M-s")
        time.sleep(_STILL)
        yield f"Navigator: {what}", drawing(key, text)
        drawing("\x1b")
        stage.instance.run("view", "focus", "--view", HOME, "--frame", HOME)
    yield "Navigator: search", drawing("\x1b/", "earch")
    yield "Navigator: a common word in search", drawing(COMMON_WORD)
    drawing("\x1b")
    yield "Navigator: open a shell", drawing("\x1bx", "bash")
    yield "Navigator: leave the shell", drawing("\x1bx", f"in {HOME} ·")
    yield "Navigator: hide the sidebar", drawing("\x1bc")
    yield "Navigator: show the sidebar", drawing("\x1bc", "▌")
    terminal.close()


def tray(stage: Stage) -> Iterator[tuple[str, float]]:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from PySide6.QtWidgets import QApplication

    from switchboard_desktop import outline
    from switchboard_desktop.menu import Menu

    _application = QApplication.instance() or QApplication()
    menu = Menu(lambda choice: None)
    began = time.perf_counter()
    menu.show_rows(outline.rows(stage.instance.api.call(GetStatus()), None, False))
    menu.grab()
    yield "Tray: fetch the status and paint the menu", time.perf_counter() - began
