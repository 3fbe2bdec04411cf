"""The running navigator: a stack of pages, redrawn when a key or a status comes."""

import asyncio
import signal
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

from prompt_toolkit.application import Application
from prompt_toolkit.key_binding import DynamicKeyBindings, KeyBindings, merge_key_bindings
from prompt_toolkit.layout import DynamicContainer, Layout, Window

from swbctl.navigator import screens
from swbctl.navigator.kit import keyboard, theme
from swbctl.navigator.kit.cells import Line, wrap
from swbctl.navigator.kit.dialogs import Reader, explained
from swbctl.navigator.kit.page import Page
from swbctl.navigator.link import Link
from swbctl.navigator.place import Place
from switchboard.api.requests.views import ViewCopy
from switchboard.errors import SwitchboardError
from switchboard.model.views import Screen

Work = Awaitable[object]
_ESCAPE_WAIT = 0.015  # tmux writes a key's whole sequence at once
_NOTE_SECONDS = 5
_LONGEST_GOODBYE = 5  # seconds for saving a draft


class Navigator:
    def __init__(self, view: str, *, popup: bool) -> None:
        self.link = Link(view)
        self.popup = popup
        self.focused = popup
        self.pages: list[Page] = []
        self._said: list[tuple[str, str]] = []
        self._note_ends = 0.0
        self._alarm: asyncio.TimerHandle | None = None
        self._wake_at = float("inf")
        self._jobs: set[asyncio.Task[None]] = set()
        blank = Window()
        own_keys = DynamicKeyBindings(lambda: self.pages[-1].bindings if self.pages else None)
        self.app: Application[None] = Application(
            Layout(DynamicContainer(lambda: self.pages[-1].container if self.pages else blank)),
            key_bindings=merge_key_bindings([own_keys, self._keys_of_every_page()]),
            style=theme.STYLE,
            include_default_pygments_style=False,
            full_screen=True,
            input=keyboard.keyboard(),
            max_render_postpone_time=None,
            terminal_size_polling_interval=None,
            after_render=lambda _: self._set_alarm(),
        )
        self.app.ttimeoutlen = self.app.timeoutlen = _ESCAPE_WAIT

    async def run(self, screen: Screen, place: Place) -> None:
        news = self.link.client.watch()
        self.link.take(await anext(news))
        self.push(screens.page(self, screen, place))

        async def follow() -> None:
            async for each in news:
                self.link.take(each)
                self._refresh()

        def begin() -> None:
            self.app.output.write_raw(keyboard.REPORTS_ON)
            self.app.create_background_task(follow())

        for number in (signal.SIGHUP, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, self.exit)
        try:
            with suppress(EOFError, OSError):  # the terminal has gone
                await self.app.run_async(pre_run=begin, set_exception_handler=False)
                self.app.output.write_raw(keyboard.REPORTS_OFF)
                self.app.output.flush()
        finally:
            for page in self.pages:
                self.do(page.leave())
            await asyncio.wait(self._jobs, timeout=_LONGEST_GOODBYE)

    @property
    def rows(self) -> int:
        return self.app.output.get_size().rows

    def exit(self) -> None:
        if self.app.is_running and not self.app.is_done:
            self.app.exit()

    def push(self, page: Page) -> None:
        if self.pages:
            self.pages[-1].cursor = self.app.layout.current_window
        self.pages.append(page)
        page.refresh()
        self._show_top()

    def remove(self, page: Page) -> None:
        if self.pages == [page]:
            self.exit()
        elif page in self.pages:
            self.pages.remove(page)
            self.do(page.leave())
            self._show_top()

    def finish(self) -> None:
        """The user has gone on to an agent: a popup ends, and the sidebar shows its tree."""
        for page in self.pages[0 if self.popup else 1 :][::-1]:
            self.remove(page)

    def do(self, work: Work | Callable[..., Work], *given: object) -> asyncio.Task[None]:
        """Run `work` while keys go on being answered, and show its error."""

        async def job() -> None:
            try:
                await (work(*given) if callable(work) else work)
            except SwitchboardError as error:
                self.complain(error)
            self.app.invalidate()

        self._jobs.add(task := asyncio.create_task(job()))
        task.add_done_callback(self._jobs.discard)
        return task

    async def copy(self, text: str) -> None:
        await self.link.call(ViewCopy(text=text, view=self.link.view_id))
        self.say("Copied.")

    def say(self, note: str, *, lasting: bool = False) -> None:
        self._said = [(theme.QUIET if lasting else theme.GOOD, note)]
        self._note_ends = 0 if lasting else time.time() + _NOTE_SECONDS
        self.app.invalidate()

    def complain(self, error: SwitchboardError) -> None:
        """It stays until the next key; one too long for the footer gets a page."""
        self._said, self._note_ends = [(theme.BAD, error.message), ("", error.remedy)], 0
        size = self.app.output.get_size()
        if len(self.message(size.columns)) > size.rows // 2:
            self.hush()
            self.push(Reader(self, "That did not work", explained(error.message, error.remedy)))

    def hush(self) -> None:
        self._said, self._note_ends = [], 0

    def message(self, width: int) -> list[Line]:
        if self._note_ends:
            self.hush() if self._note_ends <= time.time() else self.wake(self._note_ends)
        margin: Line = [("", " ")]
        return [line for style, text in self._said for line in wrap(text, width - 1, style, margin)]

    def wake(self, moment: float) -> None:
        """Called while drawing something that will read differently at `moment`."""
        self._wake_at = min(self._wake_at, moment)

    def _set_alarm(self) -> None:
        moment, self._wake_at = self._wake_at, float("inf")
        if self._alarm:
            self._alarm.cancel()
        if moment < float("inf") and self.link.view and self.link.view.clients:
            delay = moment - time.time()
            self._alarm = asyncio.get_running_loop().call_later(delay, self.app.invalidate)

    def _show_top(self) -> None:
        self.app.layout.focus(self.pages[-1].cursor)
        self.pages[-1].uncovered()
        self.app.invalidate()

    def _keys_of_every_page(self) -> KeyBindings:
        bindings = KeyBindings()
        bindings.add("f3")(lambda _: screens.search(self, from_agent=True))
        bindings.add(keyboard.FOCUS_IN)(lambda _: self._focus(True))
        bindings.add(keyboard.FOCUS_OUT)(lambda _: self._focus(False))
        return bindings

    def _focus(self, focused: bool) -> None:
        self.focused = focused or self.popup
        self._refresh()

    def _refresh(self) -> None:
        for page in [*self.pages]:
            page.refresh()
        self.app.invalidate()
