"""Pages that show a text, ask a question, or take a line."""

from collections.abc import Awaitable, Callable, Sequence
from typing import TYPE_CHECKING

from swbctl.navigator.kit.canvas import Canvas, Strip
from swbctl.navigator.kit.cells import Line, wrap
from swbctl.navigator.kit.document import BLANK, Block, Document, words
from swbctl.navigator.kit.field import Field
from swbctl.navigator.kit.keys import Key
from swbctl.navigator.kit.page import Page
from swbctl.navigator.kit.theme import BAD, QUIET
from switchboard.errors import SwitchboardError

if TYPE_CHECKING:
    from swbctl.navigator.app import Navigator


class Reader(Page):
    """`source` is what copying gives."""

    def __init__(self, nav: "Navigator", title: str, blocks: Sequence[Block] = ()) -> None:
        self.document = Document()
        self.document.show(blocks or [words("Loading…", QUIET)])
        self.source = ""
        super().__init__(nav, title, self.document)

    def keys(self) -> list[Key]:
        copy = Key("y c", "copy" if self.source else "", self._copy)
        return [*self.document.keys(), copy, *super().keys()]

    def load(self, reading: Awaitable[None]) -> None:
        """If `reading` fails, the reason takes the place of the text."""

        async def read() -> None:
            try:
                await reading
            except SwitchboardError as error:
                self.document.show(explained(error.message, error.remedy))

        self.nav.do(read())

    def place(self) -> Line:
        return [(QUIET, place)] if (place := self.document.place()) else []

    def _copy(self) -> None:
        if self.source:
            self.nav.do(self.nav.copy(self.source))


class Question(Reader):
    """Only `y` agrees, so that an Enter meant for the agent does no harm."""

    def __init__(
        self, nav: "Navigator", title: str, text: str, verb: str, act: Callable[[], Awaitable[None]]
    ) -> None:
        super().__init__(nav, title, [words(text)])
        self._verb, self._act = verb, act

    def keys(self) -> list[Key]:
        no = Key("n escape q c-c", "no", self.close)
        return [Key("y Y", self._verb, self._agree), no, *self.document.keys()]

    def _agree(self) -> None:
        self.close()
        self.nav.do(self._act())


class Form(Page):
    """It stays, with all that was typed, until what it asks for has been done."""

    _busy = False

    def submit(self, act: Callable[[], Awaitable[object]]) -> None:
        async def once() -> None:
            try:
                await act()
                self.close()
            finally:
                self._busy = False

        if not self._busy:
            self._busy = True
            self.nav.do(once())


class Prompt(Form):
    def __init__(
        self,
        nav: "Navigator",
        title: str,
        about: str,
        text: str,
        act: Callable[[str], Awaitable[object]],
    ) -> None:
        field = Field(text)
        self._enter = Key("enter", title.lower(), self.submit, lambda: act(field.text))
        super().__init__(nav, title, label(about), field, Canvas())

    def keys(self) -> list[Key]:
        return [self._enter, *super().keys()]


def explained(message: str, remedy: str) -> list[Block]:
    return [words(message, BAD), BLANK, words(remedy)]


def label(text: str) -> Strip:
    return Strip(lambda width: wrap(text, width - 1, QUIET, [("", " ")]))
