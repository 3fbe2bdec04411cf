"""Worktrees that no open frame owns, each with the reason that it is kept."""

from typing import TYPE_CHECKING

from swbctl import phrases
from swbctl.navigator import screens
from swbctl.navigator.kit.cells import Line, clean, wrap
from swbctl.navigator.kit.keys import Key
from swbctl.navigator.kit.listing import Listing
from swbctl.navigator.kit.page import Page
from swbctl.navigator.kit.theme import GOOD, QUIET, STRONG, URGENT
from swbctl.navigator.place import Place
from swbctl.navigator.screens.merge import Merge
from swbctl.navigator.screens.rows import row
from switchboard.api.requests.checkouts import CheckoutInfo, CheckoutList, CheckoutPrune
from switchboard.api.requests.frames import FrameShow
from switchboard.model.views import Screen

if TYPE_CHECKING:
    from swbctl.navigator.app import Navigator


class Checkouts(Page):
    def __init__(self, nav: "Navigator", place: Place) -> None:
        self.list = Listing(self._rows, self._diff)
        super().__init__(nav, "Leftover worktrees", self.list)
        self.subject = place.host or ""
        self._host = place.host

    def keys(self) -> list[Key]:
        chosen, do = self.list.selected, self.nav.do
        owned = bool(chosen and chosen.frame)
        return [
            Key("enter d", "diff" * owned, self.list.choose),
            Key("m", "merge" * owned, do, self._merge),
            Key("y", "copy path" * bool(chosen), do, self._copy),
            Key("P", "prune the finished" * bool(chosen), do, self._prune),
            *self.list.keys(),
            *super().keys(),
        ]

    def uncovered(self) -> None:
        self.nav.do(self._read())

    async def _read(self) -> None:
        left = await self.nav.link.call(CheckoutList(), self._host)
        self.list.empty = "No worktree is left over."
        self.list.fill({checkout.path: checkout for checkout in left})

    def _diff(self, checkout: CheckoutInfo) -> None:
        if checkout.frame:
            screens.show(self.nav, Screen.DIFF, Place(checkout.frame, self._host))

    async def _merge(self) -> None:
        if (chosen := self.list.selected) and chosen.frame:
            frame = await self.nav.link.call(FrameShow(frame=chosen.frame), self._host)
            self.nav.push(Merge(self.nav, frame))

    async def _copy(self) -> None:
        if chosen := self.list.selected:
            await self.nav.copy(chosen.path)

    async def _prune(self) -> None:
        done = await self.nav.link.call(CheckoutPrune(), self._host)
        await self._read()
        self.nav.say(f"Removed {len(done.removed)}, kept {len(done.kept)}.")

    def _rows(self, checkout: CheckoutInfo, width: int, selected: bool) -> list[Line]:
        style, margin = URGENT if checkout.reasons else GOOD, ("", "   ")
        why = "; ".join(checkout.reasons) or "finished: nothing would be lost"
        return [
            row(
                (style, "•"), [(STRONG, clean(checkout.branch))], checkout.project, width, selected
            ),
            *wrap(why, width, style, [margin]),
            *wrap(phrases.folder(checkout.path), width, QUIET, [margin]),
        ]
