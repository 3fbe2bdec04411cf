"""The pane that the navigator draws in. It is always tmux's, so one dialect is enough."""

import os
from contextlib import suppress

from swbctl.navigator.kit import theme
from swbctl.navigator.kit.cells import Line, cells, fit
from switchboard.charset import in_ascii

# The alternate screen, clicks and the wheel, focus events, and bracketed paste.
_MODES = "1049", "1000", "1006", "1004", "2004"
_NO_WRAPPING, _EXTENDED_KEYS = "\x1b[?7l", "\x1b[>4;2m"
_HIDE_CURSOR, _SHOW_CURSOR = "\x1b[?25l", "\x1b[?25h"


class Terminal:
    def __init__(self) -> None:
        self.light = theme.LIGHT
        self._painted: dict[int, Line] = {}
        self._cursor: tuple[int, int] | None = None
        self.columns, self.rows = os.get_terminal_size(1)

    def take(self) -> None:
        """Nothing is put back afterwards, since the pane ends with this program."""
        _write("".join(f"\x1b[?{mode}h" for mode in _MODES) + _NO_WRAPPING + _EXTENDED_KEYS)

    def ask_background(self) -> None:
        """tmux answers from 3.4 on, if the user's terminal has told it."""
        _write("\x1b]11;?\x1b\\")

    def forget(self) -> None:
        """The size or the colours have changed, so everything is painted again."""
        with suppress(OSError):
            self.columns, self.rows = os.get_terminal_size(1)
        self._painted, self._cursor = {}, None
        _write(_HIDE_CURSOR)

    def paint(self, lines: list[Line], cursor: tuple[int, int] | None) -> None:
        """Write the rows that differ from the last time."""
        rows: dict[int, Line] = {
            y: [(part[0], part[1]) for part in line] for y, line in enumerate(lines)
        }
        text = "".join(self._row(y, row) for y, row in rows.items() if self._painted.get(y) != row)
        if cursor and (text or cursor != self._cursor):
            text += f"\x1b[{cursor[1] + 1};{cursor[0] + 1}H{_SHOW_CURSOR}"
        elif self._cursor and not cursor:
            text += _HIDE_CURSOR
        self._painted, self._cursor = rows, cursor
        _write(text)

    def _row(self, y: int, line: Line) -> str:
        row, x = f"\x1b[{y + 1}H", 0
        for part in fit(line, self.columns):
            text = part[1] if theme.UNICODE else in_ascii(part[1])
            row += theme.escape(part[0], self.light) + text
            x += cells(part[1])
            if not text.isascii():  # tmux may count an unusual character otherwise
                row += f"\x1b[{x + 1}G"
        return row + "\x1b[m" + "\x1b[K" * (x < self.columns)


def _write(text: str) -> None:
    data = text.encode(errors="replace")
    with suppress(OSError):  # the pane has gone, which the reader is about to learn
        while data:
            data = data[os.write(1, data) :]
