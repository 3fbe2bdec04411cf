"""One screen: a heading, a body, and a footer with the last message and the keys."""

from typing import TYPE_CHECKING

from swbctl.navigator.kit.canvas import Canvas, Strip, rule, stacked
from swbctl.navigator.kit.cells import Line, clean, fit, flow
from swbctl.navigator.kit.field import Field
from swbctl.navigator.kit.keyboard import LEFT, Click
from swbctl.navigator.kit.keys import Key, hint, written
from swbctl.navigator.kit.theme import QUIET, STRONG

if TYPE_CHECKING:
    from swbctl.navigator.app import Navigator


class Page:
    """`typing` is the field that gets the keys which the page itself has no use for."""

    def __init__(self, nav: "Navigator", title: str, *body: Canvas) -> None:
        self.nav = nav
        self.title = title
        self.subject = ""
        self.typing = next((part for part in body if isinstance(part, Field)), None)
        self._parts = [Strip(self.heading), *body, Strip(self._footer)]

    def keys(self) -> list[Key]:
        """The first of a name wins."""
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
        """Said in the rule below the body."""
        return []

    def hints(self, width: int) -> list[Line]:
        return flow(self.hinted(), width)

    def hinted(self) -> list[Line]:
        firsts: dict[str, Key] = {}
        for key in self.keys():
            firsts.setdefault(key.names[0], key)
        return [hint(written(name), key.hint, key.run) for name, key in firsts.items() if key.hint]

    def render(self, width: int, height: int) -> tuple[list[Line], tuple[int, int] | None]:
        """Its lines, and where the cursor is."""
        lines = stacked(self._parts, width, height)
        if not self.typing:
            return lines, None
        x, y = self.typing.cursor
        return lines, (x, y + sum(p.height for p in self._parts[: self._parts.index(self.typing)]))

    def press(self, name: str) -> None:
        if key := next((key for key in self.keys() if name in key.names), None):
            key.run()
        elif self.typing:
            self.typing.press(name)

    def click(self, click: Click) -> None:
        y = click.y
        for part in self._parts:
            if 0 <= y < part.height:
                if isinstance(part, Field) and click.button == LEFT:
                    self.typing = part
                return part.mouse(click.x, y, click.button)
            y -= part.height
        return None

    def _footer(self, width: int) -> list[Line]:
        return [rule(width, self.place()), *self.nav.message(width), *self.hints(width)]
