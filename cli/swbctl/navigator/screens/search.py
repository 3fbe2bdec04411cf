"""Jumps to an open frame by a few letters, and searches everything that was ever said."""

import asyncio
from collections.abc import Hashable
from typing import TYPE_CHECKING, NamedTuple

from swbctl.navigator import screens, wording
from swbctl.navigator.actions import moving
from swbctl.navigator.kit.cells import Line, clean, wrap
from swbctl.navigator.kit.field import Field
from swbctl.navigator.kit.fuzzy import lit, marked, ranked
from swbctl.navigator.kit.keys import Key
from swbctl.navigator.kit.listing import Listing
from swbctl.navigator.kit.page import Page
from swbctl.navigator.kit.theme import QUIET
from swbctl.navigator.place import Place
from swbctl.navigator.screens.rows import frame_row, row
from switchboard.api.requests import record
from switchboard.api.wire import FrameInfo
from switchboard.config.keys import Action
from switchboard.model.items import ItemKind
from switchboard.model.views import Screen

if TYPE_CHECKING:
    from swbctl.navigator.app import Navigator

_TYPING_PAUSE = 0.05


class Found(NamedTuple):
    hit: record.Hit
    host: str


class Search(Page):
    def __init__(self, nav: "Navigator", place: Place, *, from_agent: bool = False) -> None:
        self.field = Field(changed=self._typed)
        self.list: Listing[FrameInfo | Found] = Listing(self._rows, self._choose)
        super().__init__(nav, "Find", self.field, self.list)
        self.subject = "a frame, or words said"
        self._from_agent = from_agent  # the cursor goes back there if nothing is chosen
        self._hits: dict[str, list[record.Hit]] = {}
        self._frames: list[str] = []
        self._searches: list[asyncio.Task[None]] = []
        self._typed()

    def keys(self) -> list[Key]:
        hint = "open" if isinstance(self.list.selected, Found) else "show"
        choose = Key("enter", hint, self.list.choose)
        return [choose, *self.list.keys(letters=False), *super().keys()]

    def close(self) -> None:
        super().close()
        if self._from_agent:
            self.nav.do(moving.act(self.nav, Action.SIDEBAR))

    def refresh(self, *, afresh: bool = False) -> None:
        """The order changes only with the query, so that nothing moves under the user's hand."""
        frames = self.nav.link.frames
        entries: dict[Hashable, FrameInfo | Found] = {
            name: frames[name] for name in self._frames if name in frames
        }
        for host, hits in self._hits.items():
            for hit in hits:
                if hit.kind is not ItemKind.TITLE or hit.frame not in entries:
                    entries[hit.frame, hit.kind, hit.ordinal] = Found(hit, host)
        self.list.fill(entries, afresh=afresh)

    def _typed(self) -> None:
        status, query = self.nav.link.status, self.field.text
        frames = sorted(status.frames, key=lambda frame: not frame.attention)
        self._frames = [frame.id for frame in ranked(query, frames, self._searched)]
        self._hits, self.list.empty = {}, ""
        self.refresh(afresh=True)
        for search in self._searches:
            search.cancel()
        hosts = [status.host, *(host.name for host in status.hosts if host.online)]
        self._searches = [self.nav.do(self._search, host) for host in hosts if query.strip()]

    async def _search(self, host: str) -> None:
        await asyncio.sleep(_TYPING_PAUSE)
        self._hits[host] = await self.nav.link.call(record.Search(text=self.field.text), host)
        self.list.empty = "Nothing matches."
        self.refresh()

    async def leave(self) -> None:
        for search in self._searches:
            search.cancel()

    def _searched(self, frame: FrameInfo) -> str:
        return f"{frame.title} {frame.project} {self.nav.link.remote(frame.host) or ''}"

    def _choose(self, entry: FrameInfo | Found) -> None:
        if isinstance(entry, FrameInfo):
            self.nav.do(moving.show(self.nav, entry))
            return
        hit, host = entry.hit, self.nav.link.remote(entry.host)
        place = Place(hit.frame, host, hit.ordinal, self.field.text[:200])
        screens.show(self.nav, Screen.LOG if hit.ordinal else Screen.DETAIL, place)

    def _rows(self, entry: FrameInfo | Found, width: int, selected: bool) -> list[Line]:
        query = self.field.text
        if isinstance(entry, FrameInfo):
            return [frame_row(self.nav, entry, width, selected, marked(query, entry.title))]
        hit, frame = entry.hit, self.nav.link.frames.get(entry.hit.frame)
        mark = wording.mark(frame) if frame else (QUIET, "·")
        where = hit.kind + (f"@{entry.host}" if self.nav.link.remote(entry.host) else "")
        title = row(mark, [("", clean(hit.title))], where, width, selected)
        if hit.kind is ItemKind.TITLE:
            return [title]
        snippet = [lit(query, line) for line in wrap(hit.snippet, width - 1, QUIET, [("", "   ")])]
        first = next((index for index, line in enumerate(snippet) if len(line) > 2), 0)
        return [title, *snippet[max(0, min(first, len(snippet) - 2)) :][:2]]
