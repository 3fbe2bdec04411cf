"""Puts notices on the screen: once each, a burst as one, and only while they are true."""

import asyncio
import sys
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from switchboard.api.wire import Status
from switchboard_desktop.choices import Choice
from switchboard_desktop.notices import Key, Notice, Notices, Topic

if TYPE_CHECKING:
    from switchboard_desktop.notification_server import NotificationServer, Posted

_SETTLE = 0.25  # what is over by then, such as a turn between two queued prompts, is never told
_BURST = 3.0
_MOST_BUTTONS = 3
_MOST_LINES = 6


@dataclass
class _Card:
    notices: list[Notice]
    shown_at: float
    posted: "Posted | None" = None


class Notifier:
    """`watched` gives the views that the user is looking at, among those that it is asked about.
    `balloon` is for a desktop with no notification server."""

    def __init__(
        self,
        chosen: Callable[[Choice], object],
        watched: Callable[[set[str]], Awaitable[set[str]]],
        balloon: Callable[[str, str, Callable[[], object]], object],
    ) -> None:
        self._chosen, self._watched, self._balloon = chosen, watched, balloon
        self._notices = Notices()
        self._fresh: dict[Key, None] = {}
        self._cards: list[_Card] = []
        self._changed = asyncio.Event()
        self._remark: Posted | None = None
        self._server: NotificationServer | None = None
        if sys.platform == "linux":
            from switchboard_desktop import notification_server

            self._server = notification_server.NotificationServer()

    def follow(self, status: Status) -> None:
        self._fresh |= dict.fromkeys(notice.key for notice in self._notices.follow(status))
        if self._fresh or self._cards:
            self._changed.set()

    def seen(self, view: str) -> None:
        """The user has been taken to this view, so a turn that ended in it is news no longer."""
        self._notices.seen(view)
        self._changed.set()

    async def run(self) -> None:
        try:
            while await self._changed.wait():
                if self._fresh:
                    await asyncio.sleep(_SETTLE)
                self._changed.clear()
                fresh, self._fresh = list(self._fresh), {}
                for card in list(self._cards):
                    await self._keep(card, [n for n in card.notices if self._holds(n, fresh)])
                await self._announce(fresh)
        finally:
            for card in list(self._cards):  # their buttons would lead nowhere
                await self._keep(card, [])

    async def say(self, title: str, text: str) -> bool:
        """A passing remark, in place of the last one. False if there is no server to show it."""
        if self._server:
            with suppress(OSError):
                last = self._remark if self._server.showing(self._remark) else None
                self._remark = await self._server.post(title, text, [], replacing=last)
                return True
        return False

    def _holds(self, notice: Notice, fresh: list[Key]) -> bool:
        return notice.key in self._notices.standing and notice.key not in fresh

    async def _keep(self, card: _Card, notices: list[Notice]) -> None:
        if self._server and notices and self._server.showing(card.posted):
            if notices != card.notices:
                card.notices = notices
                await self._post(card)
            return
        self._cards.remove(card)
        if self._server:
            await self._server.withdraw(card.posted)

    async def _announce(self, keys: list[Key]) -> None:
        notices = list(filter(None, map(self._notices.standing.get, keys)))
        views = {notice.shown_in for notice in notices if notice.shown_in}
        watched = await self._watched(views) if views else set()
        if notices := [notice for notice in notices if notice.shown_in not in watched]:
            if not self._cards or time.monotonic() - self._cards[-1].shown_at > _BURST:
                self._cards.append(_Card([], time.monotonic()))
            card = self._cards[-1]
            card.notices = sorted(card.notices + notices, key=lambda n: list(Topic).index(n.topic))
            await self._post(card)

    async def _post(self, card: _Card) -> None:
        notices, first = card.notices, card.notices[0]
        title, text, labels = first.title, first.text, [first.button]
        if len(notices) > 1:
            title = f"{len(notices)} things to look at"
            lines = [notice.title for notice in notices[:_MOST_LINES]]
            more = len(notices) - _MOST_LINES
            text = "\n".join([*lines, f"and {more} more"] if more > 0 else lines)
            labels = [f"{notice.button}: {notice.name}" for notice in notices[:_MOST_BUTTONS]]
        buttons: list[tuple[str, Callable[[], object]]] = [
            (label, partial(self._chosen, notice.choice))
            for label, notice in zip(labels, notices, strict=False)
        ]
        if self._server:
            with suppress(OSError):
                lasting = first.topic is not Topic.FINISHED
                card.posted = await self._server.post(
                    title, text, buttons, lasting=lasting, replacing=card.posted
                )
                return
        self._balloon(title, text, buttons[0][1])
