"""A tour of the navigator, each key timed until the screen's last change."""

import time
from collections.abc import Callable, Iterator

from switchboard.api.requests.backend import GetStatus
from switchboard.api.requests.views import ViewFocus
from tests.benchmark.commands import HOME
from tests.benchmark.large import COMMON_WORD
from tests.benchmark.stage import SIZE, Stage, serial
from tests.rigs.waiting import until

_STILL = 0.12
_PROMPT = "shell>"
_ESCAPE, _CLEAR = "\x1b", "\x15"
# What each key of the sidebar opens, and a text that is then on the screen.
_OPENED = {
    " ": ("menu", "Rename"),
    "?": ("help", "Anywhere"),
    "v": ("details", "Checkout"),
    "i": ("result", "y copy"),
    "o": ("log", "Log"),
    "d": ("diff", "Changes"),
    "p": ("composer", "Queue a prompt"),
    "A": ("adopt", "Adopt"),
    "H": ("history", "History"),
    "e": ("resume list", "Resume"),
    "W": ("leftover worktrees", "Leftover"),
    "+": ("add a project", "Add a project"),
}


class Visit:
    """A terminal on the first view."""

    def __init__(self, stage: Stage) -> None:
        self.instance = instance = stage.instance
        for name in (".bashrc", ".profile"):
            (instance.home / name).write_text(f"PS1='{_PROMPT}'\n")
        instance.api.call(ViewFocus(view=HOME, frame=HOME))
        self.view = instance.frame(HOME)["view"]
        self.terminal = instance.terminal("view", "enter", "--view", HOME, **SIZE)
        self.terminal.wait(lambda: self.terminal.find(f"in {HOME} ·") and self.terminal.find("▌"))

    def keys(self, keys: str, text: str = "", done: Callable = lambda: True) -> float:
        """Until the screen's last change, once it has `text` and `done` holds."""
        terminal = self.terminal
        changes = [(0.0, terminal.text)]

        def noted() -> bool:
            if terminal.text != changes[-1][1]:
                changes.append((time.time(), terminal.text))
            return False

        terminal.timed = noted
        began = time.time()
        terminal.type(keys)
        terminal.wait(lambda: len(changes) > 1 and text in terminal.text, f"{text!r} on {keys!r}")
        until(done, lambda: f"the effect of {keys!r}:\n{terminal.text}")
        while time.time() < changes[-1][0] + _STILL:
            time.sleep(0.02)
        return changes[-1][0] - began

    def sidebar(self, keys: str, text: str = "", done: Callable = lambda: True) -> float:
        if self.instance.tmux("display", "-pt", f"={self.view}:", "#{@swb_role}") != "sidebar":
            self.keys("\x1bs", "Space more")
        return self.keys(keys, text, done)

    def on_shown(self, keys: str, text: str = "", done: Callable = lambda: True) -> float:
        """The shown frame is selected whenever the cursor enters the sidebar."""
        self.instance.tmux("select-pane", "-t", f"={self.view}:.{{right}}")
        self.terminal.wait_for("Alt+s sidebar")
        return self.sidebar(keys, text, done)

    def agree(self, key: str, question: str, done: Callable) -> float:
        self.on_shown(key, question)
        return self.keys("y", done=done)

    def shown(self, **fields) -> Callable:
        def holds() -> bool:
            status = self.instance.api.call(GetStatus())
            frame = next(view.frame for view in status.views if view.id == self.view)
            return fields.items() <= self.instance.frame(frame).items()

        return holds


def tour(stage: Stage) -> Iterator[tuple[str, float]]:
    visit = Visit(stage)
    for part in (_looking, _changing):
        yield from ((f"Navigator: {what}", seconds) for what, seconds in part(visit))
    yield "Navigator: detach", visit.keys("\x1bq", "Detached")
    visit.terminal.close()


def _looking(visit: Visit) -> Iterator[tuple[str, float]]:
    for key, (what, text) in _OPENED.items():
        yield what, visit.sidebar(key, text)
        visit.keys(_ESCAPE, f" {HOME}  main")
    yield "one row a frame", visit.sidebar("=")
    visit.keys("=")
    yield "open the search", visit.sidebar("/", "Find")
    yield "search for a common word", visit.keys(COMMON_WORD)
    visit.keys(_ESCAPE)
    yield "open a shell", visit.keys("\x1bx", _PROMPT)
    yield "leave the shell", visit.keys("\x1bx", f"in {HOME} ·")
    yield "hide the sidebar", visit.keys("\x1bc")
    yield "show the sidebar", visit.keys("\x1bc", "▌")


def _changing(visit: Visit) -> Iterator[tuple[str, float]]:
    title, shown = f"t{serial()}", visit.shown
    home, child = shown(name=HOME, status="ready", queued=0), shown(title=title, status="ready")
    visit.on_shown("t", "New task")
    visit.keys(f"{title}\tWork")
    yield "push a task", visit.keys("\r", "Claimed", child)
    yield "back", visit.on_shown("b", done=home)
    yield "last frame", visit.keys("\x1bl", done=child)
    yield "previous frame", visit.keys("\x1bk", done=home)
    yield "next frame", visit.keys("\x1bj", done=child)
    yield "select a row", visit.on_shown("k")
    visit.keys("j")
    visit.on_shown("p", "Queue a prompt")
    visit.keys("Hello")
    yield "queue a prompt", visit.keys("\r")
    visit.terminal.wait_for('"Hello"')
    until(shown(status="ready", queued=0), "the prompt's answer")
    yield "stop an agent", visit.agree("S", "Stop this agent?", shown(status="stopped"))
    yield "resume an agent", visit.on_shown("n", "? for shortcuts", child)
    yield "suspend", visit.agree("z", "Suspend?", shown(suspended=True, status="stopped"))
    yield "resume a suspended agent", visit.on_shown("n", "? for shortcuts", child)
    visit.on_shown("r", "Rename")
    yield "rename", visit.keys(f"{_CLEAR}r{title}\r", done=shown(title=f"r{title}"))
    visit.on_shown("F", "Finish")
    yield "finish a task", visit.keys("Done\r", "result: r", home)
    yield "new agent", visit.on_shown("N", done=shown(kind="task", status="ready"))
    yield "close a task", visit.agree("X", "Close this task?", home)
    visit.on_shown("f", "Fork")
    yield "fork", visit.keys(f"f{title}\r", done=shown(title=f"f{title}", status="ready"))
    visit.agree("X", "Close this task?", home)
