"""Writes a prompt for a frame's queue. What is typed is saved as it is typed."""

import asyncio
from typing import TYPE_CHECKING
from uuid import uuid4

from swbctl.navigator.kit.canvas import Strip, rule
from swbctl.navigator.kit.cells import Line, fit, wrap
from swbctl.navigator.kit.dialogs import Form
from swbctl.navigator.kit.field import NEW_LINE, Field
from swbctl.navigator.kit.keys import Key
from swbctl.navigator.kit.theme import QUIET, URGENT
from swbctl.navigator.place import Place
from switchboard.api.requests.record import ComposerSave, DraftInfo, DraftRestore, DraftShow
from switchboard.api.requests.tasks import PromptDrop, PromptList, PromptSend
from switchboard.api.wire import PromptInfo
from switchboard.text import one_line

if TYPE_CHECKING:
    from swbctl.navigator.app import Navigator

_SAVE_PAUSE = 0.1


class Composer(Form):
    def __init__(self, nav: "Navigator", place: Place) -> None:
        self.field = Field(lines=True, changed=self._typed)
        super().__init__(nav, "Queue a prompt", Strip(self._queue), self.field)
        self._place = place
        self._waiting: list[PromptInfo] = []
        self._draft: DraftInfo | None = None  # as inherited; None once this composer has ended
        self._name = ""
        self._unsaved = False
        self._seen: object = None
        self._saving = asyncio.Lock()
        nav.do(self._open())

    def keys(self) -> list[Key]:
        restore = "restore unsent text" if self._draft and self._draft.detached else ""
        return [
            Key("enter", "send", self.submit, self._send),
            Key(NEW_LINE, "new line", self.field.insert, "\n"),
            Key("c-x", "take back the last" if self._waiting else "", self.nav.do, self._take_back),
            Key("c-r", restore, self.nav.do, self._restore),
            Key("escape", "keep for later", self.submit, lambda: self._save(closing=True)),
            Key("c-c", "", self.close),
        ]

    def refresh(self) -> None:
        if frame := self.nav.link.frames.get(self._place.frame or ""):
            self.subject = frame.title
            if self._seen != (seen := (frame.queued, frame.notice, frame.status)):
                self._seen = seen
                self.nav.do(self._list())

    async def leave(self) -> None:
        await self._save(leaving=True)

    async def _open(self) -> None:
        async with self._saving:
            draft = await self.nav.link.call(DraftShow(frame=self._place.frame), self._place.host)
            self._inherit(draft, draft.text + self.field.text)

    def _inherit(self, draft: DraftInfo, text: str) -> None:
        self._draft, self._name = draft, str(uuid4())
        self.field.set(text)

    def _typed(self) -> None:
        async def soon() -> None:
            await asyncio.sleep(_SAVE_PAUSE)
            self._unsaved = False
            await self._save()

        if not self._unsaved:
            self._unsaved = True
            self.nav.do(soon())

    async def _save(self, *, closing: bool = False, leaving: bool = False) -> None:
        async with self._saving:
            if not self._draft:
                return
            request = ComposerSave(
                frame=self._draft.frame,
                composer=self._name,
                inherited=self._draft.revision,
                text=self.field.text,
                closing=closing,
                leaving=leaving,
            )
            await self.nav.link.call(request, self._place.host)
            if closing or leaving:
                self._draft = None

    async def _send(self) -> None:
        async with self._saving:  # Enter can come before the draft has
            request = PromptSend(frame=self._place.frame, text=self.field.text)
        await self.nav.link.call(request, self._place.host)
        self.field.set("")
        await self._save(closing=True)

    async def _list(self) -> None:
        request = PromptList(frame=self._place.frame)
        self._waiting = await self.nav.link.call(request, self._place.host)

    async def _take_back(self) -> None:
        if self._waiting:
            request = PromptDrop(frame=self._place.frame, id=self._waiting[-1].id)
            dropped = await self.nav.link.call(request, self._place.host)
            self.field.set("\n\n".join(filter(None, (dropped.text, self.field.text))))

    async def _restore(self) -> None:
        if not (self._draft and self._draft.detached):
            return
        await self._save(closing=True)
        saved, link, frame = self.field.text, self.nav.link, self._place.frame
        try:
            await link.call(DraftRestore(frame=frame), self._place.host)
        finally:
            self.field.set(self.field.text.removeprefix(saved))
            await self._open()

    def _queue(self, width: int) -> list[Line]:
        if not self._waiting:
            return [fit([(QUIET, " The agent gets it once it is idle.")], width)]
        numbered = list(enumerate(self._waiting, 1))[-max(1, self.nav.rows // 4) :]
        lines = [fit([(QUIET, f" {n}. "), ("", one_line(p.text))], width) for n, p in numbered]
        reason = wrap(self._waiting[0].reason, width, URGENT, [("", " ")])[:2]
        return [*lines, *reason, rule(width)]
