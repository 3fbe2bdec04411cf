"""Follows `swbctl demo` as its agent says, for its test and for its recording."""

from collections.abc import Callable

from tests.rigs.terminal import Terminal

ANSWER = "handler on the server"


def follow(terminal: Terminal, read: Callable[[float], None] = lambda _: None) -> None:
    """`read` is given the seconds for which a person would look at each screen."""

    def press(key: str, after: str, seconds: float) -> None:
        terminal.wait_for(after)
        read(seconds)
        terminal.press(key)

    terminal.wait_for("Scripted agent")
    terminal.wait_for("▌")
    press("Enter", "Add a login page", 4)
    terminal.wait_for("I am a fresh agent")
    terminal.wait_for("Login page")
    terminal.wait_for("◆ blog")
    press("M-a", "Press Alt+a", 4)
    terminal.wait_for("Do you want to proceed?")
    read(2)
    terminal.answer("Do you want to proceed?")
    press("M-l", "Press Alt+l", 2)
    press("Enter", "Looks good", 1.5)
    terminal.wait_for("Back in shop")
    terminal.wait_gone(ANSWER)
    press("M-i", "Press Alt+i", 5)
    press("Escape", ANSWER, 4)
    terminal.wait_for("Press Alt+i")
    read(1)
