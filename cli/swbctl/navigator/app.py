"""The running navigator: its pages, its link to the backend, and what it has to say."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import contextmanager

from swbctl.navigator import screens
from swbctl.navigator.actions import moving
from swbctl.navigator.kit import theme
from swbctl.navigator.kit.cells import Line, wrap
from swbctl.navigator.kit.dialogs import Reader, explained
from swbctl.navigator.kit.keyboard import Click, Event, Focus, Paste, Press
from swbctl.navigator.kit.keys import written
from swbctl.navigator.kit.loop import Loop
from swbctl.navigator.kit.page import Page
from swbctl.navigator.link import Link
from swbctl.navigator.place import Place
from switchboard.api.requests.views import ViewCopy
from switchboard.api.wire import Status
from switchboard.config.keys import Action
from switchboard.errors import SwitchboardError
from switchboard.model.views import Screen

Work = Awaitable[object]
_NOTE_SECONDS = 5
_LONGEST_GOODBYE = 5  # seconds for saving a draft


class Navigator(Loop):
    def __init__(self, view: str, *, popup: bool) -> None:
        super().__init__()
        self.link = Link(view)
        self.popup = popup
        self.focused = popup
        self._said: list[tuple[str, str]] = []
        self._note_ends = 0.0
        self._news = asyncio.Event()
        self._jobs: set[asyncio.Task[None]] = set()

    async def run(self, screen: Screen, place: Place) -> None:
        news = self.link.client.watch()
        self.link.take(await anext(news))
        self.push(screens.page(self, screen, place))
        learning = self.do(self._learn_keys())
        self.begin()
        self.feed(Paste(text) if pasted else Press(text) for text, pasted in place.typed)
        following = self.do(self._follow(news))
        try:
            await self.ended
        finally:
            learning.cancel()
            following.cancel()
            leaving = [self.do(page.leave()) for page in self.pages]
            await asyncio.wait(self._jobs.union(leaving), timeout=_LONGEST_GOODBYE)

    @property
    def rows(self) -> int:
        return self.terminal.rows

    @property
    def watched(self) -> bool:
        return bool(self.link.view and self.link.view.clients)

    def take(self, event: Event) -> None:
        page = self.pages[-1]
        try:
            match event:
                case Focus(gained):
                    self.focused = gained or self.popup
                    self.terminal.ask_background()
                    self._refresh()
                case Press("f3"):  # how tmux passes on the search key
                    screens.find(self, from_agent=True)
                case Press(key) if action := self._popups_own(key):
                    self.do(moving.from_popup(self, action))
                case Press(key):
                    self.hush()
                    self.focused = True
                    page.press(key)
                case Paste(text) if page.typing:
                    page.typing.insert(text)
                case Click():
                    page.click(event)
        except SwitchboardError as error:
            self.complain(error)

    def push(self, page: Page) -> None:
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

    @contextmanager
    def finishing(self) -> Iterator[None]:
        """Once the user has gone on to an agent, a popup ends and the sidebar shows its tree.
        A page opened meanwhile stays."""
        self.typed_ahead()  # meant for the agent, so no command of ours
        pages = self.pages[0 if self.popup else 1 :]
        yield
        for page in reversed(pages):
            self.remove(page)

    def do(self, work: Work | Callable[..., Work], *given: object) -> asyncio.Task[None]:
        """Run `work` while keys go on being answered, and show its error."""

        async def job() -> None:
            try:
                await (work(*given) if callable(work) else work)
            except SwitchboardError as error:
                self.complain(error)
            except Exception as fault:
                self.exit(fault)
            self.invalidate()

        self._jobs.add(task := asyncio.create_task(job()))
        task.add_done_callback(self._jobs.discard)
        self.job_is_due = True
        return task

    async def until(self, holds: Callable[[], object]) -> None:
        """Wait for a status in which `holds`."""
        while not holds():
            self._news.clear()
            await self._news.wait()

    async def copy(self, text: str) -> None:
        await self.link.call(ViewCopy(text=text, view=self.link.view_id))
        self.say("Copied.")

    def say(self, note: str, *, lasting: bool = False) -> None:
        self._said = [(theme.QUIET if lasting else theme.GOOD, note)]
        self._note_ends = 0 if lasting else time.time() + _NOTE_SECONDS
        self.invalidate()

    def complain(self, error: SwitchboardError) -> None:
        """It stays until the next key; one too long for the footer gets a page."""
        self._said, self._note_ends = [(theme.BAD, error.message), ("", error.remedy)], 0
        if len(self.message(self.terminal.columns)) > self.rows // 2:
            self.hush()
            self.push(Reader(self, "That did not work", explained(error.message, error.remedy)))

    def hush(self) -> None:
        self._said, self._note_ends = [], 0

    def message(self, width: int) -> list[Line]:
        if self._note_ends:
            self.hush() if self._note_ends <= time.time() else self.wake(self._note_ends)
        margin: Line = [("", " ")]
        said = (each for each in self._said if each[1])
        return [line for style, text in said for line in wrap(text, width - 1, style, margin)]

    async def _learn_keys(self) -> None:
        while not self.link.keys:
            await self.until(lambda: not self.link.away)
            try:
                await self.link.read_keys()
            except SwitchboardError:  # the backend has gone, which the next news will say
                self._news.clear()
                await self._news.wait()

    async def _follow(self, news: AsyncIterator[Status | SwitchboardError]) -> None:
        async for each in news:
            was_watched = self.watched
            self.link.take(each)
            self._news.set()
            if self.watched and not was_watched:
                self.terminal.ask_background()
            self._refresh()

    def _popups_own(self, key: str) -> Action | None:
        return self.link.action(written(key)) if self.popup and not self.pages[-1].typing else None

    def _show_top(self) -> None:
        self.pages[-1].uncovered()
        self.invalidate()

    def _refresh(self) -> None:
        for page in [*self.pages]:
            page.refresh()
        self.invalidate()
