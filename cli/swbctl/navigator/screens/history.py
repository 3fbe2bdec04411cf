"""Closed tasks, the last closed first. They can be read, but not run."""

from typing import TYPE_CHECKING

from swbctl.navigator import commands, screens
from swbctl.navigator.kit.cells import Line
from swbctl.navigator.kit.keys import Key
from swbctl.navigator.kit.listing import Listing
from swbctl.navigator.kit.page import Page
from swbctl.navigator.place import Place
from swbctl.navigator.screens.rows import frame_row
from switchboard.api.requests.frames import FrameHistory
from switchboard.api.wire import FrameInfo
from switchboard.model.views import Screen

if TYPE_CHECKING:
    from swbctl.navigator.app import Navigator

_PAGE = 200


class History(Page):
    def __init__(self, nav: "Navigator", place: Place) -> None:
        self.list = Listing(self._rows, lambda frame: screens.show(nav, Screen.DETAIL, frame))
        super().__init__(nav, "History", self.list)
        self.subject = place.host or ""
        self._host = place.host
        self._more = False
        nav.do(self._read())

    def keys(self) -> list[Key]:
        return [
            Key("enter v", "read", self.list.choose),
            *commands.for_reading(self.nav, self.list.selected, "i o d m f"),
            Key("/", "search", screens.find, self.nav),
            *self.list.keys(),
            *super().keys(),
        ]

    async def _read(self) -> None:
        request = FrameHistory(limit=_PAGE, offset=len(self.list.entries))
        older = await self.nav.link.call(request, self._host)
        self.list.empty = "No task has been closed yet."
        self.list.fill({frame.id: frame for frame in self.list.entries + older})
        self._more = len(older) == _PAGE

    def _rows(self, frame: FrameInfo, width: int, selected: bool) -> list[Line]:
        if self._more and frame is self.list.entries[-1]:
            self._more = False
            self.nav.do(self._read())
        return [frame_row(self.nav, frame, width, selected)]
