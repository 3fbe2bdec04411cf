"""Takes over a conversation that was begun in a project outside Switchboard."""

from typing import TYPE_CHECKING

from swbctl.navigator import wording
from swbctl.navigator.actions import agents
from swbctl.navigator.kit.cells import Line
from swbctl.navigator.kit.dialogs import Form
from swbctl.navigator.kit.field import Field
from swbctl.navigator.kit.fuzzy import marked, ranked
from swbctl.navigator.kit.keys import Key
from swbctl.navigator.kit.listing import Listing
from swbctl.navigator.kit.theme import QUIET
from swbctl.navigator.place import Place
from swbctl.navigator.screens.rows import row
from switchboard.api.requests.record import FrameAdopt, SessionInfo, SessionList

if TYPE_CHECKING:
    from swbctl.navigator.app import Navigator


class Adopt(Form):
    def __init__(self, nav: "Navigator", place: Place) -> None:
        self.field = Field(changed=self._offer)
        self.list = Listing(self._rows, lambda session: self.submit(lambda: self._adopt(session)))
        super().__init__(nav, "Adopt", self.field, self.list)
        frame = nav.link.frames.get(place.frame or "")
        self._project, self._host = frame.project if frame else None, place.host
        self.subject = f"a conversation begun in {self._project} outside Switchboard"
        self._sessions: list[SessionInfo] = []
        nav.do(self._read())

    def keys(self) -> list[Key]:
        choose = Key("enter", "adopt" if self.list.entries else "", self.list.choose)
        return [choose, *self.list.keys(letters=False), *super().keys()]

    async def _read(self) -> None:
        self._sessions = await self.nav.link.call(SessionList(project=self._project), self._host)
        self.list.empty = "Nothing matches." if self._sessions else "There is none."
        self._offer()

    def _offer(self) -> None:
        found = ranked(self.field.text, self._sessions, lambda session: session.title)
        self.list.fill({session.session: session for session in found}, afresh=True)

    async def _adopt(self, session: SessionInfo) -> None:
        request = FrameAdopt(session=session.session, project=self._project)
        await agents.launch(self.nav, request, self._host)

    def _rows(self, session: SessionInfo, width: int, selected: bool) -> list[Line]:
        about = f"{session.provider}  {wording.age(session.updated_at):>3}"
        return [row((QUIET, "·"), marked(self.field.text, session.title), about, width, selected)]
