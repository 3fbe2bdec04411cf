"""Stopped frames that have a conversation to go back to, and the archive of those put away."""

from typing import TYPE_CHECKING

from swbctl.navigator import commands
from swbctl.navigator.actions import agents
from swbctl.navigator.kit.cells import Line, clean
from swbctl.navigator.kit.keys import Key
from swbctl.navigator.kit.listing import Listing
from swbctl.navigator.kit.page import Page
from swbctl.navigator.kit.theme import QUIET
from swbctl.navigator.place import Place
from swbctl.navigator.screens.rows import frame_row
from switchboard.api.requests.record import FrameArchive, FrameResumable, FrameUnarchive
from switchboard.api.wire import FrameInfo

if TYPE_CHECKING:
    from swbctl.navigator.app import Navigator


class Resume(Page):
    def __init__(self, nav: "Navigator", place: Place) -> None:
        self.list = Listing(self._rows, lambda frame: nav.do(agents.start(nav, frame)))
        super().__init__(nav, "Resume", self.list)
        self.subject = place.host or ""
        self._host = place.host
        self._archive = False
        nav.do(self._read())

    def keys(self) -> list[Key]:
        frame = self.list.selected
        put_away = "unarchive" if self._archive else "archive"
        return [
            Key("enter n", "resume" if frame else "", self.list.choose),
            Key("a", put_away if frame else "", self.nav.do, self._put_away),
            Key("tab", "the list" if self._archive else "the archive", self._turn),
            *commands.for_reading(self.nav, frame, "v o"),
            *self.list.keys(),
            *super().keys(),
        ]

    def _turn(self) -> None:
        self._archive = not self._archive
        self.nav.do(self._read())

    async def _read(self) -> None:
        frames = await self.nav.link.call(FrameResumable(archived=True), self._host)
        self.title = "Archive" if self._archive else "Resume"
        self.list.empty = "Nothing is archived." if self._archive else "No agent is stopped."
        self.list.fill({frame.id: frame for frame in frames if frame.archived == self._archive})

    async def _put_away(self) -> None:
        if frame := self.list.selected:
            request = FrameUnarchive if frame.archived else FrameArchive
            await self.nav.link.call(request(frame=frame.id), frame.host)
            await self._read()

    def _rows(self, frame: FrameInfo, width: int, selected: bool) -> list[Line]:
        title: Line = [("", clean(frame.title)), (QUIET, f"  {clean(frame.line)}")]
        return [frame_row(self.nav, frame, width, selected, title)]
