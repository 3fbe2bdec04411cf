"""ccmanager, with one worktree for each agent."""

import platform
import re
import subprocess
from contextlib import suppress
from functools import cache
from pathlib import Path

from tests.benchmark.stage import SIZE, Stage, name, rest

VERSION = "4.4.3"
_ROW = re.compile(r"\d ❯ a\d")
_TO_MENU = "\x05"


@cache
def program() -> Path:
    """Its own binary. The `ccmanager` package adds only a Node launcher, and its cost."""
    processor = "arm64" if platform.machine() == "aarch64" else "x64"
    package = f"@kodaikabasawa/ccmanager-linux-{processor}"
    folder = Path(__file__).parents[2] / ".tools" / f"ccmanager-{VERSION}"
    binary = folder / "node_modules" / package / "bin" / "ccmanager"
    if not binary.exists():
        install = ["npm", "install", "--silent", "--prefix", folder, f"{package}@{VERSION}"]
        subprocess.run(install, check=True)
    return binary


class Peer(Stage):
    def start(self, agents: int) -> None:
        instance = self.instance
        folder = instance.project(name(0))
        instance.git(folder, "branch", "--move", name(0))
        for agent in range(1, agents):
            instance.git(folder, "worktree", "add", folder.with_name(name(agent)))
        self.terminal = instance.terminal(program=program(), cwd=folder, **SIZE)
        self.terminal.wait_for(_ROW)
        for agent in range(agents):
            self._search(agent)
            self._to_menu()
        self._to_agent()

    def switch(self) -> float:
        """It takes two keys. The time between them is not counted."""
        self.shown = 1 - self.shown
        return self._to_menu() + self._to_agent()

    def badge(self) -> float:
        ask = self.held_question()
        self._to_menu()
        rest()
        seen = self.terminal.moment(lambda: "Waiting]" in self.terminal.text, ask)
        self._to_agent("Do you want")
        rest()
        self.terminal.answer("Do you want")
        self._to_menu()
        self.terminal.wait_gone("Waiting]")
        self._to_agent()
        return seen - self.mark("asking")

    def enter(self) -> float:
        """It has no server, so every entry is a start."""
        folder = self.instance.root / "projects" / "entered"
        if not folder.exists():
            self.instance.project(folder.name)
        return self.opening(program=program(), cwd=folder, texts=["0 ❯ main"])

    def keystroke(self, keys: str, condition) -> float:
        """A key that comes while it reloads its menu is lost. Only the next one is timed."""
        on_menu = self._on_menu()
        with suppress(AssertionError):
            return super().keystroke(keys, condition, timeout=10)
        assert on_menu == self._on_menu(), f"{keys!r} had another effect:\n{self.terminal.text}"
        return super().keystroke(keys, condition)

    def _on_menu(self) -> bool:
        return "❯ a0" in self.terminal.text

    def _to_menu(self) -> float:
        return self.keystroke(_TO_MENU, lambda: _ROW.search(self.terminal.text))

    def _to_agent(self, text: str = "? for shortcuts") -> float:
        wanted = f"in {name(self.shown)} ·", text
        return self.keystroke(str(self.shown), lambda: all(t in self.terminal.text for t in wanted))

    def _search(self, agent: int) -> None:
        """Digits reach only the first ten rows."""
        self.keystroke("/", lambda: "Search:" in self.terminal.text)
        self.keystroke(name(agent), lambda: f"Search: {name(agent)}" in self.terminal.text)
        self.keystroke("\r", lambda: f"0 ❯ {name(agent)}" in self.terminal.text)
        self.forget_marks()
        self.keystroke("0", lambda: not self._on_menu())
        self.mark("idle")  # not its screen, which a new session sometimes leaves blank
        self.terminal.press("C-u")  # in case a slow key was taken for a lost one
