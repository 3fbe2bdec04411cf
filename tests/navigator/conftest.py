"""A user at an attached terminal, who tells the sidebar from the agent beside it."""

import re

import pytest

SIDEBAR = 34


class User:
    def __init__(self, instance, *arguments, **options):
        self.terminal = instance.terminal(
            *arguments or ("view", "enter", "--project", "shop"), **options
        )
        self.press, self.type = self.terminal.press, self.terminal.type

    @property
    def sidebar(self) -> list[str]:
        cell, rows = self.terminal.cell, range(self.terminal.screen.lines - 1)
        return ["".join(cell(x, y).data for x in range(SIDEBAR)).rstrip() for y in rows]

    @property
    def selected(self) -> str:
        cell, rows = self.terminal.cell, range(self.terminal.screen.lines - 1)
        lit = (cell(x, y) for y in rows for x in range(SIDEBAR))
        return "".join(each.data for each in lit if each.reverse)

    def sees(self, pattern: str) -> int:
        """The row at which the sidebar shows this pattern. A space matches any gap."""
        __tracebackhide__ = True
        found = self.terminal.wait(lambda: self._find(pattern), f"{pattern!r} in the sidebar")
        return found.string.count("\n", 0, found.start())

    def reads(self, text: str) -> None:
        __tracebackhide__ = True
        self.terminal.wait(lambda: text in " ".join(" ".join(self.sidebar).split()), repr(text))

    def misses(self, pattern: str) -> None:
        __tracebackhide__ = True
        self.terminal.wait(lambda: not self._find(pattern), f"{pattern!r} to leave the sidebar")

    def enters_sidebar(self) -> "User":
        self.sees(r"Alt\+s sidebar")
        self.press("M-s")
        self.sees("Space more")
        return self

    def selects(self, title: str) -> None:
        self.press("Home")
        self.terminal.wait(lambda: self.selected, "a selection")
        for _ in range(60):
            self.press("Space")  # the menu is headed by the selection, and shows it has settled
            self.sees("Enter choose")
            reached = title in self.sidebar[0]
            self.press("q")
            self.sees("Space more")
            if reached:
                return
            self.press("j")
        raise AssertionError(f"no row is called {title}")

    def _find(self, pattern: str):
        return re.search(pattern.replace(" ", r"[\s▌│]+"), "\n".join(self.sidebar))


@pytest.fixture
def attach(instance):
    return lambda *arguments, **options: User(instance, *arguments, **options)


@pytest.fixture
def push(instance):
    """Pushes a task as a person does, and waits until its agent has taken the brief."""

    def pushed(title, *flags, parent="shop", brief="[[say On it]]", status="ready"):
        child = instance.json(
            "task", "push", "--frame", parent, "--title", title, "--brief", brief, *flags
        )
        instance.wait_status(
            lambda now: any(
                (frame["id"], frame["status"], frame["queued"]) == (child["id"], status, 0)
                and frame["line"]
                for frame in now["frames"]
            ),
            f"{title} to be {status}",
        )
        return instance.frame(child["id"])

    return pushed
