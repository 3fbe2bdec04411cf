"""Asks how to merge a frame's branch, and does it."""

from typing import TYPE_CHECKING

from swbctl.navigator.actions.insisting import insist
from swbctl.navigator.kit.dialogs import Reader
from swbctl.navigator.kit.document import BLANK, words
from swbctl.navigator.kit.keys import Key
from switchboard.api.requests.checkouts import FrameMerge, MergeInfo
from switchboard.api.wire import FrameInfo
from switchboard.model.worktrees import MergeMethod

if TYPE_CHECKING:
    from swbctl.navigator.app import Navigator

_KEYS = {"y": MergeMethod.MERGE, "s": MergeMethod.SQUASH, "r": MergeMethod.REBASE}


class Merge(Reader):
    def __init__(self, nav: "Navigator", frame: FrameInfo) -> None:
        about = "Its work goes into the branch that it came from. A conflict changes nothing."
        super().__init__(nav, "Merge this task?", [words(frame.title), BLANK, words(about)])
        self._frame = frame

    def keys(self) -> list[Key]:
        ways = (Key(name, method, self._merge, method) for name, method in _KEYS.items())
        return [*ways, Key("n escape q c-c", "no", self.close), *self.document.keys()]

    def _merge(self, method: MergeMethod) -> None:
        self.close()
        self.nav.say("Merging…", lasting=True)
        request = FrameMerge(frame=self._frame.id, method=method)
        self.nav.do(insist(self.nav, request, self._frame, self._merged))

    async def _merged(self, done: MergeInfo) -> None:
        note = f"Merged into {done.into}." if done.merged else f"{done.into} has it all already."
        self.nav.say(f"{note} {done.warning or ''}".strip(), lasting=bool(done.warning))
        self.nav.pages[-1].uncovered()
