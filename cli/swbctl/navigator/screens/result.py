"""What a frame last said, what it handed back, and its final screen."""

from typing import TYPE_CHECKING

from swbctl.navigator import screens
from swbctl.navigator.kit.dialogs import Reader
from swbctl.navigator.kit.document import BLANK, Block, section, words
from swbctl.navigator.kit.keys import Key
from swbctl.navigator.kit.markdown import markdown
from swbctl.navigator.kit.theme import QUIET
from swbctl.navigator.place import Place
from switchboard.api.requests.frames import FrameResult
from switchboard.api.wire import ResultInfo
from switchboard.model.views import Screen

if TYPE_CHECKING:
    from swbctl.navigator.app import Navigator


class Result(Reader):
    def __init__(self, nav: "Navigator", place: Place) -> None:
        super().__init__(nav, "Result")
        self._place = place
        self._result: ResultInfo | None = None
        self._on_screen = False
        self.load(self._read())

    def keys(self) -> list[Key]:
        other = "answer" if self._on_screen else "final screen"
        return [
            Key("s tab", other if self._result and self._result.screen else "", self._turn),
            Key("o", "log", screens.show, self.nav, Screen.LOG, self._place),
            *super().keys(),
        ]

    async def _read(self) -> None:
        result = await self.nav.link.call(FrameResult(frame=self._place.frame), self._place.host)
        self._result, self.subject = result, result.title
        self._place = Place(result.frame, self._place.host)
        self._on_screen = bool(result.screen and not result.answer and not result.summary)
        self._fill(result)

    def _turn(self) -> None:
        if self._result and self._result.screen:
            self._on_screen = not self._on_screen
            self._fill(self._result)

    def _fill(self, result: ResultInfo) -> None:
        self.title = "Final screen" if self._on_screen else "Result"
        if self._on_screen:
            self.source = (result.screen or "").rstrip()
            self.document.show([words(row.rstrip()) for row in self.source.split("\n")])
            return
        self.source = result.answer or result.summary or ""
        blocks: list[Block] = [markdown(result.answer), BLANK] if result.answer else []
        for title, text in (("Handoff", result.summary), ("Next action", result.next_action)):
            if text:
                blocks += [section(title), markdown(text), BLANK]
        self.document.show(blocks[:-1] or [words("No answer yet.", QUIET)])
