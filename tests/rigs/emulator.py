"""pyte, with the parts of xterm that tmux and the agents use and pyte lacks."""

import re
from collections.abc import Callable
from typing import ClassVar

import pyte
from pyte.screens import Margins

_ALTERNATE_SCREEN = 1049
_DIM, _NORMAL, _BLINK, _STEADY, _COLOURS = 2, 22, 5, 25, (38, 48)
# pyte would draw these, or take them for others.
_UNKNOWN = re.compile(
    rb"\x1b[P_].*?\x1b\\|\x1b\[(?:[<=>][\d;]*[a-z]|\?[\d;]*[mnu]|[\d;]*:[\d;:]*m)", re.DOTALL
)
_UNFINISHED = re.compile(rb"\x1b(?:\[[\d;:<=>?]*|[P_][^\x1b]*\x1b?)?\Z")


class Screen(pyte.Screen):
    """A cell's `blink` stands for dim, which pyte does not keep."""

    def __init__(self, columns: int, rows: int, reply: Callable[[str], None]) -> None:
        super().__init__(columns, rows)
        self.write_process_input = reply
        self._main = {}
        self._rows: dict[int, str] = {}

    def rows(self) -> list[str]:
        for y in self.dirty:
            row = self.buffer[y]
            self._rows[y] = "".join([row[x].data for x in range(self.columns)]).rstrip()
        self.dirty.clear()
        return [self._rows.get(y, "") for y in range(self.lines)]

    def scroll_up(self, count=1, **_):
        self._scroll(self.delete_lines, count)

    def scroll_down(self, count=1, **_):
        self._scroll(self.insert_lines, count)

    def _scroll(self, move, count):
        x, y = self.cursor.x, self.cursor.y
        self.cursor.y = (self.margins or Margins(0, 0)).top
        for row in range(self.lines):
            self.buffer[row]  # pyte moves only the rows that it has made
        move(count)
        self.cursor.x, self.cursor.y = x, y

    def select_graphic_rendition(self, *codes):
        kept, rest = [], iter(codes)
        for code in rest:
            if code in _COLOURS:
                kind = next(rest, 0)
                kept += [code, kind, *(next(rest, 0) for _ in range(3 if kind == 2 else 1))]
            else:
                kept += {_DIM: [_BLINK], _NORMAL: [_NORMAL, _STEADY]}.get(code, [code])
        super().select_graphic_rendition(*kept)

    def set_mode(self, *modes, **kind):
        if _ALTERNATE_SCREEN in modes:
            self.save_cursor()
            self._main = dict(self.buffer)
            self._replace({})
        super().set_mode(*modes, **kind)

    def reset_mode(self, *modes, **kind):
        if _ALTERNATE_SCREEN in modes:
            self._replace(self._main)
            self.restore_cursor()
        super().reset_mode(*modes, **kind)

    def _replace(self, rows):
        self.buffer.clear()
        self.buffer.update(rows)
        self.dirty.update(range(self.lines))


class Stream(pyte.ByteStream):
    csi: ClassVar = pyte.ByteStream.csi | {"S": "scroll_up", "T": "scroll_down"}
    events = pyte.ByteStream.events | {"scroll_up", "scroll_down"}
    _held = b""

    def feed(self, data: bytes) -> None:
        data = _UNKNOWN.sub(b"", self._held + data)
        cut = found.start() if (found := _UNFINISHED.search(data)) else len(data)
        self._held = data[cut:]
        super().feed(data[:cut])
