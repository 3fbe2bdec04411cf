"""Runs a stack of pages: gives the top one the keys, and paints it when anything has changed."""

import asyncio
import os
import signal
import time
from collections import deque
from collections.abc import Iterable

from swbctl.navigator.kit.keyboard import Background, Event, Keyboard, Paste, Press
from swbctl.navigator.kit.page import Page
from swbctl.navigator.kit.terminal import Terminal

_NEVER = float("inf")


class Loop:
    def __init__(self) -> None:
        self.pages: list[Page] = []
        self.terminal = Terminal()
        self._loop = asyncio.get_running_loop()
        self.ended: asyncio.Future[None] = self._loop.create_future()
        self._keyboard = Keyboard()
        self._unread: deque[Event] = deque()
        self.job_is_due = False  # it is to begin before the next event is taken
        self._stale = False
        self._alarm: asyncio.TimerHandle | None = None
        self._wake_at = _NEVER

    @property
    def watched(self) -> bool:
        """Whether anyone can see the screen."""
        return True

    def take(self, event: Event) -> None:
        raise NotImplementedError

    def begin(self) -> None:
        self._loop.set_exception_handler(lambda _, about: self.exit(about.get("exception")))
        self._loop.add_signal_handler(signal.SIGWINCH, self._repaint)
        for number in (signal.SIGHUP, signal.SIGTERM):
            self._loop.add_signal_handler(number, self.exit)
        self.terminal.take()
        self.terminal.ask_background()
        self._loop.add_reader(0, self._read)
        self._repaint()

    def feed(self, events: Iterable[Event] = ()) -> None:
        self._unread += events
        self.job_is_due = False
        while self._unread and not self.ended.done():
            if self.job_is_due:
                self._loop.call_soon(self.feed)
                return
            self._handle(self._unread.popleft())

    def typed_ahead(self) -> tuple[tuple[str, bool], ...]:
        """Takes away the keys and pastes that came along with this event, as on a slow link."""
        typed = [each for each in self._unread if isinstance(each, Press | Paste)]
        self._unread = deque(e for e in self._unread if not isinstance(e, Press | Paste))
        return tuple((each[0], isinstance(each, Paste)) for each in typed)

    def exit(self, fault: BaseException | None = None) -> None:
        self._loop.remove_reader(0)
        if not self.ended.done():
            self.ended.set_exception(fault) if fault else self.ended.set_result(None)

    def invalidate(self) -> None:
        if not self._stale:
            self._stale = True
            self._loop.call_soon(self._paint)

    def wake(self, moment: float) -> None:
        """Called while drawing something that will read differently at `moment`."""
        self._wake_at = min(self._wake_at, moment)

    def _read(self) -> None:
        try:
            data = os.read(0, 1 << 16)
        except OSError:
            data = b""
        if not data:
            self.exit()
        self.feed(self._keyboard.feed(data))

    def _handle(self, event: Event) -> None:
        if isinstance(event, Background):
            if self.terminal.light != event.light:
                self.terminal.light = event.light
                self._repaint()
            return
        top = self.pages[-1]
        self.take(event)
        self.invalidate()
        if self.pages[-1] is not top:  # the next event may be a click on it
            self._paint()

    def _repaint(self) -> None:
        self.terminal.forget()
        self.invalidate()

    def _paint(self) -> None:
        self._stale, self._wake_at = False, _NEVER
        if self._alarm:
            self._alarm.cancel()
        if not self.ended.done():
            self.terminal.paint(*self.pages[-1].render(self.terminal.columns, self.terminal.rows))
        if self._wake_at < _NEVER and self.watched:
            self._alarm = self._loop.call_later(self._wake_at - time.time(), self.invalidate)
