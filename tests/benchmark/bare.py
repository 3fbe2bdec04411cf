"""The floor: agents in the windows of a plain tmux."""

import os

from tests.benchmark.stage import SIZE, Stage, name


class Bare(Stage):
    def start(self, agents: int) -> None:
        for agent in range(agents):
            place = ["new-window", "-d"] if agent else ["new-session", "-d"]
            self._tmux(*place, "-c", self.instance.project(name(agent), git=False), "claude")
        self._tmux("bind", "-n", "M-j", "next-window", ";", "bind", "-n", "M-k", "previous-window")
        self.terminal = self.instance.terminal(*self._server, "attach", program="tmux", **SIZE)
        self.terminal.wait(lambda: self.shows(0))

    def switch(self) -> float:
        self.shown = 1 - self.shown
        return self.keystroke("\x1bj" if self.shown else "\x1bk", lambda: self.shows(self.shown))

    def enter(self) -> float:
        return self.opening(*self._server, "attach", program="tmux", texts=["? for shortcuts"])

    @property
    def _server(self) -> list[str]:
        return ["-f", os.devnull, "-S", str(self.instance.root / "tmux")]

    def _tmux(self, *arguments) -> None:
        self.instance.execute("tmux", *self._server, *arguments)
