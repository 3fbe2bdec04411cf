"""Everything that can be done now, each with its key."""

from typing import TYPE_CHECKING

from swbctl.navigator import commands
from swbctl.navigator.commands import Command
from swbctl.navigator.kit.canvas import rule
from swbctl.navigator.kit.cells import Line, restyled, spread
from swbctl.navigator.kit.keys import Key, written
from swbctl.navigator.kit.listing import Listing
from swbctl.navigator.kit.page import Page
from swbctl.navigator.kit.theme import KEY, SELECTED
from switchboard.api.wire import FrameInfo

if TYPE_CHECKING:
    from swbctl.navigator.app import Navigator


class Menu(Page):
    def __init__(self, nav: "Navigator", frame: FrameInfo | None) -> None:
        self._frame = frame
        self.list = Listing(self._rows, self._run)
        self.list.fill({each.names: each for each in commands.ALL if each.suits(frame)})
        super().__init__(nav, frame.title if frame else "Switchboard", self.list)

    def keys(self) -> list[Key]:
        direct = (Key(each.names, "", self._run, each) for each in self.list.entries)
        choose = Key("enter", "choose", self.list.choose)
        return [choose, *self.list.keys(), *super().keys(), Key("space", "", self.close), *direct]

    def refresh(self) -> None:
        if not self.nav.focused:
            self.close()

    def _run(self, command: Command) -> None:
        self.close()
        command.run(self.nav, self._frame)

    def _rows(self, command: Command, width: int, selected: bool) -> list[Line]:
        text = spread([("", command.text)], [], width - 5)
        key = written(command.names.split()[0])
        row: Line = [(KEY, f" {key:3}"), *(restyled(text, SELECTED) if selected else text)]
        return [rule(width), row] if command is commands.GENERAL[0] and self._frame else [row]
