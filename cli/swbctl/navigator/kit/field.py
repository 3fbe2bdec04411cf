"""A place to type."""

from bisect import bisect_right
from collections import deque
from collections.abc import Callable
from functools import lru_cache

from swbctl.navigator.kit import editing, theme
from swbctl.navigator.kit.canvas import Canvas
from swbctl.navigator.kit.cells import Line, cells, clean
from switchboard.errors import BadInput

NEW_LINE = "c-j"  # Shift+Enter and Alt+Enter are read as this
_MARGIN = 3
_TALLEST_LINE = 3  # rows
_LONGEST = 1 << 17  # characters: room to cut a text down to what an agent may be sent


class Field(Canvas):
    """One of several `lines` fills the room that is left."""

    def __init__(
        self, text: str = "", *, lines: bool = False, changed: Callable[[], None] = lambda: None
    ) -> None:
        super().__init__()
        self.text, self._at = text, len(text)
        self._multiline, self._changed = lines, changed
        self._top = 0
        self._cut = ""
        self._undone: deque[tuple[str, int]] = deque(maxlen=200)

    def set(self, text: str) -> None:
        self._replace(0, len(self.text), text)

    def insert(self, text: str) -> None:
        if len(self.text) + len(text) > _LONGEST:
            remedy = "Put it in a file, and name the file instead."
            raise BadInput("too_long", "That is too long to paste here.", remedy)
        self._replace(self._at, self._at, text if self._multiline else text.replace("\n", " "))

    def press(self, key: str) -> None:
        if len(key) == 1 or key == "space":
            self.insert(" " if key == "space" else key)
        elif key in editing.MOVES:
            self._at = editing.MOVES[key](self.text, self._at)
        elif place := editing.DELETIONS.get(key) or editing.CUTS.get(key):
            start, end = sorted((self._at, place(self.text, self._at)))
            if key in editing.CUTS and start < end:
                self._cut = self.text[start:end]
            self._replace(start, end, "")
        elif key == "c-y":
            self.insert(self._cut)
        elif key in ("c-_", "c-z") and self._undone:
            self.text, self._at = self._undone.pop()
            self._changed()
        elif key in ("up", "down"):
            self.wheel(1 if key == "down" else -1)

    @property
    def cursor(self) -> tuple[int, int]:
        starts = self._starts(self.width)
        row = bisect_right(starts, self._at) - 1
        return _MARGIN + cells(_shown(self.text[starts[row] : self._at])), row - self._top

    def wanted(self, width: int) -> int | None:
        return None if self._multiline else min(len(self._starts(width)), _TALLEST_LINE)

    def draw(self) -> list[Line]:
        starts, row = self._starts(self.width), self._top + self.cursor[1]
        self._top = max(min(self._top, row, len(starts) - self.height), row - self.height + 1, 0)
        ends = [*starts[1:], len(self.text)]
        return [
            [(theme.KEY, "   " if row else " › "), ("", _shown(self.text[starts[row] : ends[row]]))]
            for row in range(self._top, min(self._top + self.height, len(starts)))
        ]

    def wheel(self, step: int) -> None:
        x, y = self.cursor
        self.click(x, y + step, 0)

    def click(self, x: int, y: int, button: int) -> None:
        starts = [*self._starts(self.width), len(self.text) + 1]
        row = max(0, min(self._top + y, len(starts) - 2))
        self._at, room = starts[row], x - _MARGIN
        while self._at < starts[row + 1] - 1 and (room := room - _cells(self.text[self._at])) >= 0:
            self._at += 1

    def _starts(self, width: int) -> list[int]:
        """Where in the text each row begins."""
        starts: list[int] = []
        offset = 0
        for paragraph in self.text.split("\n"):
            starts += (offset + at for at in _breaks(paragraph, max(width - _MARGIN - 1, 2)))
            offset += len(paragraph) + 1
        return starts

    def _replace(self, start: int, end: int, text: str) -> None:
        before = self.text, self._at
        self.text, self._at = self.text[:start] + text + self.text[end:], start + len(text)
        if self.text != before[0]:
            self._undone.append(before)
            self._changed()


def _shown(text: str) -> str:
    return clean(text.removesuffix("\n").replace("\t", " "))


@lru_cache(1024)
def _cells(character: str) -> int:
    return cells(_shown(character))


@lru_cache(64)
def _breaks(paragraph: str, width: int) -> list[int]:
    breaks, used = [0], 0
    for at, character in enumerate(paragraph):
        if (used := used + _cells(character)) > width:
            breaks.append(paragraph.rfind(" ", breaks[-1], at) + 1 or at)
            used = sum(map(_cells, paragraph[breaks[-1] : at + 1]))
    return breaks
