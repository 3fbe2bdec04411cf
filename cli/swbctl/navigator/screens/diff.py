"""What has changed in a frame's checkout."""

from typing import TYPE_CHECKING

from swbctl.navigator import commands
from swbctl.navigator.kit.dialogs import Reader
from swbctl.navigator.kit.document import BLANK, Block, words
from swbctl.navigator.kit.keys import Key
from swbctl.navigator.kit.theme import ACCENT, BAD, GOOD, QUIET, STRONG, URGENT
from swbctl.navigator.place import Place
from switchboard.api.requests.checkouts import FrameDiff
from switchboard.api.requests.frames import FrameShow
from switchboard.api.wire import FrameInfo

if TYPE_CHECKING:
    from swbctl.navigator.app import Navigator

_FILE = "diff --git "
_STYLES = {"+": GOOD, "-": BAD, "@": ACCENT}


class Diff(Reader):
    def __init__(self, nav: "Navigator", place: Place) -> None:
        super().__init__(nav, "Changes")
        self._frame: FrameInfo | None = None
        self._files: list[int] = []
        self.load(self._read(place))

    def keys(self) -> list[Key]:
        return [
            Key("n ]", "next file" if self._files else "", self._to_file, 1),
            Key("p [", "previous" if self._files else "", self._to_file, -1),
            *commands.for_reading(self.nav, self._frame, "m"),
            *super().keys(),
        ]

    async def _read(self, place: Place) -> None:
        self._frame = await self.nav.link.call(FrameShow(frame=place.frame), place.host)
        found = await self.nav.link.call(FrameDiff(frame=self._frame.id), place.host)
        self.subject = " on ".join(filter(None, (self._frame.title, found.branch)))
        self.source = found.diff
        blocks: list[Block] = []
        in_header = False
        for line in found.diff.removesuffix("\n").split("\n"):
            in_header = line.startswith(_FILE) or (in_header and not line.startswith("@@"))
            if line.startswith(_FILE):
                self._files.append(len(blocks) + 1)
                blocks += [BLANK, words(line, STRONG)]
            else:
                blocks.append(words(line, QUIET if in_header else _STYLES.get(line[:1], "")))
        if found.truncated:
            blocks += [BLANK, words("The rest is too long to show. Use git diff.", URGENT)]
        self.document.show(blocks if found.diff else [words("Nothing has changed.", QUIET)])

    def _to_file(self, step: int) -> None:
        ahead = (at for at in self._files[::step] if (at - self.document.block) * step > 0)
        if found := next(ahead, None):
            self.document.jump(found)
