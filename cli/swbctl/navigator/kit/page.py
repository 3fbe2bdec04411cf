"""One screen: a heading, a body, and a footer with the last message and the keys."""

from functools import cached_property, partial
from typing import TYPE_CHECKING

from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import Container, HSplit, Window

from swbctl.navigator.kit.canvas import Strip, rule
from swbctl.navigator.kit.cells import Line, clean, fit, flow
from swbctl.navigator.kit.keys import Key, hint, written
from swbctl.navigator.kit.theme import QUIET, STRONG

if TYPE_CHECKING:
    from swbctl.navigator.app import Navigator


class Page:
    typing = False  # it has a text field, so letters are not keys and Alt+letter edits

    def __init__(self, nav: "Navigator", title: str, cursor: Window, *body: Container) -> None:
        self.nav = nav
        self.title = title
        self.subject = ""
        self.cursor = cursor
        parts = [Strip(self.heading).window, *(body or [cursor]), Strip(self._footer).window]
        self.container = HSplit(parts)

    def keys(self) -> list[Key]:
        """The same names every time; hints and actions may change. The first of a name wins."""
        return [Key("escape c-c" if self.typing else "escape q c-c", "close", self.close)]

    def refresh(self) -> None:
        """The status has changed."""

    def uncovered(self) -> None:
        """It has come to the top: for the first time, or again."""

    def close(self) -> None:
        self.nav.remove(self)

    async def leave(self) -> None:
        """The page has been closed, or the program is ending."""

    def heading(self, width: int) -> list[Line]:
        subject = f"  {clean(self.subject)}" if self.subject else ""
        return [fit([(STRONG, f" {clean(self.title)}"), (QUIET, subject)], width), rule(width)]

    def place(self) -> Line:
        """Said in the rule below the body, which has been drawn by then."""
        return []

    def hints(self, width: int) -> list[Line]:
        return flow(self.hinted(), width)

    def hinted(self) -> list[Line]:
        firsts = {key.names[0]: key for key in self.keys()[::-1]}.values()
        shown = [key for key in firsts if key.hint][::-1]
        return [hint(written(key.names[0]), key.hint, key.run) for key in shown]

    @cached_property
    def bindings(self) -> KeyBindings:
        bindings = KeyBindings()
        for name in {name for key in self.keys() for name in key.names}:
            eager = not (self.typing and name == "escape")
            bindings.add(name, eager=eager)(partial(self._press, name))
        return bindings

    def _press(self, name: str, _: KeyPressEvent) -> None:
        self.nav.hush()
        self.nav.focused = True
        next(key for key in self.keys() if name in key.names).run()

    def _footer(self, width: int) -> list[Line]:
        return [rule(width, self.place()), *self.nav.message(width), *self.hints(width)]
