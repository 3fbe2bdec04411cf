"""A frame's conversation, fetched a page at a time as it is scrolled."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from swbctl.navigator.actions import moving
from swbctl.navigator.kit.cells import Line, wrap
from swbctl.navigator.kit.dialogs import Reader
from swbctl.navigator.kit.document import Block, section, words
from swbctl.navigator.kit.fuzzy import lit
from swbctl.navigator.kit.keys import Key
from swbctl.navigator.kit.markdown import markdown
from swbctl.navigator.kit.theme import ACCENT, GOOD, QUIET
from swbctl.navigator.place import Place
from switchboard.api.requests.frames import FrameShow
from switchboard.api.requests.record import FrameLog, LogItem
from switchboard.model.items import ItemKind

if TYPE_CHECKING:
    from swbctl.navigator.app import Navigator

_PAGE = 300
_MARGIN = 100  # items; nearer than this to an edge of what is loaded, the next page is fetched
_ASIDES = (ItemKind.TOOL, ItemKind.OUTCOME, ItemKind.NOTE)


class Log(Reader):
    def __init__(self, nav: "Navigator", place: Place) -> None:
        super().__init__(nav, "Log")
        self._place = place
        self._items: list[LogItem] = []
        self._later = False  # there may be items after those loaded
        self._whole = False  # what is loaded reached the end of the log
        self._busy = 1  # fetches that have not ended well: after an error none starts by itself
        self._turn = asyncio.Lock()
        self.load(self._open())

    def keys(self) -> list[Key]:
        frame = self.nav.link.frames.get(self._place.frame or "")
        go = Key("enter", "go to the agent" if frame else "", self._go)
        ends = Key("home g", "", self._run, self._from, 1), Key("end G", "", self._run, self._end)
        copy = Key("y c", "copy the top answer" if self._items else "", self._copy_answer)
        return [go, copy, *ends, *super().keys()]

    def refresh(self) -> None:
        self._later = True

    def place(self) -> Line:
        top = self.document.block
        if self._busy:
            return super().place()
        if self._items and self._items[0].ordinal > 1 and top < _MARGIN:
            self._run(self._earlier)
        elif self._later and len(self._items) - top < _MARGIN:
            self._run(self._onward)
        return super().place()

    def _copy_answer(self) -> None:
        onward = self._items[self.document.block :]
        if item := next((item for item in onward if item.kind is ItemKind.ANSWER), None):
            self.nav.do(self.nav.copy(item.text))

    def _go(self) -> None:
        if frame := self.nav.link.frames.get(self._place.frame or ""):
            self.nav.do(moving.show(self.nav, frame))

    def _run(self, step: Callable[..., Awaitable[None]], *given: int) -> None:
        async def alone() -> None:
            async with self._turn:
                await step(*given)
            self._busy -= 1

        self._busy += 1
        self.nav.do(alone())

    async def _open(self) -> None:
        async with self._turn:
            frame = await self.nav.link.call(FrameShow(frame=self._place.frame), self._place.host)
            self.subject = frame.title
            await (self._from(self._place.ordinal) if self._place.ordinal else self._end())
            self.document.seeking = bool(self._place.ordinal)
        self._busy -= 1

    async def _fetch(self, **part: int) -> list[LogItem]:
        return await self.nav.link.call(FrameLog(frame=self._place.frame, **part), self._place.host)

    async def _from(self, ordinal: int) -> None:
        after = max(0, ordinal - 1 - _MARGIN)
        self._show(await self._fetch(after=after, limit=_PAGE))
        self._later, self._whole = True, len(self._items) < _PAGE
        self.document.jump(max(0, min(ordinal - after, len(self._items)) - 1))

    async def _end(self) -> None:
        self._show(await self._fetch(last=_PAGE))
        self._whole = True
        self.document.to_end()

    async def _earlier(self) -> None:
        items = await self._fetch(before=self._items[0].ordinal, last=_PAGE)
        self._items[:0] = items
        blocks = [*map(self._block, items), *self.document.blocks]
        self.document.show(blocks, self.document.block + len(items), self.document.line)

    async def _onward(self) -> None:
        self._later = False
        items = await self._fetch(after=self._items[-1].ordinal if self._items else 0, limit=_PAGE)
        following, self._whole = self._whole and self.document.at_end, len(items) < _PAGE
        self._later |= not self._whole
        if not self._items:
            self._show(items)
        elif items:
            self._items += items
            self.document.blocks = [*self.document.blocks, *map(self._block, items)]
            if following:
                self.document.to_end()

    def _show(self, items: list[LogItem]) -> None:
        self._items = items
        self.document.show([*map(self._block, items)] or [words("Nothing said yet.", QUIET)])

    def _block(self, item: LogItem) -> Block:
        def lines(width: int) -> list[Line]:
            if item.kind in _ASIDES:
                first, *rest = wrap(item.text, width, QUIET, [("", "  ")])
                return [lit(query, line) for line in ([(QUIET, "· "), *first[1:]], *rest)]
            written = item.kind is ItemKind.PROMPT
            when = time.strftime("%d %b %H:%M", time.localtime(item.at)) if item.at else ""
            title = section(item.kind.capitalize(), GOOD if written else ACCENT, when)
            body = (words if written else markdown)(item.text)(width)
            return [[], *title(width), *(lit(query, line) for line in body)]

        query = self._place.query
        return lines
